package dev.tablewalk.mapper;

import dev.tablewalk.Query;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.keys.KeyRanges;
import dev.tablewalk.mapper.internal.model.KeyLayout;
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
    private final boolean fromCopies;

    Partition(MappedTable<T> table, Query<Entity> rows) {
        this(table, rows, null, List.of(), false);
    }

    private Partition(
            MappedTable<T> table, Query<Entity> rows, @Nullable String copy, List<?> fixed, boolean fromCopies) {
        this.fromCopies = fromCopies;
        this.table = table;
        this.rows = rows;
        this.copy = copy;
        this.fixed = fixed;
    }

    /**
     * Looks the objects up by their copies of this name, in the order of that key; see {@link CopyKey}. Each result is the row itself, as it is now and
     * with its ETag, which takes a request for each. Until {@link Indexes#build()} has run, the lookup reads the whole partition instead.
     */
    public Partition<T> by(String copyName) {
        if (!fixed.isEmpty()) throw new IllegalStateException("by must come before with");
        table.schema().mapping().rowKey(copyName);
        return new Partition<>(table, rows, copyName, fixed, fromCopies);
    }

    /**
     * Makes a lookup answer from the copies themselves, in one request for each page. That is right only if every program that writes these rows
     * declares the copy, and always has or {@link Indexes#build()} has run since. The objects cannot be written back; use {@link MappedTable#update}.
     */
    public Partition<T> fromCopies() {
        if (copy == null) throw new IllegalStateException("fromCopies must come after by");
        return new Partition<>(table, rows, copy, fixed, true);
    }

    /** Fixes the next parts of the row key. */
    public Partition<T> with(Object... parts) {
        return new Partition<>(
                table,
                rows,
                copy,
                Stream.<Object>concat(fixed.stream(), MappedTable.flatten(parts).stream())
                        .toList(),
                fromCopies);
    }

    /** All the objects, as a query to filter, limit or page. */
    public Query<T> query() {
        boolean open = copy == null && fixed.isEmpty();
        return within(open ? KeyRange.all() : layout().startingWith(fixed));
    }

    private KeyLayout layout() {
        return table.schema().mapping().rowKey(copy);
    }

    private Query<T> within(KeyRange keys) {
        Query<Entity> stored = rows.rowKeys(keys);
        return copy == null || fromCopies ? table.mapped(stored, null, fromCopies) : table.lookup(stored, copy, fixed);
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
        return within(layout().startingWith(fixed).intersect(layout().next(fixed, range)));
    }

    @Override
    public Iterator<T> iterator() {
        return query().iterator();
    }
}
