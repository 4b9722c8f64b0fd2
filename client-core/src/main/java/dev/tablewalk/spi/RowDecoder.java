package dev.tablewalk.spi;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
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

    /** Whether {@link #map} could keep a row with these keys. A count asks this in place of mapping. */
    default boolean takes(EntityKey key) {
        return true;
    }

    /** Throws for a stored PartitionKey or RowKey that none of its rows can have. */
    default void checkKey(String name, String key) {}

    /** The decoder of a smaller class for the same rows. */
    default <R> Projection<R> projectedTo(Class<R> type) {
        throw new IllegalStateException(
                "Only the query of a MappedTable can be read as a class. For stored rows, use MappedTable.of(table, "
                        + type.getSimpleName() + ".class), or give a RowMapper");
    }

    /** A decoder, and the stored properties that it needs, or null for all. */
    record Projection<R>(RowDecoder<R> decoder, @Nullable List<String> columns) {}

    /** The index by whose entries the rows are found, if any. */
    default Optional<Lookup> lookup() {
        return Optional.empty();
    }

    /** Whether copies are rows like any other to it. Otherwise a job that writes passes over them, and keeps them in step with their originals. */
    default boolean readsCopies() {
        return false;
    }

    /** Whether it hands the stored rows on as they are. */
    default boolean keepsRows() {
        return false;
    }

    /** Whether it lets this name through unchecked all the same, as a class with open columns does. */
    default boolean isOpenColumn(String name) {
        return false;
    }

    /** Whether it checks the names and types in a filter against a class, so that they need no check against the rows. */
    default boolean checksFilters() {
        return false;
    }

    /** Hears of each row that the service returned although it does not meet the filter. */
    default void onRejected(Entity row) {}
}
