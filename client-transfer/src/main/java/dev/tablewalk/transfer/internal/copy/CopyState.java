package dev.tablewalk.transfer.internal.copy;

import dev.tablewalk.spi.Checkpoints;
import dev.tablewalk.transfer.internal.job.JobCheckpoint;
import org.jspecify.annotations.Nullable;

/**
 * How far a copy has come.
 *
 * @param scan the scan's own checkpoint, or null before the first
 * @param rows the total, once it is done; 1.0.0 did not store this
 */
record CopyState(@Nullable String scan, long rows, boolean done) {
    static CopyState of(JobCheckpoint.Fields fields) {
        return new CopyState(fields.text("scan"), fields.number("rows"), fields.flag("done"));
    }

    /** The rows that are known to be in the target. */
    long copied() {
        return scan == null ? rows : Checkpoints.rowsIn(scan);
    }

    JobCheckpoint.Fields fields() {
        return new JobCheckpoint.Fields()
                .text("scan", scan)
                .number("rows", rows)
                .flag("done", done);
    }
}
