package dev.tablewalk;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A mapper followed by a function. Filters and selections still speak of the first mapper's rows. */
record TransformingMapper<T, R>(RowMapper<T> inner, Function<? super T, ? extends R> function) implements RowMapper<R> {
    @Override
    public @Nullable R map(Entity row) {
        T value = inner.map(row);
        return value == null ? null : requireNonNull(function.apply(value), "The function given to map returned null");
    }

    @Override
    public Filter filter(Filter filter) {
        return inner.filter(filter);
    }

    @Override
    public List<String> select(List<String> properties) {
        return inner.select(properties);
    }
}
