package dev.tablewalk.http;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * How long one request is tried: one write, one point read, or one page. Throttling, server errors and broken
 * connections are retried.
 *
 * <p>A job (a scan, a bulk writer, or a loop past its first page) is more patient. It tries without a limit on attempts,
 * until the deadline passes with no request of the job succeeding.
 *
 * <p>Immutable; each {@code with} method returns a changed copy.
 *
 * <pre>{@code
 * builder.retryPolicy(RetryPolicy.defaults().withDeadline(Duration.ofSeconds(45)));
 * }</pre>
 */
public final class RetryPolicy {
    private static final int SINGLE_CALL_ATTEMPTS = 8;
    private static final Duration LONGEST = Duration.ofDays(365);
    private static final RetryPolicy DEFAULTS =
            new RetryPolicy(0, Duration.ofMillis(100), Duration.ofSeconds(10), Duration.ofMinutes(3));

    /** Zero unless the caller set it. */
    private final int maxAttempts;

    private final Duration firstDelay;
    private final Duration maxDelay;
    private final Duration deadline;

    private RetryPolicy(int maxAttempts, Duration firstDelay, Duration maxDelay, Duration deadline) {
        this.maxAttempts = maxAttempts;
        this.firstDelay = firstDelay;
        this.maxDelay = maxDelay;
        this.deadline = deadline;
    }

    /** Eight attempts within three minutes, with delays that double from 100 ms up to 10 s. */
    public static RetryPolicy defaults() {
        return DEFAULTS;
    }

    /** One attempt; a bearer token that gets a 401 is still renewed once. */
    public static RetryPolicy none() {
        return DEFAULTS.withMaxAttempts(1);
    }

    /** The most attempts, the first included. A limit that is set here holds for jobs too. */
    public RetryPolicy withMaxAttempts(int attempts) {
        if (attempts < 1) throw new IllegalArgumentException("There must be at least one attempt, not " + attempts);
        return new RetryPolicy(attempts, firstDelay, maxDelay, deadline);
    }

    /** Delays double from {@code first} up to {@code max}. A longer Retry-After from the service wins. */
    public RetryPolicy withBackoff(Duration first, Duration max) {
        if (first.isNegative() || max.compareTo(first) < 0 || max.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("Delays need 0 <= first <= max <= a year, not " + first + " and " + max);
        }
        return new RetryPolicy(maxAttempts, first, max, deadline);
    }

    /** The time for all attempts and delays together, or that a job goes without progress. An attempt still running then is cut off. */
    public RetryPolicy withDeadline(Duration deadline) {
        if (deadline.isNegative() || deadline.isZero()) {
            throw new IllegalArgumentException("The deadline must be positive, not " + deadline);
        }
        return new RetryPolicy(maxAttempts, firstDelay, maxDelay, deadline.compareTo(LONGEST) > 0 ? LONGEST : deadline);
    }

    /** The most attempts, the first included. */
    public int maxAttempts() {
        return maxAttempts == 0 ? SINGLE_CALL_ATTEMPTS : maxAttempts;
    }

    /** The same for each request of a job. It is {@code Integer.MAX_VALUE} unless {@link #withMaxAttempts} was used. */
    public int maxJobAttempts() {
        return maxAttempts == 0 ? Integer.MAX_VALUE : maxAttempts;
    }

    /** The longest delay between two attempts. A job that is being throttled also leaves no more than this between requests. */
    public Duration maxDelay() {
        return maxDelay;
    }

    /** The time for all attempts and delays together. */
    public Duration deadline() {
        return deadline;
    }

    /** A delay to follow this many failures: drawn at random from the upper half of its step, so clients drift apart. */
    public Duration delayAfter(int failures) {
        double step = Math.min(Math.scalb((double) firstDelay.toNanos(), failures - 1), (double) maxDelay.toNanos());
        return Duration.ofNanos((long) (step * ThreadLocalRandom.current().nextDouble(0.5, 1)));
    }

    @Override
    public String toString() {
        return maxAttempts() + " attempts within " + deadline + ", delays from " + firstDelay + " to " + maxDelay;
    }
}
