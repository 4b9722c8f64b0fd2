package dev.tablewalk.transfer.internal.sort;

import dev.tablewalk.model.EntityKey;
import java.io.Closeable;
import java.io.IOException;

/** Finds the rows that share their keys, among any number, by sorting the keys in temporary files. */
public final class RepeatedKeys implements Closeable {
    private static final long BUFFERED_CHARS = 12_000_000;

    /** Hears of each row that has the keys of another, which stays. */
    public interface Listener {
        void onRepeat(EntityKey key, String origin, String keptOrigin);
    }

    private final ExternalSort keys = new ExternalSort(BUFFERED_CHARS);

    /** Of the rows with one key, that with the least origin stays. */
    public void add(EntityKey key, String origin) {
        keys.add(new ExternalSort.Row(key, origin));
    }

    public void report(Listener listener) throws IOException {
        ExternalSort.Row kept = null;
        for (ExternalSort.Row row = keys.next(); row != null; row = keys.next()) {
            if (kept == null || !kept.key().equals(row.key())) {
                kept = row;
            } else if (row.text().compareTo(kept.text()) < 0) {
                listener.onRepeat(row.key(), kept.text(), row.text());
                kept = row;
            } else {
                listener.onRepeat(row.key(), row.text(), kept.text());
            }
        }
    }

    @Override
    public void close() throws IOException {
        keys.close();
    }
}
