package dev.tablewalk.internal.concurrent;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The library's one source of time and threads. Tests replace it with a subclass whose clock jumps, so that minutes pass
 * in milliseconds. Its workers are daemons and end when idle, so nothing needs closing to let the JVM exit.
 */
public class Platform {
    public static final Platform SYSTEM = new Platform();

    private final Executor shared = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 5, TimeUnit.SECONDS, new SynchronousQueue<>(), threads("tablewalk-read-ahead"));

    protected Platform() {}

    /** For measuring intervals. */
    public long nanoTime() {
        return System.nanoTime();
    }

    /** For signatures and token lifetimes. */
    public Instant now() {
        return Instant.now();
    }

    public void sleep(long nanos) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(nanos);
    }

    /** Runs a task on the shared threads after a delay. */
    public void schedule(long delayNanos, Runnable task) {
        CompletableFuture.delayedExecutor(delayNanos, TimeUnit.NANOSECONDS, shared())
                .execute(task);
    }

    /** Starts each task at once. */
    public Executor shared() {
        return shared;
    }

    /** A new pool that runs at most this many tasks at once, and queues the rest. */
    public ExecutorService pool(String name, int size) {
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(size, size, 2, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), threads(name));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** The task with the present thread's context. This platform's executors apply it by themselves. */
    public Runnable decorate(Runnable task) {
        return task;
    }

    /** Keeps the JVM from ending by itself, until what this returns is run. */
    public final Runnable keepJvmAlive() {
        Semaphore released = new Semaphore(0);
        Thread keeper = new Thread(released::acquireUninterruptibly, "tablewalk-keep-alive");
        keeper.setDaemon(false);
        keeper.start();
        return released::release;
    }

    /** Runs a task when the JVM exits, unless what this returns was run before. */
    public final Runnable atExit(Runnable task) {
        Thread hook = new Thread(task, "tablewalk-exit");
        unlessExiting(() -> Runtime.getRuntime().addShutdownHook(hook));
        return () -> unlessExiting(() -> Runtime.getRuntime().removeShutdownHook(hook));
    }

    private static void unlessExiting(Runnable changeOfHooks) {
        try {
            changeOfHooks.run();
        } catch (IllegalStateException exiting) {
            // The hooks have started, so it is too late either way.
        }
    }

    /** Sleeps, and turns an interrupt into the library's own exception. */
    public final void pause(Duration time) {
        try {
            sleep(time.toNanos());
        } catch (InterruptedException e) {
            throw Tasks.interrupted(e);
        }
    }

    public static ThreadFactory threads(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }
}
