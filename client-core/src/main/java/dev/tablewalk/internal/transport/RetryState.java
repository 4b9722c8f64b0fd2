package dev.tablewalk.internal.transport;

import dev.tablewalk.http.RetryPolicy;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * How far one request has come with its attempts, and the decision after each failure. It reads no clock and never sleeps.
 *
 * @param inJob whether the request belongs to a job, which has no limit on attempts unless the caller set one
 * @param patience the time that the deadline allows, for messages
 * @param attempt the number of the attempt under way, from 1
 * @param inDoubt whether an earlier attempt may have been applied
 * @param deadConnections how many attempts were not counted, since they met a pooled connection that had died
 */
record RetryState(
        RetryPolicy policy,
        boolean inJob,
        Duration patience,
        int attempt,
        boolean inDoubt,
        boolean tokenRenewed,
        int deadConnections) {
    /** Each time the idle connections are dropped, so more than a few mean that the server is at fault. */
    private static final int MAX_DEAD_CONNECTIONS = 3;

    private static final int ATTEMPTS_AT_UNKNOWN_ADDRESS = 5;

    /** What became of an attempt, beyond its failure. */
    enum Circumstance {
        NONE,
        /** It was a write, and may have been applied. */
        MAY_HAVE_APPLIED,

        /** A bearer token got a 401, which earns one try with a new token. */
        TOKEN_REJECTED,
        /** It was not sent, since the token provider of a job failed after it had worked. */
        NO_TOKEN,
        /** The name of the host has never resolved. */
        UNKNOWN_ADDRESS,
        /** It went out on a pooled connection that had died, and changed nothing. */
        DEAD_CONNECTION
    }

    sealed interface Decision {}

    record Retry(Duration delay, RetryState next) implements Decision {}

    /** {@code outOfTime} says that the deadline is the reason. */
    record GiveUp(boolean inDoubt, boolean outOfTime) implements Decision {}

    static RetryState first(RetryPolicy policy, Duration patience) {
        return new RetryState(policy, false, patience, 1, false, false, 0);
    }

    /** A loop becomes a job with its first answer, which may come while this request is under way. */
    RetryState asPartOfJob() {
        return new RetryState(policy, true, patience, attempt, inDoubt, tokenRenewed, deadConnections);
    }

    /** A job makes its last attempt this long before its deadline, so that an outage which ends just in time is survived. */
    static long lastChanceNanos(long patienceNanos) {
        return Math.min(TimeUnit.SECONDS.toNanos(2), patienceNanos / 10);
    }

    /** {@code leftNanos} is the time until the deadline. */
    Decision after(AttemptFailure failure, Circumstance circumstance, long leftNanos) {
        boolean doubt = inDoubt || circumstance == Circumstance.MAY_HAVE_APPLIED;
        if (circumstance == Circumstance.TOKEN_REJECTED && !tokenRenewed) {
            return new Retry(
                    Duration.ZERO, new RetryState(policy, inJob, patience, attempt + 1, doubt, true, deadConnections));
        }
        if (circumstance == Circumstance.DEAD_CONNECTION && deadConnections < MAX_DEAD_CONNECTIONS && leftNanos > 0) {
            return new Retry(
                    Duration.ZERO,
                    new RetryState(policy, inJob, patience, attempt, doubt, tokenRenewed, deadConnections + 1));
        }
        if (!RetryRules.isTransient(failure) && circumstance != Circumstance.NO_TOKEN) return new GiveUp(doubt, false);
        if (circumstance == Circumstance.UNKNOWN_ADDRESS && attempt >= ATTEMPTS_AT_UNKNOWN_ADDRESS) {
            return new GiveUp(doubt, false);
        }
        Duration usable = Duration.ofNanos(leftNanos - (inJob ? lastChanceNanos(patience.toNanos()) : 0));
        Duration backoff = policy.delayAfter(attempt);
        Duration delay = Collections.max(
                List.of(inJob ? Collections.min(List.of(backoff, usable)) : backoff, failure.retryAfter));
        if (delay.compareTo(usable) > 0 || usable.compareTo(Duration.ZERO) <= 0) {
            return new GiveUp(doubt, true);
        }
        if (attempt >= (inJob ? policy.maxJobAttempts() : policy.maxAttempts())) return new GiveUp(doubt, false);
        // A token may expire during a long wait, and then earns another renewal.
        return new Retry(delay, new RetryState(policy, inJob, patience, attempt + 1, doubt, false, deadConnections));
    }

    /** Completes the message of a request that ran out of time. */
    String deadlineNote() {
        return "; the deadline of " + patience.toMillis() + " ms leaves no time to retry";
    }
}
