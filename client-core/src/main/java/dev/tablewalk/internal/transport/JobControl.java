package dev.tablewalk.internal.transport;

import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Waiting;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * What the requests of one job share: one deadline, which runs only while none of them gets an answer.
 * Thread-safe.
 */
public final class JobControl {
    /** Shorter trouble is routine, and a listener hears of longer trouble no more often than this. */
    private static final long NOTICE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private record Stall(TableException cause, Duration waited, Duration remaining) implements Waiting {}

    private final Platform platform;
    private final long patienceNanos;

    private final Consumer<Waiting> onWaiting;
    private final boolean waitsFromTheStart;
    private boolean answered;

    /** The requests under way, where nobody else says when the job is idle; otherwise -1. */
    private int requests = -1;

    private long lastProgress;
    private boolean stalled;
    private boolean outOfTime;
    private long stalledSince;
    private long lastNotice;

    /** {@code onWaiting} is called on the thread of a request that failed. */
    public JobControl(TableApi api, Consumer<Waiting> onWaiting) {
        this(api, onWaiting, true);
    }

    private JobControl(TableApi api, Consumer<Waiting> onWaiting, boolean waitsFromTheStart) {
        this.waitsFromTheStart = waitsFromTheStart;
        this.onWaiting = onWaiting;
        platform = api.platform();
        patienceNanos = api.transport().patience().toNanos();

        lastProgress = platform.nanoTime();
    }

    /** A job whose requests give up as single calls do, until one of them is answered. */
    public static JobControl onceAnswered(TableApi api, Consumer<Waiting> onWaiting) {
        return new JobControl(api, onWaiting, false);
    }

    /** A job that is idle whenever none of its requests is under way. */
    public static JobControl ofSeparateCalls(TableApi api, Consumer<Waiting> onWaiting) {
        JobControl job = new JobControl(api, onWaiting);
        job.requests = 0;
        return job;
    }

    synchronized boolean isOfSeparateCalls() {
        return requests >= 0;
    }

    synchronized void onRequestStart() {
        if (requests >= 0 && requests++ == 0) onIdle();
    }

    synchronized void onRequestEnd() {
        if (requests > 0) requests--;
    }

    /** Whether its requests go on past a single call's limit on attempts. */
    synchronized boolean waitsOutTrouble() {
        return waitsFromTheStart || answered;
    }

    synchronized boolean wasAnswered() {
        return answered;
    }

    /** When the job gives up, unless a request gets an answer before. */
    synchronized long deadline() {
        return (stalled ? stalledSince : platform.nanoTime()) + patienceNanos;
    }

    /** Whether the deadline has come so near that the job should end. */
    public synchronized boolean isOutOfTime() {
        return stalled && (outOfTime || deadline() - platform.nanoTime() <= RetryState.lastChanceNanos(patienceNanos));
    }

    /** A request has no time left to retry. That can be long before the deadline, if the service asked for a longer pause. */
    synchronized void onOutOfTime() {
        outOfTime = stalled;
    }

    /** The service has dealt with a request, whether or not it liked it. */
    synchronized void onAnswer() {
        answered = true;
        onIdle();
    }

    /** The job has nothing to send. Time in which it does not try must not count against it. */
    public synchronized void onIdle() {
        lastProgress = platform.nanoTime();
        stalled = false;
        outOfTime = false;
    }

    /** An attempt that began at this time has failed in a way that may pass. */
    synchronized void onTrouble(long sentAt) {
        if (stalled) return;
        stalled = true;
        stalledSince = sentAt - lastProgress > 0 ? sentAt : lastProgress;
        lastNotice = stalledSince;
    }

    /** A request is about to wait and try again. */
    void onRetry(Supplier<TableException> cause) {
        long waited;
        synchronized (this) {
            long now = platform.nanoTime();
            if (!stalled || now - lastNotice < NOTICE_NANOS) return;
            lastNotice = now;
            waited = now - stalledSince;
        }
        onWaiting.accept(new Stall(
                cause.get(), Duration.ofNanos(waited), Duration.ofNanos(Math.max(0, patienceNanos - waited))));
    }
}
