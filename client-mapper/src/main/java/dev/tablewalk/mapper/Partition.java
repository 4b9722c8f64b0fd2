package dev.tablewalk.mapper;

import dev.tablewalk.Query;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.keys.KeyRanges;
import dev.tablewalk.model.Entity;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one partition, or of several, to be narrowed by row key in domain values. Immutable, thread-safe and
 * lazy. Ranges apply to the first part of the row key that {@link #with} has not fixed, and are in the order of the
 * values, also where the keys descend.
 *
 * <pre>{@code
 * Query<Book> some = books.partition("fiction").rowKeyBetween(50, 100);
 * }</pre>
 */
public final class Partition<T> implements Iterable<T> {
    private final MappedTable<T> table;
    private final Query<Entity> rows;
    private final @Nullable String copy;
    private final List<?> fixed;

    Partition(MappedTable<T> table, Query<Entity> rows, @Nullable String copy, List<?> fixed) {
        this.table = table;
        this.rows = rows;
        this.copy = copy;
        this.fixed = fixed;
    }

    /**
     * Looks the objects up through their copies of this name, in the order of that key; see {@link CopyKey}. They come
     * without an ETag, so change them with {@link MappedTable#update}.
     */
    public Partition<T> by(String copyName) {
        if (!fixed.isEmpty()) throw new IllegalStateException("by must come before with");
        table.schema().mapping().rowKey(copyName);
        return new Partition<>(table, rows, copyName, fixed);
    }

    /** Fixes the next parts of the row key. */
    public Partition<T> with(Object... parts) {
        return new Partition<>(
                table,
                rows,
                copy,
                Stream.<Object>concat(fixed.stream(), MappedTable.flatten(parts).stream())
                        .toList());
    }

    /** All the objects, as a query to filter, limit or page. */
    public Query<T> query() {
        boolean open = copy == null && fixed.isEmpty();
        return table.mapped(
                open ? rows : rows.rowKeys(table.schema().mapping().rowKey(copy).startingWith(fixed)), copy != null);
    }

    /** From {@code low} to {@code high}, both included. */
    public Query<T> rowKeyBetween(Object low, Object high) {
        return range((ranges, checked) -> ranges.between(checked.apply(low), checked.apply(high)));
    }

    /** This value and all greater ones. */
    public Query<T> rowKeyFrom(Object low) {
        return range((ranges, checked) -> ranges.from(checked.apply(low)));
    }

    /** All lesser values, without this one. */
    public Query<T> rowKeyUntil(Object high) {
        return range((ranges, checked) -> ranges.until(checked.apply(high)));
    }

    /** The texts that start with this one. */
    public Query<T> rowKeyPrefix(Object start) {
        return range((ranges, checked) -> ranges.prefix(checked.apply(start)));
    }

    private Query<T> range(BiFunction<KeyRanges<Object>, UnaryOperator<Object>, KeyRange> range) {
        return query().rowKeys(table.schema().mapping().rowKey(copy).next(fixed, range));
    }

    @Override
    public Iterator<T> iterator() {
        return query().iterator();
    }
}
