package dev.tablewalk.internal.transport;

import dev.tablewalk.http.Credential;
import dev.tablewalk.http.RequestListener;
import dev.tablewalk.http.RetryPolicy;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs operations: attempts, delays and the deadline. Immutable and thread-safe. */
public record Transport(
        Connections connections,
        Endpoint endpoint,
        Credential credential,
        RetryPolicy retry,
        Duration attemptTimeout,
        long maxReplyBytes,
        List<RequestListener> listeners) {

    Transport observedBy(RequestListener listener) {
        List<RequestListener> all =
                Stream.concat(listeners.stream(), Stream.of(listener)).toList();
        return new Transport(connections, endpoint, credential, retry, attemptTimeout, maxReplyBytes, all);
    }

    <T> T execute(Operation operation, Attempt.Reader<T> reader) {
        long deadline = System.nanoTime() + retry.deadline().toNanos();
        boolean doubtful = false;
        for (int number = 1; ; number++) {
            Attempt attempt = new Attempt(operation, number, new Signer.Ticket(endpoint, credential));
            try {
                long timeout = Math.min(attemptTimeout.toNanos(), deadline - System.nanoTime());
                T result = attempt.run(connections.http(), timeout, maxReplyBytes, reader);
                report(attempt, null, false);
                return result;
            } catch (Failure failure) {
                doubtful |= attempt.mayHaveApplied(failure);
                pauseOrThrow(attempt, failure, deadline, doubtful);
            } catch (RuntimeException e) {
                // From a caller's interceptor, or the service was closed: doubt about a write must outlive it.
                Failure failure = Failure.local(0, Failure.CONNECTION_FAILED, e.toString(), e);
                if (doubtful || attempt.mayHaveApplied(failure)) throw Errors.of(attempt, failure, "", true);
                throw e;
            } finally {
                connections.afterCall();
            }
        }
    }

    private void pauseOrThrow(Attempt attempt, Failure failure, long deadline, boolean doubtful) {
        Duration delay = Collections.max(List.of(retry.delayAfter(attempt.number), failure.retryAfter));
        boolean inTime = delay.compareTo(Duration.ofNanos(deadline - System.nanoTime())) < 0;
        boolean again = failure.retryable && attempt.number < retry.maxAttempts() && inTime;
        report(attempt, failure, again);
        if (!again) {
            String why = failure.retryable && !inTime
                    ? "; the deadline of " + retry.deadline().toMillis() + " ms leaves no time to retry"
                    : "";
            throw Errors.of(attempt, failure, why, doubtful);
        }
        try {
            TimeUnit.NANOSECONDS.sleep(delay.toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Errors.of(attempt, Attempt.interrupted(), "", doubtful);
        }
    }

    private void report(Attempt attempt, @Nullable Failure failure, boolean willRetry) {
        if (listeners.isEmpty() && !willRetry) return;
        RequestListener.Attempt event = attempt.event(failure, willRetry);
        if (willRetry) Log.LOGGER.log(System.Logger.Level.DEBUG, "Retrying after {0}", event);
        for (RequestListener listener : listeners) {
            try {
                listener.onAttempt(event);
            } catch (RuntimeException | LinkageError | AssertionError e) {
                Log.LOGGER.log(System.Logger.Level.WARNING, "A RequestListener threw; the request is not affected", e);
            }
        }
    }

    /** Loaded on first use, so that a quiet run does not pay for starting the logging system. */
    private static final class Log {
        static final System.Logger LOGGER = System.getLogger("dev.tablewalk");
    }
}
