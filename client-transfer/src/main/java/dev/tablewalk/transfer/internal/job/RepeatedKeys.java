package dev.tablewalk.transfer.internal.job;

import dev.tablewalk.EntityJson;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.transfer.TransferListener;
import dev.tablewalk.transfer.TransferReason;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.ParsedRow;
import dev.tablewalk.transfer.internal.io.RowReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicInteger;

/** Finds the rows that share their keys, among any number, by sorting the keys in temporary files. */
final class RepeatedKeys implements Closeable {
    private static final long BUFFERED_CHARS = 12_000_000;

    /** Hears of each row that has the keys of another, which stays. */
    interface Listener {
        void onRepeat(EntityKey key, String origin, String keptOrigin);
    }

    private final ExternalSort keys = new ExternalSort(BUFFERED_CHARS);

    /** Of the rows with one key, that with the least origin stays. */
    void add(EntityKey key, String origin) {
        keys.add(new ExternalSort.Row(key, origin));
    }

    void report(Listener listener) throws IOException {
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

    /** The file's rows, with each that repeats the keys of an earlier one turned into a reject. It takes a pass of its own first. */
    static RowReader rejected(JobContext context, FileRows rows) throws IOException {
        BitSet repeats = new BitSet();
        try (RepeatedKeys keys = new RepeatedKeys()) {
            RowReader first = rows.reader();
            context.listener().onStep(TransferListener.Step.CHECK);
            long number = 0;
            for (ParsedRow row = first.next(); row != null; row = first.next()) {
                if (row instanceof ParsedRow.Good good) {
                    keys.add(good.entity().key(), Text.zeroPad(Long.toString(number), 10));
                }
                rows.rowDone(++number);
            }
            keys.report((key, origin, kept) -> repeats.set(Integer.parseInt(origin)));
        }
        RowReader second = rows.reader();
        AtomicInteger number = new AtomicInteger();
        return () -> {
            ParsedRow row = second.next();
            if (!repeats.get(number.getAndIncrement()) || !(row instanceof ParsedRow.Good good)) return row;
            JobProblem problem = new JobProblem(
                    TransferReason.KEYS_COLLIDE,
                    "an earlier row of the file has the keys " + good.entity().key() + " too");
            return new ParsedRow.Bad(row.line(), "", problem, EntityJson.write(good.entity()));
        };
    }

    @Override
    public void close() throws IOException {
        keys.close();
    }
}
