package dev.tablewalk.internal.pace;

import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.concurrent.RateLimiter;
import dev.tablewalk.spi.JobSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** One job's part in its service's pace, and its own cap. A job's requests are all for one table. Thread-safe. */
public final class JobPace {
    /** A job keeps this many requests waiting for the account, and half as many for a partition. More would only hold up other jobs, and its own most urgent request. */
    private static final int QUEUE = 8;

    private final Platform platform;
    private final PaceController controller;
    private final String table;
    private final RateLaw.Curve curve;
    private final RateLimiter cap;
    private final boolean capped;
    private final long longestPauseNanos;

    /** The requests that are waiting for their turn, by partition. */
    private final Map<String, Integer> waiting = new HashMap<>();

    /** {@code longestPause} is the most time that one request's rows may take up. */
    public JobPace(
            Platform platform, PaceController controller, String table, JobSettings settings, Duration longestPause) {
        this.platform = platform;
        this.controller = controller;
        this.table = table;
        curve = settings.flatOut() ? RateLaw.Curve.FLAT_OUT : RateLaw.Curve.LEAVING_ROOM;
        capped = settings.maxRowsPerSecond() > 0;
        cap = new RateLimiter(platform, (double) settings.maxRowsPerSecond());
        longestPauseNanos = longestPause.toNanos();
    }

    /** One attempt's permission to leave. Tell it what became of the attempt. */
    public final class Turn {
        private final PaceController.Slot partition;
        private final PaceController.Slot account;
        private final int rows;
        private final long sentAt = platform.nanoTime();

        private Turn(PaceController.Slot partition, PaceController.Slot account, int rows) {
            this.partition = partition;
            this.account = account;
            this.rows = rows;
        }

        public int rows() {
            return rows;
        }

        public void onAccepted(int used) {
            refund(1 - (double) used / rows);
            controller.onAccepted(partition.gate(), used, sentAt);
        }

        /** The slot goes to the next request. So even a rate that is just too high soon brings a cluster of refusals, which chance does not. */
        public void onRefused() {
            refund(1);
            controller.onRefused(partition.gate(), rows, curve, longestPauseNanos, sentAt);
        }

        private void refund(double share) {
            controller.refund(partition, share);
            controller.refund(account, share);
        }
    }

    /** Waits until the job's own cap allows this many rows. */
    public void awaitCap(int rows) {
        long wait = cap.book(rows);
        if (wait <= 0) return;
        controller.onCapped(wait);
        platform.pause(Duration.ofNanos(wait));
    }

    public boolean isCapped() {
        return capped;
    }

    /**
     * Waits until a request may leave, but not past the time {@code latest}.
     *
     * @param isPage whether the turn may be for fewer rows
     * @param urgent is asked during the wait. Once it says yes, the request passes the queue, and later ones make up for it
     */
    public Turn awaitTurn(String partition, int wanted, boolean isPage, BooleanSupplier urgent, long latest)
            throws InterruptedException {
        RateGate gate = controller.partition(name(partition));
        countWaiting(partition, 1);
        try {
            while (true) {
                int rows = isPage ? controller.pageRows(gate, wanted, curve) : wanted;
                PaceController.Slot own = await(gate, rows, urgent, latest);
                if (controller.isVoid(own)) continue;
                PaceController.Slot shared = await(controller.account(), rows, urgent, latest);
                if (!controller.isVoid(shared)) return new Turn(own, shared, rows);
                controller.refund(own, 1);
            }
        } finally {
            countWaiting(partition, -1);
        }
    }

    private PaceController.Slot await(RateGate gate, int rows, BooleanSupplier urgent, long latest)
            throws InterruptedException {
        PaceController.Slot slot = controller.book(gate, rows, curve, longestPauseNanos);
        try {
            long end = slot.bookedAt() + Math.min(slot.waitNanos(), latest - slot.bookedAt());
            // Even an urgent request waits for as long as its own rows take, or one after another they would ignore the
            // rate.
            platform.sleep(Math.min(slot.nanos(), end - platform.nanoTime()));
            while (end - platform.nanoTime() > 0 && !urgent.getAsBoolean()) {
                platform.sleep(Math.min(RateGate.BEAT_NANOS * 2, end - platform.nanoTime()));
            }
            return slot;
        } catch (InterruptedException e) {
            controller.refund(slot, 1);
            throw e;
        }
    }

    private synchronized void countWaiting(String partition, int change) {
        if (waiting.merge(partition, change, Integer::sum) == 0) waiting.remove(partition);
    }

    /** No key holds a slash. */
    private String name(String partition) {
        return table + "/" + partition;
    }

    /** Whether requests for this partition are being spaced out, for its own sake or the account's. */
    public boolean isSlowing(String partition) {
        return controller.accountIsHolding() || controller.isHolding(name(partition));
    }

    /** What the pace allows just now, for one round of starting requests. */
    public synchronized Backpressure backpressure() {
        return new Round(new HashMap<>(waiting));
    }

    private final class Round implements Backpressure {
        private final Map<String, Integer> queued;
        private final boolean accountIsFull = controller.accountIsHolding();
        private int queuedInAll;

        Round(Map<String, Integer> queued) {
            this.queued = queued;
            queued.forEach(
                    (partition, requests) -> queuedInAll += controller.isBacklogged(name(partition)) ? 0 : requests);
        }

        @Override
        public boolean hasRoom() {
            return !accountIsFull || queuedInAll < QUEUE;
        }

        @Override
        public boolean admit(String partition) {
            if (!hasRoom()) return false;
            if (controller.isHolding(name(partition)) && queued.getOrDefault(partition, 0) >= QUEUE / 2) return false;
            queued.merge(partition, 1, Integer::sum);
            queuedInAll++;
            return true;
        }

        @Override
        public boolean isFull(String partition) {
            return controller.isBacklogged(name(partition));
        }

        @Override
        public boolean isSlowed(String partition) {
            return controller.isHolding(name(partition));
        }

        @Override
        public boolean accountIsFull() {
            return accountIsFull && queuedInAll > 0;
        }

        @Override
        public boolean partitionsHaveLimits() {
            return controller.partitionsHaveLimits();
        }
    }
}
