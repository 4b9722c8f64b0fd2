package dev.tablewalk.internal.scan;

import java.time.Instant;
import java.util.Optional;

/** Where one run of a scan starts, and where it leaves word of how far it has come. */
public interface PositionLog {
    ScanState start();

    /** When the job's first run began, if this run resumes it. */
    Optional<Instant> runningSince();

    /** False if there is no checkpoint, so that nothing needs saving. */
    boolean isKept();

    /** Whether it wants a save before the usual time. */
    default boolean isDue() {
        return false;
    }

    /** The work for all the rows before this position is durable. */
    void save(ScanState position);
}
