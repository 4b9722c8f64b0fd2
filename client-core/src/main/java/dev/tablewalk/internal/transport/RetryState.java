package dev.tablewalk.internal.transport;

import dev.tablewalk.http.RetryPolicy;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * How far one request has come with its attempts, and the decision after each failure. It reads no clock and never sleeps.
 *
 * @param deadline on the scale of {@code Platform.nanoTime}
 * @param attempt the number of the attempt under way, from 1
 * @param inDoubt whether an earlier attempt may have been applied
 */
record RetryState(RetryPolicy policy, long deadline, int attempt, boolean inDoubt, boolean tokenRenewed) {
    sealed interface Decision {}

    record Retry(Duration delay, RetryState next) implements Decision {}

    /** The note completes the exception's message, and may be empty. */
    record GiveUp(boolean inDoubt, String note) implements Decision {}

    static RetryState first(RetryPolicy policy, long now) {
        return new RetryState(policy, now + policy.deadline().toNanos(), 1, false, false);
    }

    /** {@code tokenRejected} says that a bearer token got a 401, which earns one try with a new token. */
    Decision after(AttemptFailure failure, boolean mayHaveApplied, boolean tokenRejected, long now) {
        boolean doubt = inDoubt || mayHaveApplied;
        if (tokenRejected && !tokenRenewed) {
            return new Retry(Duration.ZERO, new RetryState(policy, deadline, attempt + 1, doubt, true));
        }
        if (!RetryRules.isTransient(failure)) return new GiveUp(doubt, "");
        Duration delay = Collections.max(List.of(policy.delayAfter(attempt), failure.retryAfter));
        if (delay.compareTo(Duration.ofNanos(deadline - now)) >= 0) {
            return new GiveUp(
                    doubt, "; the deadline of " + policy.deadline().toMillis() + " ms leaves no time to retry");
        }
        if (attempt >= policy.maxAttempts()) return new GiveUp(doubt, "");
        return new Retry(delay, new RetryState(policy, deadline, attempt + 1, doubt, tokenRenewed));
    }
}
