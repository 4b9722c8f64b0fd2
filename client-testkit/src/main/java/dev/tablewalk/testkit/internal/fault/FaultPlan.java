package dev.tablewalk.testkit.internal.fault;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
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
        Set<Quirk> quirks,
        Duration latency,
        Duration clockOffset,
        Duration deletionTime,
        @Nullable Capacity capacity) {
    public FaultPlan {
        chances = Map.copyOf(chances);
        quirks = Set.copyOf(quirks);
    }

    public static FaultPlan none(long seed) {
        return new FaultPlan(
                seed, Map.of(), Long.MAX_VALUE, Set.of(), Duration.ZERO, Duration.ZERO, Duration.ZERO, null);
    }

    public FaultPlan withChance(Fault fault, double chance) {
        Map<Fault, Double> changed = new HashMap<>(chances);
        changed.put(fault, chance);
        return new FaultPlan(seed, changed, maxStrikes, quirks, latency, clockOffset, deletionTime, capacity);
    }

    public FaultPlan withMaxStrikes(long times) {
        return new FaultPlan(seed, chances, times, quirks, latency, clockOffset, deletionTime, capacity);
    }

    public FaultPlan withCapacity(Capacity limit) {
        return new FaultPlan(seed, chances, maxStrikes, quirks, latency, clockOffset, deletionTime, limit);
    }

    public boolean unsorted() {
        return quirks.contains(Quirk.UNSORTED);
    }

    public FaultPlan with(Quirk quirk) {
        Set<Quirk> changed = new HashSet<>(quirks);
        changed.add(quirk);
        return new FaultPlan(seed, chances, maxStrikes, changed, latency, clockOffset, deletionTime, capacity);
    }

    public FaultPlan withLatency(Duration delay) {
        return new FaultPlan(seed, chances, maxStrikes, quirks, delay, clockOffset, deletionTime, capacity);
    }

    public FaultPlan withClockOffset(Duration offset) {
        return new FaultPlan(seed, chances, maxStrikes, quirks, latency, offset, deletionTime, capacity);
    }

    public FaultPlan withDeletionTime(Duration time) {
        return new FaultPlan(seed, chances, maxStrikes, quirks, latency, clockOffset, time, capacity);
    }
}
