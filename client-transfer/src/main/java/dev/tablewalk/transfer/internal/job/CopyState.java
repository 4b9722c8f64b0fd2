package dev.tablewalk.transfer.internal.job;

import org.jspecify.annotations.Nullable;

/**
 * How far a copy has come.
 *
 * @param scan the scan's own checkpoint, or null before the first
 */
record CopyState(@Nullable String scan, boolean done) {
    static CopyState of(JobCheckpoint.Fields fields) {
        return new CopyState(fields.text("scan"), fields.flag("done"));
    }

    JobCheckpoint.Fields fields() {
        return new JobCheckpoint.Fields().text("scan", scan).flag("done", done);
    }
}
