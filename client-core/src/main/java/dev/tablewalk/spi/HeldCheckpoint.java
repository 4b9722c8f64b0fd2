package dev.tablewalk.spi;

import java.util.Optional;

/** A checkpoint for the length of one run. */
public interface HeldCheckpoint extends AutoCloseable {
    Optional<String> load();

    void save(String state);

    /** Whether it keeps other runs away. */
    default boolean isExclusive() {
        return true;
    }

    /** Called before each request of the run. It waits while it is not sure that no other run has taken over, and throws if one has. */
    default void requireHeld() {}

    @Override
    default void close() {}
}
