package dev.tablewalk.internal.scan;

import dev.tablewalk.internal.concurrent.ActionLock;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.pace.Backpressure;
import dev.tablewalk.internal.query.LookupReader;
import dev.tablewalk.internal.query.Paging;
import dev.tablewalk.internal.query.QueryRun;
import dev.tablewalk.internal.query.QuerySpec;
import dev.tablewalk.internal.split.PiecePlanner;
import dev.tablewalk.internal.transport.JobControl;
import dev.tablewalk.internal.wire.ErrorCodes;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Waiting;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one scan. Each task reads one page of one range, delivers it, and hands the range back to the scheduler.
 * The calling thread saves checkpoints and watches for cancellation.
 */
public final class ScanRun<T> {
    /** How often the caller's condition for cancelling is asked. */
    private static final long POLL_MILLIS = 50;

    /** After an interrupt, the last save gets this long, since it may flush a writer that is waiting out an outage. */
    private static final long LAST_SAVE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final ScanSettings settings;
    private final PositionLog log;
    private final Paging paging;
    private final Function<Entity, @Nullable T> mapper;
    private final Consumer<? super List<T>> consumer;
    private final Platform platform;
    private final RangeReader reader;
    private final @Nullable LookupReader lookup;

    private final long started;
    private final ExecutorService pool;

    /** Held from a page's delivery to its range's advance, so a save sees the two together or neither. */
    private final ReadWriteLock delivery = new ReentrantReadWriteLock(true);

    /** Guards the scheduler and the four fields after it. */
    private final ActionLock lock = new ActionLock();

    private final AnyOrderScheduler scheduler;
    private final Condition idle = lock.newCondition();
    private final Set<Thread> fetching = new HashSet<>();
    private int running;
    private boolean pollSet;

    private volatile @Nullable Throwable failure;

    /** False once a consumer or a flush has failed, since what became of their rows is then unknown. */
    private volatile boolean savable = true;

    private ScanRun(
            QuerySpec query,
            ScanSettings settings,
            PositionLog log,
            Function<Entity, @Nullable T> mapper,
            Consumer<? super List<T>> consumer) {
        this.settings = settings;
        this.log = log;
        paging = query.paging();
        int parallelism = query.job().parallelismOr(ScanSettings.USUAL_PARALLELISM);
        this.mapper = query.selection().<T>checking(mapper);
        this.consumer = consumer;
        platform = query.api().platform();
        started = platform.nanoTime();
        JobControl job = new JobControl(query.api(), waiting -> lock.run(() -> report(Optional.of(waiting))));

        reader = new RangeReader(query.pacedApi().inJob(job));

        lookup = query.selection().lookup() == null ? null : new LookupReader(query, parallelism);
        if (lookup != null) lookup.requireEveryEntry();
        scheduler = new AnyOrderScheduler(
                query.entries().selection(),
                query.api().sorted(),
                log.start(),
                parallelism,
                query.paging().maxBufferedBytes());
        pool = platform.pool("tablewalk-scan", parallelism);
    }

    /** Delivers every page, and returns the number of rows, those before the checkpoint included. */
    public static <T> long run(
            QuerySpec query,
            ScanSettings settings,
            ScanPurpose purpose,
            Function<Entity, @Nullable T> mapper,
            Consumer<? super List<T>> consumer) {
        try (OpenCheckpoint checkpoint = new OpenCheckpoint(query, settings.checkpoints(), purpose)) {
            return ScanRun.<T>run(query, settings, checkpoint, mapper, page -> {
                checkpoint.requireHeld();
                consumer.accept(page);
            });
        }
    }

    /** The same, for a caller that has opened the checkpoint. */
    public static <T> long run(
            QuerySpec query,
            ScanSettings settings,
            PositionLog log,
            Function<Entity, @Nullable T> mapper,
            Consumer<? super List<T>> consumer) {
        return new ScanRun<T>(query, settings, log, mapper, consumer).run();
    }

    private long run() {
        if (scheduler.unfinished() == 0) return scheduler.rows();
        // Finds an unwritable checkpoint before any work is done.
        save();
        boolean interrupted = supervise();
        pool.shutdown();
        Throwable thrown = failure;
        Thread caller = Thread.currentThread();
        AtomicBoolean saving = new AtomicBoolean(true);
        if (interrupted) {
            platform.schedule(
                    LAST_SAVE_NANOS,
                    () -> lock.run(() -> {
                        if (saving.get()) caller.interrupt();
                    }));
        }
        try {
            save();
        } catch (RuntimeException e) {
            if (thrown == null) throw e;
            if (!e.equals(thrown)) thrown.addSuppressed(e);
        } finally {
            lock.run(() -> saving.set(false));
            if (interrupted) caller.interrupt();
        }
        if (thrown != null) throw Tasks.rethrow(thrown);
        return scheduler.rows();
    }

    /** Returns when no task is running, and says whether the thread was interrupted. */
    private boolean supervise() {
        boolean interrupted = false;
        long lastSave = platform.nanoTime();
        while (true) {
            try {
                if (failure == null && paging.job().isCancelled()) {
                    stop(new CancellationException("The scan was cancelled"));
                }
                if (awaitIdle()) return interrupted;
                Duration unsaved = Duration.ofNanos(platform.nanoTime() - lastSave);
                if (failure == null
                        && (log.isDue()
                                || unsaved.compareTo(settings.checkpoints().interval()) >= 0)) {
                    saveBetweenPages();
                    lastSave = platform.nanoTime();
                }
            } catch (InterruptedException e) {
                interrupted = true;
                stop(new TableException(
                        "The scan was interrupted", new TableException.Details(0, ErrorCodes.INTERRUPTED), e));
                // Also wakes a consumer that is blocked. Tasks that never started will not report back.
                int dropped = pool.shutdownNow().size();
                lock.run(() -> running -= dropped);
            } catch (RuntimeException | Error e) {
                stop(e);
            }
        }
    }

    @SuppressWarnings("WaitNotInLoop") // The caller has the loop.
    private boolean awaitIdle() throws InterruptedException {
        lock.lock();
        try {
            dispatch();
            long poll = TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS);
            // The wait ends by the platform's clock too, so that cancelling is as prompt when that clock is simulated.
            if (paging.job().cancellation() != null && !pollSet) {
                pollSet = true;
                platform.schedule(
                        poll,
                        () -> lock.run(() -> {
                            pollSet = false;
                            idle.signal();
                        }));
            }
            if (running > 0) idle.awaitNanos(poll);
            return running == 0;
        } finally {
            lock.unlock();
        }
    }

    private void dispatch() {
        Backpressure pace = reader.api().backpressure();
        while (failure == null) {
            RangeScheduler.Task task = scheduler.take(pace);
            if (task == null) return;
            pool.execute(() -> step(task));
            running++;
        }
    }

    private void step(RangeScheduler.Task task) {
        ScanRange range = task.range();
        try {
            if (task.cuts() > 0) {
                fetch(() -> reader.probe(range)).ifPresent(probe -> divide(task, probe));
            } else {
                fetch(() -> read(range)).ifPresent(page -> deliver(range, page));
            }
        } catch (Throwable e) {
            stop(e);
        } finally {
            lock.run(() -> {
                running--;
                dispatch();
                if (running == 0) idle.signal();
            });
        }
    }

    private List<Entity> read(ScanRange range) {
        if (lookup == null) {
            return reader.read(range, paging.pageSize(), () -> false).rows();
        }
        List<Entity> entries = reader.read(range, lookup.pageSize(paging.pageSize()), () -> false)
                .rows();
        return List.copyOf(lookup.resolve(reader.api(), entries).values());
    }

    /** Makes a request that stopping the scan may cut short. Empty if the scan has stopped already. */
    private <R> Optional<R> fetch(Supplier<R> request) {
        lock.run(() -> fetching.add(Thread.currentThread()));
        try {
            return failure != null ? Optional.empty() : Optional.of(request.get());
        } finally {
            lock.run(() -> fetching.remove(Thread.currentThread()));
        }
    }

    private void divide(RangeScheduler.Task task, PiecePlanner.Probe probe) {
        // A save must not see the ranges change.
        delivery.readLock().lock();
        try {
            if (failure == null) {
                lock.run(() -> scheduler.divide(task, probe, reader.api().backpressure()));
            }
        } finally {
            delivery.readLock().unlock();
        }
    }

    private void deliver(ScanRange range, List<Entity> page) {
        if (failure != null) return;
        List<T> mapped = QueryRun.map(page, mapper);
        Lock turn = settings.concurrent() ? delivery.readLock() : delivery.writeLock();
        turn.lock();
        try {
            if (failure != null) return;
            if (!mapped.isEmpty()) consumer.accept(Collections.unmodifiableList(mapped));
            lock.run(() -> {
                scheduler.delivered(mapped.size());
                scheduler.advance(range, reader.api().backpressure());
                report(Optional.empty());
            });
        } catch (Throwable e) {
            savable = false;
            stop(e);
        } finally {
            turn.unlock();
        }
    }

    private void report(Optional<Waiting> waiting) {
        paging.onProgress()
                .accept(scheduler.progress(
                        Duration.ofNanos(platform.nanoTime() - started),
                        reader.api().pace(),
                        waiting,
                        log.runningSince()));
    }

    /** Keeps the first cause, and cuts requests short. Consumers are left to finish their pages. */
    private void stop(Throwable cause) {
        lock.run(() -> {
            if (failure == null) failure = cause;
            fetching.forEach(Thread::interrupt);
        });
    }

    /** Waits until no consumer is running. An interrupt must get through, since it is what wakes a consumer that is blocked. */
    private void saveBetweenPages() throws InterruptedException {
        if (!log.isKept()) return;
        delivery.writeLock().lockInterruptibly();
        try {
            save();
        } finally {
            delivery.writeLock().unlock();
        }
    }

    /** No consumer may be running. */
    private void save() {
        if (!log.isKept() || !savable) return;
        ScanState state = scheduler.state();
        savable = false;
        settings.checkpoints().beforeSave().run();
        log.save(state);
        savable = true;
    }
}
