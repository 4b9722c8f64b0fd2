package dev.tablewalk;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.filter.FilterSource;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a query makes of each stored row: a mapper, and the functions and tests that were added after it. Immutable.
 *
 * @param source the mapper that filters and selections speak of
 * @param function gives null for a row that is left out
 * @param tested whether the caller has added a test, so that even a count must look at the rows
 * @param raw whether the rows that are kept are the stored ones
 */
record RowView<T>(RowMapper<?> source, Function<Entity, @Nullable T> function, boolean tested, boolean raw) {
    static final RowView<Entity> RAW = new RowView<Entity>((RowMapper<Entity>) row -> row, row -> row, false, true);

    /** Another mapper in place of this one. The tests still hold, on the rows as they saw them. */
    <R> RowView<R> replacedBy(RowMapper<R> mapper) {
        boolean keepsRows = mapper instanceof FilterSource own && own.keepsRows();
        return new RowView<R>(
                mapper, tested ? row -> keeps(row) ? mapper.map(row) : null : mapper::map, tested, keepsRows);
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
                false);
    }

    RowView<T> filter(Predicate<? super T> test) {
        return new RowView<T>(
                source,
                row -> {
                    T value = function.apply(row);
                    return value != null && test.test(value) ? value : null;
                },
                true,
                raw);
    }

    boolean keeps(Entity row) {
        return function.apply(row) != null;
    }

    /** Gives each stored row that is kept as it is, and null for the others. */
    Function<Entity, @Nullable Entity> test() {
        return row -> keeps(row) ? row : null;
    }

    /** The selection with a filter that speaks of the source's rows. */
    Selection narrow(Selection selection, Filter filter) {
        Filter stored = source.filter(filter);
        if (!(source instanceof FilterSource own)) return selection.where(stored, stored);
        Selection narrowed = selection.where(stored, own.fingerprinted(filter)).reportingTo(own::onRejected);
        return own.exactTest(filter).map(narrowed::testing).orElse(narrowed);
    }
}
