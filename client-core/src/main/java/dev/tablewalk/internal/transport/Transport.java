package dev.tablewalk.internal.transport;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.http.RequestListener;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.internal.auth.CredentialSource;
import dev.tablewalk.internal.auth.SigningTicket;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.text.Log;
import dev.tablewalk.internal.wire.Endpoint;
import dev.tablewalk.internal.wire.ErrorCodes;
import dev.tablewalk.model.TableException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs an operation's attempts, and sleeps between them as {@link RetryState} decides. Immutable and thread-safe. */
public record Transport(
        Platform platform,
        HttpConnections connections,
        Endpoint endpoint,
        boolean readOnly,
        CredentialSource credentials,
        RetryPolicy retry,
        Duration attemptTimeout,
        long maxReplyBytes,
        List<RequestListener> listeners) {

    Transport observedBy(RequestListener listener) {
        List<RequestListener> all =
                Stream.concat(listeners.stream(), Stream.of(listener)).toList();
        return new Transport(
                platform, connections, endpoint, readOnly, credentials, retry, attemptTimeout, maxReplyBytes, all);
    }

    public Transport readingFrom(Endpoint secondary) {
        return new Transport(
                platform, connections, secondary, true, credentials, retry, attemptTimeout, maxReplyBytes, listeners);
    }

    <T> T execute(Operation operation, ReplyReader<T> reader) {
        if (readOnly && operation.writes()) {
            throw new IllegalStateException("The secondary endpoint can only be read; write to the primary");
        }
        RetryState state = RetryState.first(retry, platform.nanoTime());
        HttpAttempt attempt = null;
        while (true) {
            AttemptFailure failure;
            try {
                SigningTicket ticket = credentials.ticket(endpoint, state.deadline() - platform.nanoTime());
                attempt = new HttpAttempt(platform, operation, state.attempt(), ticket);
                long timeout = Math.min(attemptTimeout.toNanos(), state.deadline() - platform.nanoTime());
                T result = attempt.run(connections.http(), timeout, maxReplyBytes, reader);
                report(attempt, null, false);
                return result;
            } catch (AttemptFailure e) {
                failure = e;
            } catch (RuntimeException e) {
                throw attempt == null ? e : keepingDoubt(e, attempt, state);
            } finally {
                connections.afterCall();
            }
            state = pauseOrThrow(requireNonNull(attempt), failure, state);
        }
    }

    /** A caller's interceptor or token provider threw, or the service was closed. Doubt about a write must outlive that. */
    private RuntimeException keepingDoubt(RuntimeException thrown, HttpAttempt latest, RetryState state) {
        String code = thrown instanceof TableException ours ? ours.code() : ErrorCodes.CONNECTION_FAILED;
        AttemptFailure failure = AttemptFailure.local(0, code, thrown.toString(), thrown);
        boolean duringIt = latest.number == state.attempt();
        if (duringIt) report(latest, failure, false);
        boolean inDoubt = state.inDoubt() || (duringIt && latest.mayHaveApplied(failure));
        return inDoubt ? ExceptionFactory.of(latest, failure, "", true) : thrown;
    }

    private RetryState pauseOrThrow(HttpAttempt attempt, AttemptFailure failure, RetryState state) {
        boolean tokenRejected =
                failure.status == 401 && credentials.rejected(attempt.ticket, attempt.header("WWW-Authenticate"));
        RetryState.Decision decision =
                state.after(failure, attempt.mayHaveApplied(failure), tokenRejected, platform.nanoTime());
        report(attempt, failure, decision instanceof RetryState.Retry);
        if (decision instanceof RetryState.GiveUp end) {
            throw ExceptionFactory.of(attempt, failure, end.note(), end.inDoubt());
        }
        RetryState.Retry again = (RetryState.Retry) decision;
        try {
            platform.sleep(again.delay().toNanos());
            return again.next();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ExceptionFactory.of(
                    attempt, HttpAttempt.interrupted(), "", again.next().inDoubt());
        }
    }

    private void report(HttpAttempt attempt, @Nullable AttemptFailure failure, boolean willRetry) {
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
