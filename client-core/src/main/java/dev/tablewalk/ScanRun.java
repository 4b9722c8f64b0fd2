package dev.tablewalk;

import dev.tablewalk.internal.split.Stretch;
import dev.tablewalk.internal.transport.Failure;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.transport.Threads;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.InvalidCheckpointException;
import dev.tablewalk.model.TableException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of a scan. Each task reads one page of one range, delivers it, and hands the range back. The calling thread
 * saves checkpoints and watches for cancellation.
 */
final class ScanRun<T> {
    private static final long POLL_MILLIS = 50;
    /** Splitting pauses while more pages have come back empty than this, plus a quarter of all. */
    private static final int FREE_MISSES = 100;

    private record Counts(long rows, long pages, int ranges, Duration elapsed) implements Scan.Progress {}

    private final Scan<T> scan;
    private final Consumer<? super List<T>> consumer;
    private final Throttle throttle;
    private final Pace pace;
    private final int pageSize;
    private final long started = System.nanoTime();
    private final ExecutorService pool;
    /** Held from a page's delivery to its range's advance, so a save sees the two together or neither. */
    private final ReadWriteLock delivery = new ReentrantReadWriteLock(true);

    private final Lock lock = new ReentrantLock();
    private final Condition idle = lock.newCondition();
    private final Set<ScanRange> unfinished = new LinkedHashSet<>();
    private final Deque<ScanRange> waiting = new ArrayDeque<>();
    private final Set<Thread> fetching = new HashSet<>();
    private int running;
    private long rows;
    private long pages;
    private long emptyPages;
    private long fingerprint;
    private volatile @Nullable Throwable failure;
    /** False once a consumer or a flush has failed, since what became of their rows is then unknown. */
    private volatile boolean savable = true;

    ScanRun(Scan<T> scan, Consumer<? super List<T>> consumer) {
        this.scan = scan;
        this.consumer = consumer;
        throttle = new Throttle(scan.parallelism);
        pace = new Pace(scan.rowsPerSecond);
        pageSize = (int) Math.min(scan.query.pageSize(), scan.rowsPerSecond);
        pool = Threads.bounded("tablewalk-scan", scan.parallelism);
    }

    long run() {
        Selection selection = scan.query.selection;
        TableApi api = scan.query.api.observedBy(throttle);
        ScanState state = load();
        rows = state.rows();
        if (state.unread().isEmpty()) return rows;
        boolean byKeys = api.sorted()
                && selection.hasRoomForBounds()
                && state.unread().stream().allMatch(piece -> piece.token() == null);
        for (ScanState.Unread piece : state.unread()) {
            waiting.add(new ScanRange(api, selection, pageSize, byKeys, new Stretch(piece.bounds()), piece.token()));
        }
        unfinished.addAll(waiting);
        // Finds an unwritable checkpoint before any work is done.
        save();
        boolean interrupted = supervise();
        pool.shutdown();
        Throwable thrown = failure;
        try {
            if (savable) save();
        } catch (RuntimeException e) {
            if (thrown == null) throw e;
            if (!e.equals(thrown)) thrown.addSuppressed(e);
        } finally {
            if (interrupted) Thread.currentThread().interrupt();
        }
        if (thrown != null) throw Threads.rethrow(thrown);
        return rows;
    }

    private ScanState load() {
        Checkpoint store = scan.checkpoint;
        if (store != null) fingerprint = scan.query.scanFingerprint(scan.purpose);
        Optional<String> saved = store == null ? Optional.empty() : store.load();
        if (saved.isEmpty()) return ScanState.atStart(fingerprint, scan.query.bounds());
        try {
            ScanState state = ScanState.decode(saved.get());
            if (state.fingerprint() == fingerprint) return state;
            throw new IllegalArgumentException(
                    "belongs to another scan: the account, table, filter, selection or target differs");
        } catch (IllegalArgumentException e) {
            throw new InvalidCheckpointException("The checkpoint " + store + " " + e.getMessage()
                    + ". It was left as it is; remove it to start afresh");
        }
    }

    /** Returns when no task is running, and says whether the thread was interrupted. */
    private boolean supervise() {
        boolean interrupted = false;
        long lastSave = System.nanoTime();
        while (true) {
            try {
                if (failure == null && scan.cancelled.getAsBoolean()) {
                    stop(new CancellationException("The scan was cancelled"));
                }
                if (awaitIdle()) return interrupted;
                if (failure == null
                        && Duration.ofNanos(System.nanoTime() - lastSave).compareTo(scan.checkpointInterval) >= 0) {
                    save();
                    lastSave = System.nanoTime();
                }
            } catch (InterruptedException e) {
                interrupted = true;
                stop(new TableException(
                        "The scan was interrupted", new TableException.Details(0, Failure.INTERRUPTED), e));
                // Also wakes a consumer that is blocked. Tasks that never started will not report back.
                int dropped = pool.shutdownNow().size();
                locked(() -> running -= dropped);
            } catch (RuntimeException | Error e) {
                stop(e);
            }
        }
    }

    private boolean awaitIdle() throws InterruptedException {
        lock.lock();
        try {
            dispatch();
            long left = TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS);
            while (running > 0 && left > 0) left = idle.awaitNanos(left);
            return running == 0;
        } finally {
            lock.unlock();
        }
    }

    private void dispatch() {
        while (failure == null && !waiting.isEmpty() && running < throttle.limit()) {
            ScanRange range = waiting.remove();
            pool.execute(() -> step(range));
            running++;
        }
    }

    private void step(ScanRange range) {
        try {
            deliver(range, fetch(range));
        } catch (Throwable e) {
            stop(e);
        } finally {
            locked(() -> {
                running--;
                dispatch();
                if (running == 0) idle.signal();
            });
        }
    }

    private List<Entity> fetch(ScanRange range) {
        locked(() -> fetching.add(Thread.currentThread()));
        try {
            if (failure != null) return List.of();
            pace.await(pageSize);
            return range.fetch();
        } finally {
            locked(() -> fetching.remove(Thread.currentThread()));
        }
    }

    private void deliver(ScanRange range, List<Entity> page) {
        if (failure != null) return;
        List<T> mapped = Reading.map(page, scan.query.mapper);
        Lock turn = scan.concurrent ? delivery.readLock() : delivery.writeLock();
        turn.lock();
        try {
            if (failure != null) return;
            if (!mapped.isEmpty()) consumer.accept(Collections.unmodifiableList(mapped));
            locked(() -> advance(range, page.isEmpty(), mapped.size()));
        } catch (Throwable e) {
            savable = false;
            stop(e);
        } finally {
            turn.unlock();
        }
    }

    private void advance(ScanRange range, boolean empty, int delivered) {
        rows += delivered;
        pages++;
        if (empty) emptyPages++;
        List<ScanRange> pieces =
                range.advance(unfinished.size() < throttle.limit() && emptyPages < FREE_MISSES + pages / 4);
        if (range.unread().isEmpty()) {
            unfinished.remove(range);
        } else {
            waiting.addFirst(range);
        }
        unfinished.addAll(pieces);
        waiting.addAll(pieces);
        scan.onProgress.accept(
                new Counts(rows, pages, unfinished.size(), Duration.ofNanos(System.nanoTime() - started)));
    }

    /** Keeps the first cause, and cuts requests short. Consumers are left to finish their pages. */
    private void stop(Throwable cause) {
        locked(() -> {
            if (failure == null) failure = cause;
            fetching.forEach(Thread::interrupt);
        });
    }

    private void save() {
        Checkpoint store = scan.checkpoint;
        if (store == null) return;
        delivery.writeLock().lock();
        try {
            if (!savable) return;
            ScanState state = new ScanState(
                    fingerprint,
                    rows,
                    unfinished.stream()
                            .flatMap(range -> range.unread().stream())
                            .toList());
            savable = false;
            scan.beforeCheckpoint.run();
            store.save(state.encode());
            savable = true;
        } finally {
            delivery.writeLock().unlock();
        }
    }

    private void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }
}
