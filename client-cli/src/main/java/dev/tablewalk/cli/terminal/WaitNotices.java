package dev.tablewalk.cli.terminal;

import dev.tablewalk.http.RequestListener;
import dev.tablewalk.internal.concurrent.Platform;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Tells standard error when one account has stopped answering, now and then while that lasts, and when it is over. Thread-safe. */
public final class WaitNotices implements RequestListener {
    /** Shorter trouble is routine. */
    private static final long FIRST_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final long REPEAT_NANOS = TimeUnit.SECONDS.toNanos(15);

    private final Terminal terminal;
    private final Platform platform;
    private final Duration maxWait;
    private long lastSuccess;
    private boolean failing;
    private boolean told;
    private long failingSince;
    private long nextNotice;

    public WaitNotices(Terminal terminal, Platform platform, Duration maxWait) {
        this.terminal = terminal;
        this.platform = platform;
        this.maxWait = maxWait;
        lastSuccess = platform.nanoTime();
    }

    @Override
    public synchronized void onAttempt(Attempt attempt) {
        long now = platform.nanoTime();
        if (attempt.errorCode().isEmpty()) {
            if (told) terminal.note("The service answers again.");
            lastSuccess = now;
            failing = false;
            told = false;
        } else if (attempt.willRetry()) {
            if (!failing) {
                failingSince = now - Math.min(attempt.duration().toNanos(), now - lastSuccess);
                nextNotice = failingSince + FIRST_NANOS;
            }
            failing = true;
            if (now - nextNotice < 0) return;
            nextNotice = now + REPEAT_NANOS;
            told = true;
            terminal.note("Waiting for the service (" + (attempt.status() < 300 ? "" : attempt.status() + " ")
                    + attempt.errorCode() + "): no progress for " + TimeUnit.NANOSECONDS.toSeconds(now - failingSince)
                    + " s. --max-wait gives up after " + maxWait.toSeconds() + " s.");
        }
    }
}
