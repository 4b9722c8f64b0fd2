package dev.tablewalk.internal.scan;

import dev.tablewalk.spi.HeldCheckpoint;
import java.net.URI;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Whether and how a scan keeps its place. Immutable.
 *
 * @param store null if the scan keeps none
 * @param beforeSave makes the consumer's work durable
 * @param whenComplete what a job that is not harmless to repeat does with a finished checkpoint
 */
public record CheckpointPlan(@Nullable Store store, Duration interval, Runnable beforeSave, WhenComplete whenComplete) {
    static final CheckpointPlan NONE = new CheckpointPlan(null, Duration.ofSeconds(10), () -> {}, WhenComplete.REFUSE);

    public enum WhenComplete {
        REFUSE,
        SKIP,
        RERUN
    }

    /**
     * Where the state is kept.
     *
     * @param name for messages
     * @param hold takes it for a run on the table with this address
     */
    public record Store(Supplier<String> name, Function<URI, HeldCheckpoint> hold) {}

    public CheckpointPlan withStore(Store changed) {
        return new CheckpointPlan(changed, interval, beforeSave, whenComplete);
    }

    public CheckpointPlan withInterval(Duration changed) {
        return new CheckpointPlan(store, changed, beforeSave, whenComplete);
    }

    /** Adds a step after those that there are. */
    public CheckpointPlan withStep(Runnable step) {
        Runnable both = () -> {
            beforeSave.run();
            step.run();
        };
        return new CheckpointPlan(store, interval, both, whenComplete);
    }

    public CheckpointPlan with(WhenComplete changed) {
        return new CheckpointPlan(store, interval, beforeSave, changed);
    }
}
