package dev.tablewalk.internal.pace;

import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.model.Pace;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The one pace of all the jobs of a service: a {@link RateGate} for the account, and one for each partition in use. Thread-safe.
 *
 * <p>A refusal does not say whose limit was passed. It counts against its partition if that was busy enough to explain it, or had the refusal before it as well. Otherwise it counts against the account.
 */
public final class PaceController {
    /** A job may pass through millions of partitions, and only the latest can be busy. */
    private static final int MAX_PARTITIONS = 4096;

    /** Three quarters of the rows a second that Azure rates a partition for. It decides who is blamed, and caps nothing. */
    private static final double BUSY_PARTITION = 1500;

    /** A request's booking at one gate. */
    record Slot(RateGate gate, long nanos, long bookedAt, long waitNanos) {}

    private final Platform platform;
    private final RateGate account;
    private final Map<String, RateGate> partitions = new LinkedHashMap<>(16, 0.75f, true);
    private @Nullable RateGate lastRefused;

    /** The limit of the last busy partition that was cut. */
    private @Nullable RateLaw usualLimit;

    private long heldUntil;
    private long cappedUntil;

    public PaceController(Platform platform) {
        this.platform = platform;
        heldUntil = platform.nanoTime();
        cappedUntil = heldUntil;
        account = new RateGate(heldUntil);
    }

    public synchronized Pace pace() {
        long now = platform.nanoTime();
        Pace.Limit limit =
                heldUntil - now > 0 ? Pace.Limit.SERVICE : cappedUntil - now > 0 ? Pace.Limit.CAP : Pace.Limit.NONE;
        return new Pace(Math.round(account.law.accepted(now)), limit);
    }

    /** A job's own cap is making a request wait this long. */
    synchronized void onCapped(long nanos) {
        cappedUntil = platform.nanoTime() + nanos + RateGate.LATELY_NANOS;
    }

    RateGate account() {
        return account;
    }

    synchronized RateGate partition(String name) {
        RateGate gate = partitions.computeIfAbsent(name, key -> new RateGate(platform.nanoTime()));
        if (partitions.size() > MAX_PARTITIONS) {
            partitions.remove(partitions.keySet().iterator().next());
        }
        return gate;
    }

    synchronized boolean isHolding(String partition) {
        RateGate gate = partitions.get(partition);
        return gate != null && gate.isHolding(platform.nanoTime());
    }

    synchronized boolean isBacklogged(String partition) {
        RateGate gate = partitions.get(partition);
        return gate != null && gate.isBacklogged(platform.nanoTime());
    }

    synchronized boolean accountIsHolding() {
        return account.isHolding(platform.nanoTime());
    }

    /** Whether any large partition is likely to be slowed once it is read. */
    synchronized boolean partitionsHaveLimits() {
        return usualLimit != null && usualLimit.isCurrent(platform.nanoTime());
    }

    synchronized int pageRows(RateGate partition, int wanted, RateLaw.Curve curve) {
        long now = platform.nanoTime();
        return Math.min(partition.pageRows(wanted, curve, now), account.pageRows(wanted, curve, now));
    }

    synchronized Slot book(RateGate gate, int rows, RateLaw.Curve curve, long longestNanos) {
        long now = platform.nanoTime();
        long nanos = Math.min(longestNanos, gate.nanosFor(rows, curve, now));
        long wait = gate.book(nanos, longestNanos, now);
        if (gate.isHolding(now)) heldUntil = now + Math.max(heldUntil - now, wait + RateGate.LATELY_NANOS);
        return new Slot(gate, nanos, now, wait);
    }

    /** Whether the slot was booked at a rate that has been cut since. */
    synchronized boolean isVoid(Slot slot) {
        return slot.gate.law.wasCutSince(slot.bookedAt + 1);
    }

    synchronized void refund(Slot slot, double share) {
        if (!isVoid(slot)) slot.gate.refund((long) (slot.nanos * share));
    }

    synchronized void onAccepted(RateGate partition, int rows, long sentAt) {
        long now = platform.nanoTime();
        account.law.onAccepted(rows, sentAt, now);
        RateLaw own = partition.law;
        own.onAccepted(rows, sentAt, now);
        // Partitions tend to have one limit, so the next need not find it by being refused.
        if (usualLimit != null && own.accepted(now) > BUSY_PARTITION) own.follow(usualLimit, now);
    }

    synchronized void onRefused(RateGate partition, int rows, RateLaw.Curve curve, long longestNanos, long sentAt) {
        long now = platform.nanoTime();
        if (account.law.wasCutSince(sentAt) || partition.law.wasCutSince(sentAt)) return;
        boolean busy = partition.law.accepted(now) > BUSY_PARTITION;
        if (!busy && !partition.equals(lastRefused)) {
            lastRefused = partition;
            account.onRefused(rows, curve, longestNanos, now);
        } else if (partition.onRefused(rows, curve, longestNanos, now) && partition.law.ceiling() > BUSY_PARTITION) {
            usualLimit = partition.law;
        }
    }
}
