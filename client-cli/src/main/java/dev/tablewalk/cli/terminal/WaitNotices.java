package dev.tablewalk.cli.terminal;

import dev.tablewalk.http.RequestListener;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Tells standard error when one account has stopped answering, now and then while that lasts, and when it is over. Thread-safe. */
public final class WaitNotices implements RequestListener {
    /** Shorter trouble is routine. */
    private static final long FIRST_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** A large page may take a few seconds. */
    private static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final long REPEAT_NANOS = TimeUnit.SECONDS.toNanos(15);

    private final Terminal terminal;
    private final Duration maxWait;
    private long lastSuccess;
    private boolean failing;
    private boolean told;
    private long failingSince;
    private long nextNotice;
    private int inFlight;
    private boolean timerSet;

    /** When an attempt last ended, or the first one after a pause began. */
    private long silentSince;

    public WaitNotices(Terminal terminal, Duration maxWait) {
        this.terminal = terminal;
        this.maxWait = maxWait;
        lastSuccess = System.nanoTime();
    }

    @Override
    public synchronized void onAttemptStart(String operation, String table) {
        if (inFlight++ == 0) silentSince = System.nanoTime();
        setTimer();
    }

    private void setTimer() {
        if (timerSet) return;
        timerSet = true;
        CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(this::onTimer);
    }

    private synchronized void onTimer() {
        timerSet = false;
        if (inFlight == 0) return;
        long now = System.nanoTime();
        if (now - silentSince >= SILENCE_NANOS) onTrouble("no reply", silentSince, now);
        setTimer();
    }

    @Override
    public synchronized void onAttempt(Attempt attempt) {
        long now = System.nanoTime();
        inFlight--;
        silentSince = now;
        if (attempt.errorCode().isEmpty()) {
            if (told) terminal.note("The service answers again.");
            lastSuccess = now;
            failing = false;
            told = false;
        } else if (attempt.willRetry()) {
            onTrouble(
                    (attempt.status() < 300 ? "" : attempt.status() + " ") + attempt.errorCode(),
                    now - Math.min(attempt.duration().toNanos(), now - lastSuccess),
                    now);
        }
    }

    private void onTrouble(String cause, long since, long now) {
        if (!failing) {
            failingSince = since;
            nextNotice = since + FIRST_NANOS;
        }
        failing = true;
        if (now - nextNotice < 0) return;
        nextNotice = now + REPEAT_NANOS;
        told = true;
        terminal.note("Waiting for the service (" + cause + "): no progress for "
                + TimeUnit.NANOSECONDS.toSeconds(now - failingSince) + " s. --max-wait gives up after "
                + maxWait.toSeconds() + " s.");
    }
}
