package dev.tablewalk.internal.transport;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.http.RequestListener;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.model.TableException;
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
        boolean readOnly,
        Credentials credentials,
        RetryPolicy retry,
        Duration attemptTimeout,
        long maxReplyBytes,
        List<RequestListener> listeners) {

    Transport observedBy(RequestListener listener) {
        List<RequestListener> all =
                Stream.concat(listeners.stream(), Stream.of(listener)).toList();
        return new Transport(connections, endpoint, readOnly, credentials, retry, attemptTimeout, maxReplyBytes, all);
    }

    public Transport readingFrom(Endpoint secondary) {
        return new Transport(
                connections, secondary, true, credentials, retry, attemptTimeout, maxReplyBytes, listeners);
    }

    <T> T execute(Operation operation, Attempt.Reader<T> reader) {
        if (readOnly && operation.writes()) {
            throw new IllegalStateException("The secondary endpoint can only be read; write to the primary");
        }
        long deadline = System.nanoTime() + retry.deadline().toNanos();
        boolean doubtful = false;
        boolean renewed = false;
        Attempt attempt = null;
        for (int number = 1; ; number++) {
            Failure failure;
            try {
                attempt = new Attempt(operation, number, credentials.ticket(endpoint, deadline - System.nanoTime()));
                T result = attempt.run(
                        connections.http(),
                        Math.min(attemptTimeout.toNanos(), deadline - System.nanoTime()),
                        maxReplyBytes,
                        reader);
                report(attempt, null, false);
                return result;
            } catch (Failure e) {
                failure = e;
            } catch (RuntimeException e) {
                // From a caller's interceptor or token provider, or the service was closed: doubt about a write must
                // outlive it.
                String code = e instanceof TableException ours ? ours.code() : Failure.CONNECTION_FAILED;
                Failure unexpected = Failure.local(0, code, e.toString(), e);
                if (attempt != null && attempt.number == number) report(attempt, unexpected, false);
                if (attempt != null && (doubtful || (attempt.number == number && attempt.mayHaveApplied(unexpected)))) {
                    throw Errors.of(attempt, unexpected, "", true);
                }
                throw e;
            } finally {
                connections.afterCall();
            }
            Attempt failed = requireNonNull(attempt);
            doubtful |= failed.mayHaveApplied(failure);
            if (failure.status == 401
                    && credentials.rejected(failed.ticket, failed.header("WWW-Authenticate"))
                    && !renewed) {
                renewed = true;
                report(failed, failure, true);
            } else {
                pauseOrThrow(failed, failure, deadline, doubtful);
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
            } catch (Throwable e) {
                Log.LOGGER.log(System.Logger.Level.WARNING, "A RequestListener threw; the request is not affected", e);
            }
        }
    }
}
