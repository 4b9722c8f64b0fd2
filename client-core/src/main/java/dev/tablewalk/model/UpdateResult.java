package dev.tablewalk.model;

import java.time.Instant;
import java.util.Optional;

/** What one run of {@code updateAll} did. Changed, unchanged, gone and failed rows add up to those read. Immutable. */
public interface UpdateResult {
    /** The rows that the scan found in this run. Those that an earlier run dealt with are not counted again. */
    long read();

    /** The rows that were written. */
    long changed();

    /** The rows that the function left as they were. They cost no write. */
    long unchanged();

    /** The rows that somebody deleted after they were read, or changed so that the query no longer takes them. */
    long gone();

    /** The rows that went to the failure handler. */
    long failed();

    /** When the job's first run began, if this run resumed it from a checkpoint. */
    default Optional<Instant> runningSince() {
        return Optional.empty();
    }
}
