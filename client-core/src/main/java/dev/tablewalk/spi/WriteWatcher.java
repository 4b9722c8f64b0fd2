package dev.tablewalk.spi;

import dev.tablewalk.model.Entity;
import org.jspecify.annotations.Nullable;

/** Hears what becomes of one write of a bulk writer, plan by plan. A plan of which it hears no outcome may or may not have been applied. */
public interface WriteWatcher {
    /** A plan is about to be sent for the first time. {@code stored} is the row that it was made from. */
    void onSending(@Nullable Entity stored, WritePlan plan);

    /** The plan leaves once this returns. All the writes of a batch hear {@link #onSending} first. */
    void awaitRecorded();

    /** The latest plan was not applied, and no longer can be. It must not throw. */
    void onNotApplied();

    /** The ETag is empty after a delete, or if it is not known. It must not throw. */
    void onApplied(String etag);
}
