package dev.tablewalk.internal.scan;

import dev.tablewalk.internal.concurrent.RateLimiter;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** How a scan runs. Immutable. The public {@code Scan} describes each setting. */
public record ScanSettings(
        int parallelism,
        long rowsPerSecond,
        boolean concurrent,
        CheckpointPlan checkpoints,
        Consumer<ScanProgress> onProgress,
        BooleanSupplier cancelled) {
    public static final ScanSettings DEFAULTS =
            new ScanSettings(16, RateLimiter.UNLIMITED, false, CheckpointPlan.NONE, progress -> {}, () -> false);

    public ScanSettings withParallelism(int requests) {
        return new ScanSettings(requests, rowsPerSecond, concurrent, checkpoints, onProgress, cancelled);
    }

    public ScanSettings withRowsPerSecond(long rows) {
        return new ScanSettings(parallelism, rows, concurrent, checkpoints, onProgress, cancelled);
    }

    public ScanSettings withConcurrentConsumer() {
        return new ScanSettings(parallelism, rowsPerSecond, true, checkpoints, onProgress, cancelled);
    }

    public ScanSettings withCheckpoints(CheckpointPlan plan) {
        return new ScanSettings(parallelism, rowsPerSecond, concurrent, plan, onProgress, cancelled);
    }

    public ScanSettings withProgress(Consumer<ScanProgress> listener) {
        return new ScanSettings(parallelism, rowsPerSecond, concurrent, checkpoints, listener, cancelled);
    }

    public ScanSettings withCancellation(BooleanSupplier condition) {
        return new ScanSettings(parallelism, rowsPerSecond, concurrent, checkpoints, onProgress, condition);
    }
}
