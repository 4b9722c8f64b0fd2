package dev.tablewalk.internal.pace;

/**
 * The rows a second that jobs may ask of the account, or of one partition. It reads no clock and never sleeps. Not thread-safe.
 *
 * <ol>
 *   <li>There is no limit until refusals cluster. What the service was accepting just then is taken for its ceiling.
 *   <li>The rate is halved, once for each burst of refusals. It comes back to four fifths of the ceiling, and stays there.
 *   <li>As time passes it rises, slowly and then ever faster, until refusals cluster again.
 * </ol>
 *
 * <p>Time raises the rate, and success does not. So a fast client gains nothing on a slow one, while it meets more refusals and is
 * cut more often. That evens out the shares of separate processes.
 */
final class RateLaw {
    /**
     * The rate after a cut, in shares of the ceiling.
     *
     * @param cut where it starts
     * @param level where it stays
     * @param seconds when it has risen by one whole ceiling. The rise doubles nine times on the way, and goes on doubling
     */
    record Curve(double cut, double level, double seconds) {
        static final Curve LEAVING_ROOM = new Curve(0.5, 0.8, 45);
        static final Curve FLAT_OUT = new Curve(0.8, 0.95, 26);

        double share(double sinceCut, boolean measured) {
            // A ceiling that was only guessed is tested sooner.
            double age = sinceCut / seconds + (measured ? 0 : 0.4);
            return cut + (level - cut) * Math.min(1, sinceCut / RECOVERY_SECONDS) + Math.pow(2, 9 * (age - 1));
        }
    }

    static final double NO_LIMIT = Double.POSITIVE_INFINITY;

    /** The time from a cut back to the level, in which the application's retries drain. */
    private static final double RECOVERY_SECONDS = 3;

    /** Rows a second. Some refusals are not cured by slowing down, and a job must end all the same. */
    private static final double LEAST_RATE = 100;

    /** Rows a second that every rate gains each second. Only a small rate feels it, and so catches up with the others. */
    private static final double EQUAL_GAIN = 3;

    /** A service lets its limit be passed for a moment, so only an average over some seconds shows where that lies. */
    private static final double AVERAGE_SECONDS = 4;

    private final RowMeter lastSecond;
    private RowMeter sinceCut;

    /** The last ten replies, newest in the lowest bit; 1 is a refusal. */
    private int replies;

    private double ceiling = NO_LIMIT;
    private boolean measured;

    /** Whether requests were leaving freely at the cut, so that many were still under way. */
    private boolean cutInFullFlow;

    private long cutAt;

    /** The same, unless the limit was taken over from another partition. */
    private long curveStart;

    RateLaw(long now) {
        lastSecond = new RowMeter(1, now);
        sinceCut = new RowMeter(AVERAGE_SECONDS, now);
        cutAt = now;
    }

    double rate(Curve curve, long now) {
        if (ceiling == NO_LIMIT) return NO_LIMIT;
        double seconds = (now - curveStart) / 1e9;
        return Math.max(LEAST_RATE, ceiling * curve.share(seconds, measured) + EQUAL_GAIN * seconds);
    }

    double ceiling() {
        return ceiling;
    }

    /** Whether there is a ceiling that the rate has not left far behind. */
    boolean isCurrent(long now) {
        return rate(Curve.LEAVING_ROOM, now) < 4 * ceiling;
    }

    /** Rows a second, lately. */
    double accepted(long now) {
        return lastSecond.perSecond(now);
    }

    /** Whether a request that left at this time belongs to a burst that has had its cut. */
    boolean wasCutSince(long sentAt) {
        return ceiling < NO_LIMIT && cutAt - sentAt >= 0;
    }

    void onAccepted(int rows, long sentAt, long now) {
        lastSecond.add(rows, now);
        if (!wasCutSince(sentAt)) {
            sinceCut.add(rows, now);
            note(0);
        } else if (cutInFullFlow) {
            // A refusal comes back sooner than a page, so the guess lacked these rows.
            ceiling += rows;
        }
    }

    /**
     * Says whether the rate was cut.
     *
     * @param heldTo the rate that requests were being held to, or {@link #NO_LIMIT} if they were slower by themselves
     */
    boolean onRefused(int rows, double heldTo, long now) {
        note(1);
        double average = sinceCut.perSecond(now);
        boolean held = heldTo < NO_LIMIT;
        // An outage says nothing about capacity, and nor does a trickle that could not be slowed anyway.
        boolean telling = average > 0 && (held || accepted(now) >= LEAST_RATE);
        if (!telling || Integer.bitCount(replies) < clusterSize(accepted(now) / rows)) return false;
        boolean steady = held && (now - cutAt) / 1e9 > AVERAGE_SECONDS / 2;
        double seen = steady ? average / sinceCut.filled(now - cutAt) : accepted(now);
        cut(held ? Math.max(heldTo / 2, Math.min(heldTo, seen)) : seen, steady, now);
        cutInFullFlow = !held;
        return true;
    }

    /**
     * How many of the last ten replies make a cluster. A fast job must not be stopped by chance: at 2%, four come together once in
     * 75,000 replies. A slow job would take seconds to see four, and meets chance too seldom for that to matter.
     */
    private static double clusterSize(double requestsPerSecond) {
        return Math.max(2, Math.min(4, Math.sqrt(requestsPerSecond)));
    }

    private void note(int refusal) {
        replies = (replies << 1 | refusal) & 0x3FF;
    }

    /** Takes over another partition's limit, if that was found later than this one's. */
    void follow(RateLaw other, long now) {
        if (ceiling < NO_LIMIT && curveStart - other.curveStart >= 0) return;
        cut(other.ceiling, other.measured, now);
        curveStart = other.curveStart;
    }

    private void cut(double rowsPerSecond, boolean isMeasured, long now) {
        ceiling = Math.max(LEAST_RATE, rowsPerSecond);
        measured = isMeasured;
        cutInFullFlow = false;
        cutAt = now;
        curveStart = now;
        replies = 0;
        sinceCut = new RowMeter(AVERAGE_SECONDS, now);
    }
}
