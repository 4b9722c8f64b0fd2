package dev.tablewalk.mapper;

import java.util.List;

/** What a job of {@link Indexes} found in this run. A build or a repair has mended it. Immutable. */
public interface IndexReport {
    /** How many rows were checked. */
    long rows();

    /** How many of them lacked an entry or a copy, or had a copy that was out of date. */
    long incompleteRows();

    /** How many entries and copies belonged to no row. They cost space and time, and only {@link Partition#fromCopies()} would return them. */
    long staleEntries();

    /** The names of the indexes that lookups do not trust, because they were never built or have been suspended since. */
    List<String> notReady();

    /** Whether nothing was wrong, and every index is ready. */
    default boolean isSound() {
        return incompleteRows() == 0 && staleEntries() == 0 && notReady().isEmpty();
    }
}
