package dev.tablewalk.internal.pace;

/** Gives requests their times of leaving, so that they keep to one {@link RateLaw}. It reads no clock and never sleeps. Not thread-safe. */
final class RateGate {
    /**
     * Requests that must wait leave together, on a beat of this length. Evenly spaced ones would each find that the service had just
     * recovered from the one before, and only the application between them would be refused.
     */
    static final long BEAT_NANOS = 125_000_000;

    /** Time that went unused can be made up for this long, so a reader with one request in flight asks for larger pages. */
    private static final long CATCH_UP_NANOS = 250_000_000;

    /** Nothing leaves for this long after a cut, so that the application's retries go first. */
    private static final long REST_NANOS = 500_000_000;

    /** Smaller pages would say too little about where to cut a range. */
    private static final int LEAST_PAGE_ROWS = 50;

    static final long LATELY_NANOS = 2_000_000_000L;

    final RateLaw law;
    private long freeAt;
    private long heldUntil;
    private long beatStart;

    RateGate(long now) {
        law = new RateLaw(now);
        freeAt = now - CATCH_UP_NANOS;
        heldUntil = now;
    }

    /** Whether it has lately made a request wait, or a page smaller. */
    boolean isHolding(long now) {
        return heldUntil - now > 0;
    }

    /** Whether requests are waiting for it. */
    boolean isBacklogged(long now) {
        return freeAt - now > BEAT_NANOS;
    }

    /** The rows that a page may have: a quarter of a beat's worth, or more if that is due. A larger one would use up the application's room at one go. */
    int pageRows(int wanted, RateLaw.Curve curve, long now) {
        long due = Math.max(BEAT_NANOS / 4, Math.min(CATCH_UP_NANOS, now - freeAt));
        int rows = (int) Math.min(wanted, Math.max(LEAST_PAGE_ROWS, law.rate(curve, now) * due / 1e9));
        if (rows < wanted) heldUntil = now + LATELY_NANOS;
        return rows;
    }

    long nanosFor(int rows, RateLaw.Curve curve, long now) {
        return (long) (rows * 1e9 / law.rate(curve, now));
    }

    /** Books a slot of this length after all earlier ones, and returns the time to wait for it. */
    long book(long nanos, long longestPause, long now) {
        long wait = Math.max(-CATCH_UP_NANOS, freeAt - now);
        freeAt = now + wait + nanos;
        if (wait <= 0 || nanos == 0) return 0;
        heldUntil = now + wait + LATELY_NANOS;
        return wait + Math.min(longestPause, Math.floorMod(beatStart - (now + wait), BEAT_NANOS));
    }

    /** Gives back time that was booked and not used. */
    void refund(long nanos) {
        freeAt -= nanos;
    }

    /** Counts a refusal, and says whether it led to a cut. Requests that are waiting must then book again. */
    boolean onRefused(int rows, RateLaw.Curve curve, long longestPause, long now) {
        if (!law.onRefused(rows, isHolding(now) ? law.rate(curve, now) : RateLaw.NO_LIMIT, now)) return false;

        beatStart = now;
        freeAt = now + Math.min(longestPause, REST_NANOS);
        heldUntil = now + LATELY_NANOS;
        return true;
    }
}
