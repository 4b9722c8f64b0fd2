package dev.tablewalk.mapper;

import dev.tablewalk.model.EntityKey;
import java.util.List;

/** What a job of {@link Indexes} found in this run. A build or a repair has mended it. Immutable. */
public interface IndexReport {
    /** Two rows that have one unique value, as only a program that does not keep the index can leave them. */
    interface Duplicate {
        /** The field's name. */
        String field();

        /** The row that the index does not name. */
        EntityKey row();

        /** The one that it does. */
        EntityKey holder();
    }

    /** How many rows were checked. */
    long rows();

    /** How many of them lacked an entry or a copy, or had a copy that was out of date. A build counts every row that it writes an entry for. */
    long incompleteRows();

    /** How many entries, tickets and copies belonged to no row, those of writes under way included. They cost space and time, and only {@link Partition#fromCopies()} would return them. */
    long staleEntries();

    /** The names of the indexes that lookups do not trust, because they were never built or have been suspended since. */
    List<String> notReady();

    /** Up to 1,000 of the rows that share a unique value. No job can mend those. */
    List<Duplicate> duplicates();

    /** Whether every index is ready, and every row had its entries. Stale ones do not count. */
    default boolean isSound() {
        return incompleteRows() == 0 && duplicates().isEmpty() && notReady().isEmpty();
    }
}
