package dev.tablewalk.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.concurrent.ActionLock;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.pace.Backpressure;
import dev.tablewalk.internal.query.Pager;
import dev.tablewalk.internal.query.Paging;
import dev.tablewalk.internal.query.QuerySpec;
import dev.tablewalk.internal.query.RowSource;
import dev.tablewalk.internal.split.PiecePlanner;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.model.Waiting;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one ordered parallel loop. No thread drives it: the reader starts tasks when it asks for a page, and each
 * task starts more when it ends. So once the reader has left and the window is full, nothing runs.
 */
public final class ParallelSource implements RowSource {
    /** Once the reader has waited this long, its page passes the requests that are read ahead. They all queue up again after a cut of the rate. */
    private static final long READERS_PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(600);

    private final Platform platform;
    private final KeyOrderScheduler scheduler;
    private final ExecutorService pool;
    private final int pageSize;
    private final ActionLock lock = new ActionLock();
    private final Condition arrived = lock.newCondition();
    private final Set<Thread> fetching = new HashSet<>();

    /** Those of them that were told to stop, whose failures mean nothing. */
    private final Set<Thread> recalled = new HashSet<>();

    private @Nullable RangeReader reader;
    private int rowsToAsk;
    private long askedAt;
    private boolean closed;

    /** What the request that the reader is waiting for ended with. */
    private @Nullable Throwable failure;

    /** A failure of the scheduling itself, after which its ranges may no longer hold every row. It never passes. */
    private @Nullable Throwable broken;

    private ParallelSource(QuerySpec spec, Pager.Position start) {
        Paging paging = spec.paging();
        pageSize = paging.pageSize();
        platform = spec.api().platform();
        scheduler =
                new KeyOrderScheduler(spec.selection(), start, paging.job().parallelism(), paging.maxBufferedBytes());
        pool = platform.pool("tablewalk-loop", paging.job().parallelism());
    }

    /** A source for rows that need no cursor: a parallel one where the query asks for that and allows it. */
    public static RowSource open(QuerySpec spec, Pager.Position start) {
        boolean splits = ScanRange.Mode.of(spec.selection(), spec.api().sorted()) == ScanRange.Mode.SPLIT;
        return spec.job().parallelism() > 1 && splits
                ? RowSource.open(spec, start, ParallelSource::new)
                : RowSource.withCursors(spec, start);
    }

    @Override
    public Slice next(TableApi api, long wanted) {
        lock.lock();
        try {

            if (reader == null) reader = new RangeReader(api);
            rowsToAsk = (int) Math.min(pageSize, wanted);
            failure = null;
            askedAt = platform.nanoTime();
            scheduler.demand(wanted);
            return awaitPage();
        } catch (InterruptedException e) {
            throw Tasks.interrupted(e);
        } finally {
            lock.unlock();
        }
    }

    private Slice awaitPage() throws InterruptedException {
        while (true) {
            if (broken != null) throw Tasks.rethrow(broken);
            KeyOrderScheduler.Page page = scheduler.poll();
            if (page != null || scheduler.isFinished()) {
                dispatch();
                return new Slice(
                        page == null ? List.of() : page.rows(), scheduler.isFinished() ? null : Pager.Position.START);
            }
            if (failure != null) throw Tasks.rethrow(failure);
            if (closed) throw new CancellationException("The stream of rows was closed");
            dispatch();
            arrived.await();
        }
    }

    private void dispatch() {
        Backpressure pace = pace();
        while (!closed && broken == null) {
            RangeScheduler.Task task = scheduler.take(pace);
            if (task == null) return;
            RangeReader requests = requireNonNull(reader);
            int top = rowsToAsk;
            pool.execute(() -> run(task, requests, top));
        }
    }

    /** The reader may have left for good, so pages that are read ahead do not wait out an outage for it. */
    @Override
    public void onWaiting(Waiting waiting) {
        lock.run(() -> {
            if (scheduler.readerWaits()) return;
            scheduler.halt(false);
            recalled.addAll(fetching);
            fetching.forEach(Thread::interrupt);
        });
    }

    private Backpressure pace() {
        return requireNonNull(reader).api().backpressure();
    }

    private void run(RangeScheduler.Task task, RangeReader requests, int top) {
        ScanRange range = task.range();
        lock.run(() -> fetching.add(Thread.currentThread()));
        try {
            if (task.cuts() > 0) {
                PiecePlanner.Probe probe = requests.probe(range);
                then(() -> scheduler.divide(task, probe, pace()));
            } else {
                RangeReader.Rows page = requests.read(range, top, () -> keepsReaderWaiting(range));
                then(() -> scheduler.advance(range, page.rows(), page.weight(), pace()));
            }
        } catch (Throwable e) {
            then(() -> fail(range, e));
        }
    }

    private boolean keepsReaderWaiting(ScanRange range) {
        lock.lock();
        try {
            return scheduler.isAwaited(range) && platform.nanoTime() - askedAt > READERS_PATIENCE_NANOS;
        } finally {
            lock.unlock();
        }
    }

    /** The failure of a page that was read ahead is dropped. The page is asked for again when the reader gets there. */
    private void fail(ScanRange range, Throwable cause) {
        boolean awaited = scheduler.isAwaited(range) && !recalled.contains(Thread.currentThread());
        if (awaited) failure = cause;
        scheduler.halt(awaited);
        scheduler.putBack(range);
    }

    /** Ends a task with this step, and starts those that it makes room for. */
    private void then(Runnable step) {
        lock.run(() -> {
            arrived.signalAll();
            try {
                step.run();
                fetching.remove(Thread.currentThread());
                recalled.remove(Thread.currentThread());
                dispatch();
            } catch (Throwable e) {
                broken = e;
            }
        });
    }

    @Override
    public void close() {
        lock.run(() -> {
            closed = true;
            pool.shutdownNow();
            arrived.signalAll();
        });
    }
}
