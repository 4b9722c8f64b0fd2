package dev.tablewalk.internal.transport;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.model.TableException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The library's own threads. All are daemons and end when idle, so nothing needs closing to let the JVM exit. */
public final class Threads {
    private static final ExecutorService SHARED = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 5, TimeUnit.SECONDS, new SynchronousQueue<>(), factory("tablewalk-read-ahead"));

    private Threads() {}

    public static Executor shared() {
        return SHARED;
    }

    /** Runs at most this many tasks at once, and queues the rest. */
    public static ExecutorService bounded(String name, int size) {
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(size, size, 2, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), factory(name));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    public static ThreadFactory factory(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Waits for a task, and throws what it threw. */
    public static <T> T await(Future<T> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            throw interrupted(e);
        } catch (ExecutionException e) {
            throw rethrow(requireNonNullElse(e.getCause(), e));
        }
    }

    public static void sleep(Duration time) {
        try {
            TimeUnit.NANOSECONDS.sleep(time.toNanos());
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    /** Restores the flag, and makes the exception to throw. */
    public static TableException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new TableException(
                "Interrupted while waiting for the service", new TableException.Details(0, Failure.INTERRUPTED), cause);
    }

    public static RuntimeException rethrow(Throwable thrown) {
        if (thrown instanceof Error error) throw error;
        throw thrown instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(thrown);
    }
}
