package dev.tablewalk.model;

import java.time.Duration;

/** Says that a job is waiting out trouble: its requests fail and are being tried again, and none succeeds. Immutable. */
public interface Waiting {
    /** The latest failure, such as a {@link ThrottledException}. It was not thrown. */
    TableException cause();

    /** How long the job has made no progress. */
    Duration waited();

    /** How long it will go on like this before it gives up. */
    Duration remaining();
}
