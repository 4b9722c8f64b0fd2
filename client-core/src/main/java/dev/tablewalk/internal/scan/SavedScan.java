package dev.tablewalk.internal.scan;

import dev.tablewalk.internal.text.Envelope;
import dev.tablewalk.spi.Checkpoints;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that a checkpoint says. docs/stored-formats.md specifies it.
 *
 * @param job ties it to a kind of job and a table, whatever the filter; zero in format 1
 * @param started when the job's first run began; null in format 1
 * @param journal what an update knows of the writes that it has sent since this position; opaque here
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record SavedScan(
        ScanState position, long job, @Nullable Instant started, byte[] journal) {
    private static final int VERSION = Checkpoints.VERSION;
    private static final String PREFIX = Checkpoints.PREFIX;
    private static final int ROOM_FOR_POSITION = 16 * 1024;

    public boolean isComplete() {
        return position.unread().isEmpty();
    }

    public String encode() {
        Envelope.Writer out = new Envelope.Writer(VERSION, journal.length + ROOM_FOR_POSITION);
        position.write(out);
        return PREFIX
                + out.putLong(job)
                        .putLong(started == null ? 0 : started.toEpochMilli())
                        .putBytes(journal)
                        .finish();
    }

    /** Throws an IllegalArgumentException that completes "The checkpoint ...". */
    public static SavedScan decode(String text) {
        Envelope.Reader in = ScanState.open(text, PREFIX, VERSION);
        ScanState position = ScanState.read(in);
        SavedScan saved = new SavedScan(position, 0, null, new byte[0]);
        if (in.version() > 1) {
            long job = in.getLong();
            long started = in.getLong();
            saved = new SavedScan(position, job, started == 0 ? null : Instant.ofEpochMilli(started), in.getBytes());
        }
        in.finish();
        return saved;
    }
}
