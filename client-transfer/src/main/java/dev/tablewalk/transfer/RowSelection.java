package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.transfer.internal.job.RowBounds;
import java.time.Duration;
import java.time.Period;
import java.util.function.Consumer;

/**
 * Which rows of a table a job takes. Immutable; each method returns a changed copy. A row must meet all the conditions.
 * Filters add up, and a bound on a key replaces the same bound given before. Unlike a query, a selection can be applied to two tables.
 *
 * <pre>{@code
 * ExportJob.of(table, file).rows(RowSelection.all().partition("eu").olderThan(Duration.ofDays(90))).run();
 * }</pre>
 */
public final class RowSelection {
    private static final RowSelection ALL = new RowSelection(RowBounds.ALL);

    private final RowBounds bounds;

    private RowSelection(RowBounds bounds) {
        this.bounds = bounds;
    }

    /** Every row. */
    public static RowSelection all() {
        return ALL;
    }

    /** The rows that meet a filter. */
    public RowSelection filter(Filter filter) {
        return new RowSelection(bounds.with(new RowBounds.Conditions(filter, filter, filter.toOData())));
    }

    /**
     * The same for OData text.
     *
     * @throws IllegalArgumentException if {@link Filter#parse} cannot read it
     */
    public RowSelection filter(String odata) {
        return new RowSelection(bounds.with(new RowBounds.Conditions(Filter.parse(odata), Filter.raw(odata), odata)));
    }

    /** The same for text that is sent as it is. Nothing checks it, nor the rows that the service returns for it. */
    public RowSelection rawFilter(String odata) {
        return new RowSelection(bounds.with(new RowBounds.Conditions(Filter.raw(odata), Filter.raw(odata), odata)));
    }

    /**
     * Hears of each row that the service returns although it does not meet the filter, as when a value has another type than the
     * literal. Such rows are left out. Calls may come from several threads.
     */
    public RowSelection onRejected(Consumer<Entity> listener) {
        return new RowSelection(bounds.reportingTo(requireNonNull(listener)));
    }

    /** One partition. */
    public RowSelection partition(String key) {
        return with(RowBounds.Bound.PARTITION, key);
    }

    /** The partition keys that start with this. */
    public RowSelection partitionPrefix(String prefix) {
        return with(RowBounds.Bound.PARTITION_PREFIX, prefix);
    }

    /** This partition key and later ones. */
    public RowSelection partitionFrom(String key) {
        return with(RowBounds.Bound.PARTITION_FROM, key);
    }

    /** The partition keys before this one. */
    public RowSelection partitionUntil(String key) {
        return with(RowBounds.Bound.PARTITION_UNTIL, key);
    }

    /** The row keys that start with this. */
    public RowSelection rowPrefix(String prefix) {
        return with(RowBounds.Bound.ROW_PREFIX, prefix);
    }

    /** This row key and later ones. */
    public RowSelection rowFrom(String key) {
        return with(RowBounds.Bound.ROW_FROM, key);
    }

    /** The row keys before this one. */
    public RowSelection rowUntil(String key) {
        return with(RowBounds.Bound.ROW_UNTIL, key);
    }

    /** The rows that were last written more than this long before the job began. A resumed job keeps its first run's time. */
    public RowSelection olderThan(Duration age) {
        return new RowSelection(bounds.withAge(Filter.Operator.LT, age));
    }

    /** The rows that were written since then. */
    public RowSelection newerThan(Duration age) {
        return new RowSelection(bounds.withAge(Filter.Operator.GE, age));
    }

    /** The rows that were last written more than this many calendar months or years before, in UTC. */
    public RowSelection olderThan(Period age) {
        return new RowSelection(bounds.withAge(Filter.Operator.LT, age));
    }

    /** The rows that were written since then. */
    public RowSelection newerThan(Period age) {
        return new RowSelection(bounds.withAge(Filter.Operator.GE, age));
    }

    /** These rows of a table. Sends nothing. */
    public Query<Entity> query(Table table) {
        return bounds.query(table);
    }

    RowBounds bounds() {
        return bounds;
    }

    private RowSelection with(RowBounds.Bound bound, String key) {
        return new RowSelection(bounds.with(bound, key));
    }
}
