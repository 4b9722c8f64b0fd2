package dev.tablewalk.internal.concurrent;

/**
 * Finds the rate at which the service stops refusing requests. It reads no clock and never sleeps. Not thread-safe.
 *
 * <h2>Goal</h2>
 *
 * Use nearly all the capacity that is there, with few refusals, and share it with other jobs. A limit on requests in
 * flight cannot do that: a partition takes two full pages a second, and one request after another is already too many.
 *
 * <h2>Method</h2>
 *
 * There is no limit until refusals cluster. The rate then starts at what the service was just accepting. Each refusal
 * lowers it by a step, and each success raises it by a small share of a step, so it settles where that share of requests is
 * refused. A job that sends seldom takes larger steps, since it gets less feedback, and bears a larger share, which is
 * what evens out jobs that compete. The longer nothing is refused, the faster the rate rises,
 * until the limit is dropped. A job that was refused often is probably one of several, so it speeds up sooner, to take over
 * what a job that has ended left free.
 *
 * <p>Some refusals have nothing to do with load, and slowing down for them would never end. So if the rate has been cut
 * twice by a third and no more is accepted than before, that share of refusals is tolerated for a while.
 * Many competing jobs look the same from here, so they settle at more refusals than one job alone. A rate that is low to begin
 * with is never cut that far, so a limit below half of Azure's rating is also put to the test by a {@link RateProbe}.
 *
 * <h2>Example</h2>
 *
 * A scan reads 20 pages a second. A step is then about 6%, and the share about 1.4%. So one refusal costs 6% of the
 * rate, and about 50 successes win it back.
 *
 * <h2>Constants</h2>
 *
 * They were chosen in simulations against the testkit's model of capacity, which ThrottlingTest repeats.
 */
final class AdaptiveRate {
    /** Over about this long, accepted rows are averaged. */
    private static final double MEMORY_SECONDS = 1;

    /** The step and the share for a job that sends one request a second. */
    private static final double STEP = 0.25;

    private static final double SHARE = 0.03;

    private static final double LARGEST_STEP = 0.17;

    /** After this long without a refusal, the rate is rising by a fifth each second. */
    private static final double CALM_SECONDS = 20;

    private static final double CALM_SECONDS_IF_CROWDED = 2;

    /** After half of its requests were refused, a job expects company for this long. */
    private static final long CROWD_MEMORY_NANOS = 30_000_000_000L;

    /** Refusals with no success between them may be an outage, so together they cut no deeper than this. */
    private static final double DEEPEST_CUT = 1 / 3.0;

    /** A limit that began amid this long without a success was set by an outage, and says nothing about capacity. */
    private static final long OUTAGE_NANOS = 2_000_000_000L;

    /** After an outage, each success multiplies the rate by this. */
    private static final double RECOVERY_FACTOR = 4;

    /** The accepted share above which refusals that slowing down does not cure are taken for noise. */
    private static final double FEW_REFUSED = 0.85;

    private static final double NO_LIMIT = Double.POSITIVE_INFINITY;

    /** Half of the rating. A lower limit comes from competing jobs or from chance, and says nothing about other partitions. */
    private final double doubtfulBelow;

    /** Rows a second. */
    private double rate = NO_LIMIT;

    private double rateAtLastSuccess;
    private long limitedSince;
    private long lastRefusal;
    private long expectsCrowdUntil;
    private boolean crowded;

    /** Whether the rate is recovering from an outage or a false limit, which it does until the next refusal. */
    private boolean recovering;

    /** The latest outcomes, newest in the lowest bit; 1 is a refusal. */
    private int history;

    private int streak;
    private double accepted;
    private long acceptedAsOf;

    /** The share of refusals that slowing down did not cure. */
    private double tolerated;

    private final CutTrial trial = new CutTrial();
    private final RateProbe probe = new RateProbe();

    /** {@code rating} is the rows a second that Azure publishes for what is being paced. */
    AdaptiveRate(double rating, long now) {
        doubtfulBelow = rating / 2;
        acceptedAsOf = now;
        expectsCrowdUntil = now;
    }

    boolean isLimited() {
        return rate < NO_LIMIT;
    }

    /** Whether the limit is working: there is one, and some of the latest requests got through. */
    boolean isPacing() {
        return isLimited() && history != -1;
    }

    boolean wasRefusedLately() {
        return (history & 0xFF) != 0;
    }

    /** The time that this many rows take at the present rate. */
    double seconds(int rows) {
        return rows / (probe.isRunning() ? rate * RateProbe.FACTOR : rate);
    }

    void onSuccess(int rows, long now) {
        history <<= 1;
        streak++;
        tolerated *= 0.997;
        if (isLimited() && limitedSince - acceptedAsOf >= 0 && now - acceptedAsOf >= OUTAGE_NANOS) recovering = true;
        accepted = accepted(now) + rows / MEMORY_SECONDS;
        acceptedAsOf = now;
        if (!isLimited()) return;
        if (probe.isRunning()) {
            if (probe.count(false, now) == RateProbe.Verdict.FALSE_LIMIT) rate = NO_LIMIT;
            return;
        }
        double share = SHARE * Math.pow(seconds(rows), 0.25) + tolerated / (1 - tolerated);
        double overdue = streak * share;
        double calm = (now - lastRefusal) / 1e9 / (crowded ? CALM_SECONDS_IF_CROWDED : CALM_SECONDS);
        double byCount = step(rows) * share * (1 + overdue * overdue);
        double byTime = seconds(rows) * 0.2 * calm * calm * calm;
        rate *= recovering ? RECOVERY_FACTOR : 1 + Math.min(0.5, byCount + byTime);
        rateAtLastSuccess = rate;
        trial.successes++;
        // Something else sets the pace by now.
        if (streak >= 8 && rate > 4 * accepted) rate = NO_LIMIT;
        if (rate < doubtfulBelow && !crowded) probe.startIfDue(now);
    }

    void onRefusal(int rows, long sentAt, long now) {
        history = history << 1 | 1;
        streak = 0;
        recovering = false;
        lastRefusal = now;
        if (Integer.bitCount(history) >= 16) expectsCrowdUntil = now + CROWD_MEMORY_NANOS;
        crowded = Integer.bitCount(history) >= 8 || expectsCrowdUntil - now > 0;
        if (probe.isRunning()) {
            probe.count(true, now);
        } else if (isLimited()) {
            // A request that left before the limit began says nothing about it.
            if (sentAt - limitedSince >= 0) cut(rows);
        } else if ((Integer.bitCount(history & 0xFF) >= 3 || Integer.bitCount(history) >= 5)
                && accepted(now) > rows / 4.0) {
            // What was accepted includes the capacity that the service had saved up, which a request or two used.
            double lately = accepted(now);
            limitTo(Math.max(lately - rows / MEMORY_SECONDS, Math.min(lately, 2 * rows / MEMORY_SECONDS)), now);
        }
    }

    /** Takes over another's limit, if more than that was being accepted here. */
    void adoptIfLower(AdaptiveRate other, long now) {
        if (other.rate >= doubtfulBelow && other.rate < accepted(now)) limitTo(other.rate, now);
    }

    private void limitTo(double rowsPerSecond, long now) {
        rate = rowsPerSecond;
        rateAtLastSuccess = rate;
        limitedSince = now;
        probe.restartWait(now);
        trial.restart(rate, 0);
    }

    private void cut(int rows) {
        double lower = Math.max(rate / (1 + step(rows)), rateAtLastSuccess * DEEPEST_CUT);
        if (lower >= rate) return;
        rate = lower;
        trial.refusals++;
        if (rate > trial.startRate) trial.restart(rate, 0);
        if (rate > trial.startRate * 2 / 3 || trial.refusals < 4 || trial.successes < 8) return;
        double acceptedShare = (double) trial.successes / (trial.successes + trial.refusals);
        if (acceptedShare > 0.3 && acceptedShare < 1.2 * trial.acceptedShareBefore) {
            tolerated = Math.min(0.6, 1.5 * (1 - acceptedShare));
            rate *= 2;
            // Competing jobs cause far more refusals than this, so the limit was most likely a false one.
            recovering = acceptedShare > FEW_REFUSED;
            trial.restart(rate, 0);
        } else {
            trial.restart(rate, acceptedShare);
        }
    }

    private double step(int rows) {
        return Math.min(LARGEST_STEP, STEP * Math.sqrt(seconds(rows)));
    }

    /** Rows a second, lately. */
    double accepted(long now) {
        return accepted * Math.exp((acceptedAsOf - now) / 1e9 / MEMORY_SECONDS);
    }

    /** The outcomes while the rate falls by a third, which show whether cutting it helps. */
    private static final class CutTrial {
        double startRate;
        double acceptedShareBefore;
        int successes;
        int refusals;

        void restart(double rate, double acceptedShare) {
            startRate = rate;
            acceptedShareBefore = acceptedShare;
            successes = 0;
            refusals = 0;
        }
    }
}
