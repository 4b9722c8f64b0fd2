package dev.tablewalk.internal.write;

import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.PlannedWrite;
import dev.tablewalk.spi.WritePlan;

/** A planned write over a row that a scan found. The engine may go by such a row's content after a doubtful attempt. */
public interface Rewrite extends PlannedWrite {
    /** Whether the new plan is right both if the earlier attempt was applied and if it was not. */
    boolean isSafeAfter(Receipt earlier, Entity stored, WritePlan plan);

    /** Its present plan is about to be sent. All the writes of a batch hear this before the first {@link #awaitRecorded()}. */
    void onSending();

    /** Returns once a process that resumes would know of the attempt. */
    void awaitRecorded();

    /** No attempt at it has been applied, and none can be. */
    void onNotApplied();
}
