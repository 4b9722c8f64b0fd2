package dev.tablewalk.internal.scan;

import dev.tablewalk.model.Waiting;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** How far a run has come. The public {@code Scan.Progress} describes each figure. */
public record ScanProgress(
        long rows,
        long pages,
        int ranges,
        Duration elapsed,
        Optional<Waiting> waiting,
        Optional<Instant> runningSince) {}
