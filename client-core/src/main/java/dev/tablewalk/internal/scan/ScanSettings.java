package dev.tablewalk.internal.scan;

/** What a scan is told beyond its query's settings. Immutable. The public {@code Scan} describes each. */
public record ScanSettings(boolean concurrent, CheckpointPlan checkpoints) {
    public static final ScanSettings DEFAULTS = new ScanSettings(false, CheckpointPlan.NONE);
    public static final int USUAL_PARALLELISM = 16;

    public ScanSettings withConcurrentConsumer() {
        return new ScanSettings(true, checkpoints);
    }

    public ScanSettings withCheckpoints(CheckpointPlan plan) {
        return new ScanSettings(concurrent, plan);
    }
}
