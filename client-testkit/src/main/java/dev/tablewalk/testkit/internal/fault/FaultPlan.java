package dev.tablewalk.testkit.internal.fault;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which faults a test has asked for. Immutable.
 *
 * @param maxStrikes how often the faults that have a chance may strike, all together
 * @param capacity null if it is unlimited
 */
public record FaultPlan(
        long seed,
        Map<Fault, Double> chances,
        long maxStrikes,
        boolean unsorted,
        Duration latency,
        Duration clockOffset,
        Duration deletionTime,
        @Nullable Capacity capacity) {
    public FaultPlan {
        chances = Map.copyOf(chances);
    }

    public static FaultPlan none(long seed) {
        return new FaultPlan(seed, Map.of(), Long.MAX_VALUE, false, Duration.ZERO, Duration.ZERO, Duration.ZERO, null);
    }

    public FaultPlan withChance(Fault fault, double chance) {
        Map<Fault, Double> changed = new HashMap<>(chances);
        changed.put(fault, chance);
        return new FaultPlan(seed, changed, maxStrikes, unsorted, latency, clockOffset, deletionTime, capacity);
    }

    public FaultPlan withMaxStrikes(long times) {
        return new FaultPlan(seed, chances, times, unsorted, latency, clockOffset, deletionTime, capacity);
    }

    public FaultPlan withCapacity(Capacity limit) {
        return new FaultPlan(seed, chances, maxStrikes, unsorted, latency, clockOffset, deletionTime, limit);
    }

    public FaultPlan withUnsorted() {
        return new FaultPlan(seed, chances, maxStrikes, true, latency, clockOffset, deletionTime, capacity);
    }

    public FaultPlan withLatency(Duration delay) {
        return new FaultPlan(seed, chances, maxStrikes, unsorted, delay, clockOffset, deletionTime, capacity);
    }

    public FaultPlan withClockOffset(Duration offset) {
        return new FaultPlan(seed, chances, maxStrikes, unsorted, latency, offset, deletionTime, capacity);
    }

    public FaultPlan withDeletionTime(Duration time) {
        return new FaultPlan(seed, chances, maxStrikes, unsorted, latency, clockOffset, time, capacity);
    }
}
