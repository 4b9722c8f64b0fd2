package dev.tablewalk.transfer.internal.sort;

import dev.tablewalk.model.EntityKey;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Finds the rows that share their keys, among any number, by sorting the keys in temporary files. */
public final class RepeatedKeys implements Closeable {
    private static final long BUFFERED_CHARS = 12_000_000;
    private static final int EXAMPLES = 3;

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

    /** Throws if any two rows have the same keys. {@code outcome} says what that has meant for the job. */
    public void requireNone(String outcome) throws IOException {
        List<String> examples = new ArrayList<>();
        AtomicLong count = new AtomicLong();
        report((key, origin, kept) -> {
            if (count.incrementAndGet() <= EXAMPLES) examples.add(kept + " and " + origin + " both become " + key);
        });
        if (count.get() > 0) {
            throw new JobProblem(
                    Reason.KEYS_COLLIDE,
                    "The new keys collide for " + Display.rows(count.get()) + ": " + String.join("; ", examples) + ". "
                            + outcome + ". Add a column that tells the rows apart to a key");
        }
    }

    @Override
    public void close() throws IOException {
        keys.close();
    }
}
