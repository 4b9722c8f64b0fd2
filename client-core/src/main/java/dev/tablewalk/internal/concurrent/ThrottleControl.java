package dev.tablewalk.internal.concurrent;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Paces one job's requests, retries included, by what the service refuses. Thread-safe.
 *
 * <p>A 503 does not say whether the account or one partition is over its limit. So each partition has an
 * {@link AdaptiveRate}, and the whole job has another, which hears only of a partition's first refusal in a while. A hot
 * partition is refused again and again, and slows only itself. An account at its limit refuses one partition after
 * another, and slows the job.
 */
public final class ThrottleControl {
    /** A scan or a load may pass through millions of partitions, and only the latest can be hot. */
    private static final int MAX_PARTITIONS = 4096;

    /** The rows a second that Azure publishes. They only decide which limits are doubted, and cap nothing. */
    private static final double ACCOUNT_RATING = 20_000;

    private static final double PARTITION_RATING = 2_000;

    private static final int HOT_QUEUE = 2;
    private static final long LATELY_NANOS = 2_000_000_000L;

    /** A partition is rated for a tenth of an account, so one with less of a throttled job's rows is not to blame. */
    private static final double BYSTANDER_SHARE = 1 / 12.0;

    private static final long PARTITION_LIMIT_MEMORY_NANOS = 60_000_000_000L;

    private final Platform platform;
    private final long maxPauseNanos;
    private final Gate job;
    private final Map<String, Gate> partitions = new LinkedHashMap<>(16, 0.75f, true);

    /** The partition whose refusal the job last heard of. */
    private String lastRefused = "";

    private @Nullable AdaptiveRate lastHot;
    private long lastHotRefusal;

    /** {@code maxPause} is the longest that it leaves between two requests. */
    public ThrottleControl(Platform platform, Duration maxPause) {
        this.platform = platform;
        maxPauseNanos = maxPause.toNanos();
        job = new Gate(ACCOUNT_RATING);
    }

    /** Waits until a request for this many rows may leave, but not past the time {@code latest}. */
    public void awaitTurn(String partition, int rows, long latest) throws InterruptedException {
        gate(partition).pass(rows, latest);
        job.pass(rows, latest);
    }

    /** Whether this partition is being slowed, so that more requests for it would only queue up. */
    public synchronized boolean isHot(String partition) {
        Gate gate = partitions.get(partition);
        return gate != null && gate.rate.isLimited();
    }

    /** Whether a partition had to be slowed lately, so that the next large one is likely to have a limit too. */
    public synchronized boolean partitionsHaveLimits() {
        return lastHot != null
                && lastHot.isLimited()
                && platform.nanoTime() - lastHotRefusal < PARTITION_LIMIT_MEMORY_NANOS;
    }

    /** Whether requests are queuing for the whole job's pace, so that more of them at once would gain nothing. */
    public boolean isBacklogged() {
        return job.turn.getQueueLength() > 0;
    }

    /** Whether requests for this partition are being spaced out, for its own sake or the account's. */
    public synchronized boolean isSlowing(String partition) {
        return job.rate.isLimited() || isHot(partition);
    }

    /** Whether a refused request can simply queue up again, since this partition is paced and is still taking requests. */
    public synchronized boolean isPacing(String partition) {
        return gate(partition).rate.isPacing();
    }

    /**
     * For one round of starting requests: says whether one for this partition should start, and counts it if so. A hot partition
     * gets only enough to keep its queue from running dry, so that its requests do not fill the slots that others could use.
     */
    public Predicate<String> admissions() {
        Map<String, Integer> admitted = new HashMap<>();
        return partition ->
                !isHot(partition) || queued(partition) + admitted.merge(partition, 1, Integer::sum) <= HOT_QUEUE;
    }

    private int queued(String partition) {
        ReentrantLock turn = gate(partition).turn;
        return turn.getQueueLength() + (turn.isLocked() ? 1 : 0);
    }

    public synchronized void onSuccess(String partition, int rows) {
        long now = platform.nanoTime();
        gate(partition).rate.onSuccess(rows, now);
        job.rate.onSuccess(rows, now);
    }

    public synchronized void onRefusal(String partition, int rows, long sentAt) {
        long now = platform.nanoTime();
        Gate gate = gate(partition);
        AdaptiveRate own = gate.rate;
        boolean bystander = isBystander(partition, gate, now);
        if (bystander || (!own.isLimited() && !own.wasRefusedLately())) {
            job.rate.onRefusal(rows, sentAt, now);
            lastRefused = partition;
        }
        if (bystander) return;
        own.onRefusal(rows, sentAt, now);
        // Partitions tend to have the same limit, so the second need not find it by being refused as often.
        if (!own.isLimited() && lastHot != null) own.adoptIfLower(lastHot, now);
        if (own.isLimited()) {
            lastHot = own;
            lastHotRefusal = now;
        }
    }

    /** Whether a refusal is more likely the account's doing than this partition's. */
    private boolean isBystander(String partition, Gate gate, long now) {
        boolean accountIsFull = job.rate.wasRefusedLately() || job.heldBackLately(now);
        if (partition.equals(lastRefused) || !accountIsFull) return false;
        return gate.rate.accepted(now) < BYSTANDER_SHARE * job.rate.accepted(now)
                || (gate.rate.isLimited() && !gate.heldBackLately(now));
    }

    private synchronized Gate gate(String partition) {
        Gate gate = partitions.computeIfAbsent(partition, key -> new Gate(PARTITION_RATING));
        if (partitions.size() > MAX_PARTITIONS) {
            partitions.remove(partitions.keySet().iterator().next());
        }
        return gate;
    }

    /** Lets requests through in order of arrival. Only the first in line works out its time, so it uses the latest rate. */
    private final class Gate {
        /** Guarded by the enclosing object. */
        final AdaptiveRate rate;

        final ReentrantLock turn = new ReentrantLock(true);
        long freeAt = platform.nanoTime();
        volatile long lastHeldBack = freeAt - LATELY_NANOS;

        Gate(double rating) {
            rate = new AdaptiveRate(rating, platform.nanoTime());
        }

        boolean heldBackLately(long now) {
            return now - lastHeldBack < LATELY_NANOS;
        }

        void pass(int rows, long latest) throws InterruptedException {
            if (slot(rows) == 0 && !turn.isLocked()) return;
            turn.lockInterruptibly();
            try {
                long now = platform.nanoTime();
                long wait = Math.max(0, Math.min(freeAt - now, latest - now));
                if (wait > 0) lastHeldBack = now + wait;
                platform.sleep(wait);
                freeAt = now + wait + slot(rows);
            } finally {
                turn.unlock();
            }
        }

        private long slot(int rows) {
            synchronized (ThrottleControl.this) {
                return Math.min(maxPauseNanos, (long) (rate.seconds(rows) * 1e9));
            }
        }
    }
}
