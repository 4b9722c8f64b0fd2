package dev.tablewalk.internal.query;

import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.spi.JobSettings;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Cuts a loop's wait for a page short once the caller's condition says so, by interrupting the thread that waits. */
final class CancelWatch {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final Platform platform;
    private final JobSettings job;
    private @Nullable Thread waiting;
    private boolean polling;
    private @Nullable RuntimeException cause;

    CancelWatch(Platform platform, JobSettings job) {
        this.platform = platform;
        this.job = job;
    }

    void throwIfCancelled() {
        if (job.isCancelled()) throw cancelled();
    }

    private static CancellationException cancelled() {
        return new CancellationException("The query was cancelled");
    }

    <T> T during(Supplier<T> fetch) {
        if (job.cancellation() == null) return fetch.get();
        throwIfCancelled();
        begin();
        try {
            return fetch.get();
        } finally {
            end();
        }
    }

    private synchronized void begin() {
        waiting = Thread.currentThread();
        if (!polling) platform.schedule(POLL_NANOS, this::poll);
        polling = true;
    }

    private synchronized void poll() {
        Thread thread = waiting;
        try {
            if (thread != null && job.isCancelled()) cause = cancelled();
        } catch (RuntimeException e) {
            cause = e;
        }
        if (thread != null && cause != null) thread.interrupt();
        polling = thread != null && cause == null;
        if (polling) platform.schedule(POLL_NANOS, this::poll);
    }

    private synchronized void end() {
        waiting = null;
        RuntimeException thrown = cause;
        cause = null;
        if (thrown == null) return;
        // The interrupt was ours.
        Thread.interrupted();
        throw thrown;
    }
}
