package dev.tablewalk.testkit.internal.store;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Where an account's tables and settings lie. Thread-safe. */
public interface Storage extends AutoCloseable {
    /** One table. Readers never see half of a write. */
    interface TableData {
        <T> T read(Function<Rows, T> reader);

        /** A writer that throws must do so before it changes anything. */
        <T> T write(Function<Rows, T> writer);

        /** Keeps the access policies, as XML. */
        default void savePolicies(String document) {}

        default void drop() {}
    }

    /** A table that an earlier process left. Its policies are XML, or empty. */
    record Saved(String name, String policies, TableData data) {}

    TableData create(String name);

    default List<Saved> tables() {
        return List.of();
    }

    /** The service properties as XML, if any were saved. */
    default Optional<String> properties() {
        return Optional.empty();
    }

    default void saveProperties(String document) {}

    @Override
    default void close() {}
}
