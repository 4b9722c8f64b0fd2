package dev.tablewalk.internal.concurrent;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;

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

    private static final int HOT_QUEUE = 2;

    private final Platform platform;
    private final long maxPauseNanos;
    private final Gate job;
    private final Map<String, Gate> partitions = new LinkedHashMap<>(16, 0.75f, true);

    /** {@code maxPause} is the longest that it leaves between two requests. */
    public ThrottleControl(Platform platform, Duration maxPause) {
        this.platform = platform;
        maxPauseNanos = maxPause.toNanos();
        job = new Gate();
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
        AdaptiveRate own = gate(partition).rate;
        if (!own.isLimited() && !own.wasRefusedLately()) job.rate.onRefusal(rows, sentAt, now);
        own.onRefusal(rows, sentAt, now);
    }

    private synchronized Gate gate(String partition) {
        Gate gate = partitions.computeIfAbsent(partition, key -> new Gate());
        if (partitions.size() > MAX_PARTITIONS) {
            partitions.remove(partitions.keySet().iterator().next());
        }
        return gate;
    }

    /** Lets requests through in order of arrival. Only the first in line works out its time, so it uses the latest rate. */
    private final class Gate {
        /** Guarded by the enclosing object. */
        final AdaptiveRate rate = new AdaptiveRate(platform.nanoTime());

        final ReentrantLock turn = new ReentrantLock(true);
        long freeAt = platform.nanoTime();

        void pass(int rows, long latest) throws InterruptedException {
            if (slot(rows) == 0 && !turn.isLocked()) return;
            turn.lockInterruptibly();
            try {
                long now = platform.nanoTime();
                long wait = Math.max(0, Math.min(freeAt - now, latest - now));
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
