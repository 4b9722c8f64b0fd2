package dev.tablewalk.internal.concurrent;

/**
 * Tests a doubtful limit by sending well above it for a moment. It reads no clock. Not thread-safe.
 *
 * <p>At a low rate, a few refusals that come by chance look just like those of a real limit. The difference shows only at a higher
 * rate: a real limit then refuses most requests, and chance refuses as few as before. A probe that meets a real limit costs some
 * refusals, so each one doubles the wait for the next.
 */
final class RateProbe {
    enum Verdict {
        UNDECIDED,
        REAL_LIMIT,
        FALSE_LIMIT
    }

    /** How many times the limit a probe sends. */
    static final double FACTOR = 4;

    private static final long FIRST_WAIT_NANOS = 3_000_000_000L;
    private static final long LONGEST_WAIT_NANOS = 120_000_000_000L;

    /** A probe must outlast the capacity that the service has saved up, and see enough requests to judge by. */
    private static final long LEAST_NANOS = 1_500_000_000L;

    private static final int LEAST_REQUESTS = 10;

    private long wait = FIRST_WAIT_NANOS;
    private long since;
    private boolean running;
    private int requests;
    private int refusals;

    /** Ends any probe, and starts the wait for the next. */
    void restartWait(long now) {
        running = false;
        since = now;
    }

    boolean isRunning() {
        return running;
    }

    void startIfDue(long now) {
        if (now - since < wait) return;
        running = true;
        since = now;
        requests = 0;
        refusals = 0;
    }

    /** Counts one reply to a running probe. Any verdict ends the probe. */
    Verdict count(boolean refused, long now) {
        requests++;
        if (refused) refusals++;
        if (refusals >= 3 && refusals * 3 >= requests) {
            wait = Math.min(LONGEST_WAIT_NANOS, 2 * wait);
            restartWait(now);
            return Verdict.REAL_LIMIT;
        }
        if (refused || requests < LEAST_REQUESTS || now - since < LEAST_NANOS) return Verdict.UNDECIDED;
        wait = FIRST_WAIT_NANOS;
        restartWait(now);
        return Verdict.FALSE_LIMIT;
    }
}
