package dev.tablewalk.internal.query;

import dev.tablewalk.model.Pace;
import dev.tablewalk.model.Waiting;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** How far a scan or a loop has come. The public {@code Scan.Progress} describes each figure. */
public record ReadProgress(
        long rows,
        long pages,
        int ranges,
        Duration elapsed,
        Pace pace,
        Optional<Waiting> waiting,
        Optional<Instant> runningSince) {}
