package dev.tablewalk.internal.concurrent;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.wire.ErrorCodes;
import dev.tablewalk.model.TableException;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Carries results, failures and interrupts from one thread to another. */
public final class Tasks {

    private Tasks() {}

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

    /** Runs tasks, this many at a time, and returns when all have ended. The first failure ends the others. */
    public static void sideBySide(Platform platform, int concurrency, List<? extends Runnable> tasks) {
        if (tasks.size() <= 1) {
            tasks.forEach(Runnable::run);
            return;
        }
        int workers = Math.min(concurrency, tasks.size());
        AtomicInteger next = new AtomicInteger();
        ExecutorService pool = platform.pool("tablewalk-get", workers);
        try {
            CompletionService<Boolean> ends = new ExecutorCompletionService<>(pool);
            Runnable work = () -> {
                for (int i = next.getAndIncrement(); i < tasks.size(); i = next.getAndIncrement()) {
                    tasks.get(i).run();
                }
            };
            for (int i = 0; i < workers; i++) ends.submit(work, true);
            for (int i = 0; i < workers; i++) await(ends.take());
        } catch (InterruptedException e) {
            throw interrupted(e);
        } finally {
            pool.shutdownNow();
        }
    }

    /** Restores the flag, and makes the exception to throw. */
    public static TableException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new TableException(
                "Interrupted while waiting for the service",
                new TableException.Details(0, ErrorCodes.INTERRUPTED),
                cause);
    }

    /** Throws what another thread threw. This thread's frames are added to the trace, so that it shows who was waiting. */
    public static RuntimeException rethrow(Throwable thrown) {
        StackTraceElement[] own = new Throwable().getStackTrace();
        StackTraceElement[] theirs = thrown.getStackTrace();

        // One failure may be thrown here again and again, and must not grow each time.
        if (!List.of(theirs).contains(own[0])) {
            thrown.setStackTrace(
                    Stream.concat(Stream.of(theirs), Stream.of(own)).toArray(StackTraceElement[]::new));
        }
        if (thrown instanceof Error error) throw error;
        throw thrown instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(thrown);
    }
}
