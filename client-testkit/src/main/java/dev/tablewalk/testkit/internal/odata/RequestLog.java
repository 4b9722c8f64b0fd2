package dev.tablewalk.testkit.internal.odata;

import java.util.ArrayList;
import java.util.List;

/** The requests that were answered, in order. Thread-safe. */
public final class RequestLog {
    /** A service that runs for days must not fill the heap. */
    private static final int MOST_ENTRIES = 100_000;

    public record Entry(String method, String table, String filter, int status, int rowsExamined, boolean tableScan) {}

    /** What the operations find out about a request as they carry it out. */
    static final class Notes {
        String table = "";
        String filter = "";
        int rowsExamined;
        boolean tableScan;
    }

    private final List<Entry> entries = new ArrayList<>();
    private boolean overflowed;

    synchronized void add(String method, Notes notes, int status) {
        overflowed = entries.size() == MOST_ENTRIES;
        if (!overflowed) {
            entries.add(new Entry(method, notes.table, notes.filter, status, notes.rowsExamined, notes.tableScan));
        }
    }

    /** A part of the record could pass a test that the whole would fail, so it is never given out. */
    public synchronized List<Entry> entries() {
        if (overflowed) {
            throw new IllegalStateException("Over " + MOST_ENTRIES
                    + " requests were made, so the record is not whole; call clearRequests() more often");
        }
        return List.copyOf(entries);
    }

    public synchronized void clear() {
        entries.clear();
        overflowed = false;
    }
}
