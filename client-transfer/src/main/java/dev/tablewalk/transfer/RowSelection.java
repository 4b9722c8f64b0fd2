package dev.tablewalk.transfer;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.transfer.internal.job.RowBounds;

/**
 * Which rows of a table a job takes. Immutable; each method returns a changed copy. A row must meet all the conditions.
 * Filters add up, and a bound on a key replaces the same bound given before. Unlike a query, a selection can be applied to two tables.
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
        return new RowSelection(bounds.withFilter(filter, filter.toOData()));
    }

    /** The same for OData text, as the command's flag takes it; see {@link Filter#raw}. */
    public RowSelection filter(String odata) {
        return new RowSelection(bounds.withFilter(Filter.raw(odata), odata));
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
