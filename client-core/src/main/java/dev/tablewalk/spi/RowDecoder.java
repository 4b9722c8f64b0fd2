package dev.tablewalk.spi;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Presents stored rows as another type, as a {@code RowMapper} does, and has more to say about the filters that pass through it. */
public interface RowDecoder<T> {
    /** Null leaves the row out. */
    @Nullable
    T map(Entity row);

    /** The filter in stored names and types. */
    default Filter filter(Filter filter) {
        return filter;
    }

    /** The stored names to read. */
    default List<String> select(List<String> properties) {
        return properties;
    }

    /** The form of a filter that stored cursors, pieces and checkpoints are tied to. It never changes, whatever is sent. */
    default Filter fingerprinted(Filter given, Filter stored) {
        return stored;
    }

    /** What a row must pass besides the stored filter, where that can only come near the meaning of the one given. */
    default Optional<RowTest> exactTest(Filter given) {
        return Optional.empty();
    }

    /** Whether it hands the stored rows on as they are. */
    default boolean keepsRows() {
        return false;
    }

    /** Whether it checks the names and types in a filter against a class, so that they need no check against the rows. */
    default boolean checksFilters() {
        return false;
    }

    /** Hears of each row that the service returned although it does not meet the filter. */
    default void onRejected(Entity row) {}
}
