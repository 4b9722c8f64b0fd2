package dev.tablewalk.internal.transport;

import dev.tablewalk.http.RequestListener;
import dev.tablewalk.internal.auth.SigningTicket;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.pace.JobPace;
import dev.tablewalk.internal.text.Log;
import dev.tablewalk.internal.wire.ErrorCodes;
import dev.tablewalk.model.AuthenticationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one operation's attempts, and sleeps between them as {@link RetryState} decides. Used once. */
final class RetryLoop {
    private final Transport transport;
    private final Operation operation;
    private final Platform platform;
    private final @Nullable JobControl job;
    private final String partition;

    /** For a single call. A job's deadline moves with its progress. */
    private final long ownDeadline;

    private final long callEnd;

    private RetryState state;

    /** The attempt under way, or else the last one. */
    private @Nullable HttpAttempt latest;

    /** Null unless the latest attempt was paced. */
    private JobPace.@Nullable Turn turn;

    RetryLoop(Transport transport, Operation operation) {
        this.transport = transport;
        this.operation = operation;
        platform = transport.platform();
        job = transport.scope().job();
        partition = operation.keys().isEmpty()
                ? transport.scope().partition()
                : operation.keys().get(0).partitionKey();
        ownDeadline = platform.nanoTime() + transport.patience().toNanos();
        callEnd = transport.scope().end(platform.nanoTime());
        state = RetryState.first(transport.retry(), transport.patience());
    }

    <T> T run(ReplyReader<T> reader) {
        if (job == null) return attemptUntilDone(reader);
        job.onRequestStart();
        try {
            return attemptUntilDone(reader);
        } finally {
            job.onRequestEnd();
        }
    }

    private <T> T attemptUntilDone(ReplyReader<T> reader) {
        AttemptFailure failure = null;
        while (true) {
            HttpAttempt previous = latest;
            HttpAttempt attempt = prepare();
            // Waiting its turn may have used up the time. The last failure says more than a time-out would.
            if (previous != null && failure != null && nanosLeft() <= 0) {
                throw ExceptionFactory.of(previous, failure, note(failure, true), state.inDoubt());
            }
            tellListeners(listener -> listener.onAttemptStart(operation.name(), operation.table()));
            try {
                T result = attempt.run(nanosLeft(), reader);
                tellJob(attempt, null);
                transport.credentials().answered(attempt.ticket, true);
                report(attempt, null, false);
                return result;
            } catch (AttemptFailure e) {
                failure = e;
            } catch (RuntimeException e) {
                AttemptFailure unexpected = AttemptFailure.of(e);
                report(attempt, unexpected, false);
                throw keepingDoubt(e, attempt.mayHaveApplied(unexpected));
            } finally {
                transport.connections().afterCall();
            }
            pauseOrThrow(attempt, failure);
        }
    }

    private long nanosLeft() {
        long now = platform.nanoTime();
        return Math.min(callEnd - now, (job == null ? ownDeadline : job.deadline()) - now);
    }

    /** Waits for the job's pace and for a token. */
    private HttpAttempt prepare() {
        try {
            Operation paced = awaitTurn();
            SigningTicket ticket = awaitTicket();
            transport.scope().permit().run();
            latest = new HttpAttempt(transport, paced, state.attempt(), ticket);
            return latest;
        } catch (InterruptedException e) {
            throw keepingDoubt(Tasks.interrupted(e), false);
        } catch (RuntimeException e) {
            throw keepingDoubt(e, false);
        }
    }

    /** Until a loop has had an answer it is a single call, such as an application makes, and is not paced. */
    private Operation awaitTurn() throws InterruptedException {
        CallScope scope = transport.scope();
        JobPace pace = scope.pace();
        if (pace == null || job == null || !job.waitsOutTrouble()) return operation;
        // Only the end of a whole call cuts the wait short. A job's own deadline moves while its requests queue.
        turn = pace.awaitTurn(partition, operation.rows(), operation.isElastic(), scope.urgent(), callEnd);
        return operation.shrunkTo(turn.rows());
    }

    /** A provider that fails in a job that has had an answer did work before, so that is an outage like any other. */
    private SigningTicket awaitTicket() throws InterruptedException {
        while (true) {
            long asked = platform.nanoTime();
            try {
                return transport.credentials().ticket(transport.endpoint(), nanosLeft());
            } catch (AuthenticationException e) {
                if (job == null || !job.wasAnswered()) throw e;
                job.onTrouble(asked);
                if (!(decide(AttemptFailure.of(e), RetryState.Circumstance.NO_TOKEN)
                        instanceof RetryState.Retry again)) {
                    throw e;
                }
                state = again.next();
                job.onRetry(() -> e);
                platform.sleep(again.delay().toNanos());
            }
        }
    }

    private RetryState.Decision decide(AttemptFailure failure, RetryState.Circumstance circumstance) {
        if (circumstance == RetryState.Circumstance.MAY_HAVE_APPLIED
                && transport.scope().stopsAtDoubt()) {
            return new RetryState.GiveUp(true, false);
        }
        if (job != null && job.waitsOutTrouble()) state = state.asPartOfJob();
        RetryState.Decision decision = state.after(failure, circumstance, nanosLeft());
        if (job != null && decision instanceof RetryState.GiveUp end && end.outOfTime()) job.onOutOfTime();
        return decision;
    }

    /** Completes the last failure's message. */
    private String note(AttemptFailure failure, boolean outOfTime) {
        JobPace pace = transport.scope().pace();
        boolean paced =
                pace != null && turn != null && failure.code.equals(ErrorCodes.TIMED_OUT) && pace.isSlowing(partition);
        return (paced ? "; requests were being spaced out, since the service is throttling" : "")
                + (outOfTime ? state.deadlineNote() : "");
    }

    /** A caller's interceptor, callback or token provider threw, or the service was closed. Doubt about a write must outlive that. */
    private RuntimeException keepingDoubt(RuntimeException thrown, boolean newDoubt) {
        if (latest == null || !(state.inDoubt() || newDoubt)) return thrown;
        return ExceptionFactory.of(latest, AttemptFailure.of(thrown), "", true);
    }

    private void pauseOrThrow(HttpAttempt attempt, AttemptFailure failure) {
        if (failure.answered && failure.status < 500 && failure.status != 401) {
            transport.credentials().answered(attempt.ticket, failure.status != 403);
        }
        tellJob(attempt, failure);
        RetryState.Decision decision = decide(failure, circumstance(attempt, failure));
        report(attempt, failure, decision instanceof RetryState.Retry);
        if (decision instanceof RetryState.GiveUp end) {
            throw ExceptionFactory.of(attempt, failure, note(failure, end.outOfTime()), end.inDoubt());
        }
        RetryState.Retry again = (RetryState.Retry) decision;
        state = again.next();
        try {
            if (job != null) job.onRetry(() -> ExceptionFactory.of(attempt, failure, "", false));
            platform.sleep(again.delay().toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ExceptionFactory.of(attempt, HttpAttempt.interrupted(), "", state.inDoubt());
        } catch (RuntimeException e) {
            throw keepingDoubt(e, false);
        }
    }

    private RetryState.Circumstance circumstance(HttpAttempt attempt, AttemptFailure failure) {
        if (attempt.mayHaveApplied(failure)) return RetryState.Circumstance.MAY_HAVE_APPLIED;
        if (failure.status == 401
                && transport.credentials().rejected(attempt.ticket, attempt.header("WWW-Authenticate"))) {
            return RetryState.Circumstance.TOKEN_REJECTED;
        }

        if (attempt.metUnknownAddress(failure.getCause())) return RetryState.Circumstance.UNKNOWN_ADDRESS;
        return attempt.metDeadConnection(failure)
                ? RetryState.Circumstance.DEAD_CONNECTION
                : RetryState.Circumstance.NONE;
    }

    private void tellJob(HttpAttempt attempt, @Nullable AttemptFailure failure) {
        if (job == null) return;
        if (failure != null && RetryRules.isTransient(failure)) {
            job.onTrouble(attempt.started);
            if (turn != null && RetryRules.isThrottling(failure)) turn.onRefused();
        } else if (failure == null || failure.status > 0) {
            job.onAnswer();
            if (turn != null) turn.onAccepted(attempt.rowsUsed());
        }
    }

    private void report(HttpAttempt attempt, @Nullable AttemptFailure failure, boolean willRetry) {
        if (transport.listeners().isEmpty() && !willRetry) return;
        RequestListener.Attempt event = attempt.event(failure, willRetry);
        if (willRetry) Log.LOGGER.log(System.Logger.Level.DEBUG, "Retrying after {0}", event);
        tellListeners(listener -> listener.onAttempt(event));
    }

    private void tellListeners(Consumer<RequestListener> call) {
        for (RequestListener listener : transport.listeners()) {
            try {
                call.accept(listener);
            } catch (Throwable e) {
                Log.LOGGER.log(System.Logger.Level.WARNING, "A RequestListener threw; the request is not affected", e);
            }
        }
    }
}
