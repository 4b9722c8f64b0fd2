package dev.tablewalk;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.spi.ColumnCheck;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.RowDecoder;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a query makes of each stored row: a decoder, and the functions and tests that were added after it. Immutable.
 *
 * @param source the decoder that filters and selections speak of
 * @param function gives null for a row that is left out
 * @param tested whether the caller has added a test, so that even a count must look at the rows
 * @param raw whether the rows that are kept are the stored ones
 * @param projected whether the source needs just the columns that are selected
 * @param given the filters as the caller gave them, for a destructive job to check; null for none
 */
record RowView<T>(
        RowDecoder<?> source,
        Function<Entity, @Nullable T> function,
        boolean tested,
        boolean raw,
        boolean projected,
        @Nullable Filter given) {
    static final RowView<Entity> RAW =
            new RowView<Entity>((RowDecoder<Entity>) row -> row, row -> row, false, true, false, null);

    /** Another decoder in place of this one. The tests still hold, on the rows as they saw them. */
    <R> RowView<R> replacedBy(RowDecoder<R> decoder) {
        return new RowView<R>(
                decoder,
                tested ? row -> keeps(row) ? decoder.map(row) : null : decoder::map,
                tested,
                decoder.keepsRows(),
                false,
                given);
    }

    RowView<T> asProjected() {
        return new RowView<T>(source, function, tested, raw, true, given);
    }

    <R> RowView<R> mappedBy(RowMapper<R> mapper) {
        return replacedBy(new RowDecoder<R>() {
            @Override
            public @Nullable R map(Entity row) {
                return mapper.map(row);
            }

            @Override
            public Filter filter(Filter filter) {
                return mapper.filter(filter);
            }

            @Override
            public List<String> select(List<String> properties) {
                return mapper.select(properties);
            }
        });
    }

    <R> RowView<R> map(Function<? super T, ? extends R> next) {
        return new RowView<R>(
                source,
                row -> {
                    T value = function.apply(row);
                    return value == null
                            ? null
                            : requireNonNull(next.apply(value), "The function given to map returned null");
                },
                tested,
                false,
                projected,
                given);
    }

    RowView<T> filter(Predicate<? super T> test) {
        return new RowView<T>(
                source,
                row -> {
                    T value = function.apply(row);
                    return value != null && test.test(value) ? value : null;
                },
                true,
                raw,
                projected,
                given);
    }

    RowView<T> noting(Filter filter) {
        return new RowView<T>(source, function, tested, raw, projected, given == null ? filter : given.and(filter));
    }

    /** The same for a range of keys, which a destructive job doubts only if it was made from an empty text. */
    @SuppressWarnings(
            "ReferenceEquality") // An empty prefix equals the range of all keys, and is known by its identity.
    RowView<T> noting(String key, KeyRange range) {
        return range == KeyRange.prefix("") || range.equals(KeyRange.from("")) ? noting(Filter.ge(key, "")) : this;
    }

    boolean keeps(Entity row) {
        return function.apply(row) != null;
    }

    /** Whether a job that writes must pass over this row. */
    boolean isPassedOver(Entity row) {
        return CopyRows.isCopy(row.rowKey()) && !source.readsCopies();
    }

    /** For a job that writes: each stored row that it takes as it is, and null for the others. */
    Function<Entity, @Nullable Entity> toWrite() {
        return row -> !isPassedOver(row) && keeps(row) ? row : null;
    }

    /** Gives each stored row that is kept as it is, and null for the others. */
    Function<Entity, @Nullable Entity> test() {
        return row -> keeps(row) ? row : null;
    }

    /** The selection with a filter that speaks of the source's rows, and whose stored form is {@code stored}. */
    Selection narrow(Selection selection, Filter filter, Filter stored) {
        Selection narrowed =
                selection.where(stored, source.fingerprinted(filter, stored)).reportingTo(source::onRejected);
        return source.exactTest(filter).map(narrowed::testing).orElse(narrowed);
    }

    /** What a destructive job over these rows counts on. It throws for a slip that needs no row to show. */
    ColumnCheck columns(Set<String> allowed) {
        ColumnCheck columns = new ColumnCheck(allowed);
        if (given != null) columns.requireNoEmptyPrefix(given);
        for (Filter leaf : given == null ? List.<Filter>of() : given.leaves()) {
            if (leaf instanceof Filter.Comparison test
                    && (!source.checksFilters() || source.isOpenColumn(test.property()))) {
                columns.expect(leaf);
            }
        }
        return columns;
    }
}
