package dev.tablewalk.internal.concurrent;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.text.Log;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;

/** A platform whose threads run each task in the context of the thread that handed it over. */
public final class DecoratingPlatform extends Platform {
    private final Platform plain;
    private final List<UnaryOperator<Runnable>> decorators;

    public DecoratingPlatform(Platform plain, List<UnaryOperator<Runnable>> decorators) {
        this.plain = plain;
        this.decorators = List.copyOf(decorators);
    }

    /** A job waits for each of its tasks, so a task must run even if its decorator fails. */
    @Override
    public Runnable decorate(Runnable task) {
        AtomicBoolean started = new AtomicBoolean();
        Runnable once = () -> {
            if (!started.getAndSet(true)) task.run();
        };
        Runnable decorated = once;
        try {
            for (UnaryOperator<Runnable> decorator : decorators) decorated = requireNonNull(decorator.apply(decorated));
        } catch (RuntimeException e) {
            Log.LOGGER.log(System.Logger.Level.WARNING, "A task decorator failed", e);
        }
        Runnable whole = decorated;
        return () -> {
            try {
                whole.run();
            } catch (RuntimeException e) {
                if (started.get()) throw e;
                Log.LOGGER.log(System.Logger.Level.WARNING, "A task decorator failed", e);
            }
            once.run();
        };
    }

    @Override
    public long nanoTime() {
        return plain.nanoTime();
    }

    @Override
    public Instant now() {
        return plain.now();
    }

    @Override
    public void sleep(long nanos) throws InterruptedException {
        plain.sleep(nanos);
    }

    @Override
    public void schedule(long delayNanos, Runnable task) {
        plain.schedule(delayNanos, decorate(task));
    }

    @Override
    public Executor shared() {
        return task -> plain.shared().execute(decorate(task));
    }

    @Override
    public ExecutorService pool(String name, int size) {
        ExecutorService pool = plain.pool(name, size);
        return new AbstractExecutorService() {
            @Override
            public void execute(Runnable task) {
                pool.execute(decorate(task));
            }

            @Override
            public void shutdown() {
                pool.shutdown();
            }

            @Override
            public List<Runnable> shutdownNow() {
                return pool.shutdownNow();
            }

            @Override
            public boolean isShutdown() {
                return pool.isShutdown();
            }

            @Override
            public boolean isTerminated() {
                return pool.isTerminated();
            }

            @Override
            public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
                return pool.awaitTermination(timeout, unit);
            }
        };
    }
}
