package dev.tablewalk.internal.scan;

import java.time.Duration;

/** How far a run has come. The public {@code Scan.Progress} describes each figure. */
public record ScanProgress(long rows, long pages, int ranges, Duration elapsed) {}
