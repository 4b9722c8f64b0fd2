package dev.tablewalk.mapper.internal.upkeep;

import dev.tablewalk.mapper.internal.model.IndexMapping;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.spi.IndexEntry;
import dev.tablewalk.spi.IndexRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** What one run has found. Thread-safe. */
public final class Findings {
    /** Enough to start mending by, in bounded memory. */
    private static final int MOST_DUPLICATES = 1000;

    /** Two rows that have one unique value. */
    public record Twins(String field, EntityKey row, EntityKey holder) {
        @Override
        public String toString() {
            return row + " has the " + field + " of " + holder;
        }
    }

    final AtomicLong rows = new AtomicLong();
    final AtomicLong incompleteRows = new AtomicLong();
    final AtomicLong staleEntries = new AtomicLong();
    private final List<Twins> duplicates = new ArrayList<>();

    /** The definitions of the indexes that have duplicates. */
    private final Set<String> violated = new HashSet<>();

    volatile List<String> notReady = List.of();

    synchronized void onDuplicate(IndexMapping index, IndexEntry entry, EntityKey holder) {
        violated.add(index.definition());
        if (duplicates.size() < MOST_DUPLICATES) duplicates.add(new Twins(entry.field(), entry.row(), holder));
    }

    synchronized boolean isViolated(IndexRecord record) {
        return violated.contains(record.definition());
    }

    public synchronized List<Twins> duplicates() {
        return List.copyOf(duplicates);
    }

    public long rows() {
        return rows.get();
    }

    public long incompleteRows() {
        return incompleteRows.get();
    }

    public long staleEntries() {
        return staleEntries.get();
    }

    public List<String> notReady() {
        return notReady;
    }
}
