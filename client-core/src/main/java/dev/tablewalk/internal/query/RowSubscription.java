package dev.tablewalk.internal.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.text.Log;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One subscriber's run of a query. Signals go out on the caller's executor, one at a time. Pages are fetched on the
 * library's threads, and only while there is demand, so the executor never waits for the service.
 */
public final class RowSubscription<T> implements Flow.Subscription {
    /** A fetch's outcome: its rows, or its failure. */
    private record Arrival<T>(
            List<T> rows, boolean last, @Nullable Throwable failure) {}

    private final Executor signals;
    private final Executor fetches;
    private final AtomicLong demand = new AtomicLong();

    /** Counts the reasons to look at the state again. Whoever raises it from zero starts the drain. */
    private final AtomicInteger work = new AtomicInteger();

    private volatile boolean cancelled;
    private volatile @Nullable Throwable misuse;
    private volatile @Nullable Arrival<T> arrival;

    /** Guarded by this object. */
    private @Nullable Thread fetcher;

    // The rest belongs to the drain.
    private Flow.@Nullable Subscriber<? super T> subscriber;
    private @Nullable QueryRun<T> run;
    private Iterator<T> rows = Collections.emptyIterator();
    private boolean started;
    private boolean fetching;
    private boolean ended;

    private RowSubscription(Flow.Subscriber<? super T> subscriber, Executor signals, Executor fetches) {
        this.subscriber = requireNonNull(subscriber);
        this.signals = signals;
        this.fetches = fetches;
    }

    public static <T> void start(
            Supplier<QueryRun<T>> runs, Flow.Subscriber<? super T> subscriber, Executor signals, Platform platform) {
        RowSubscription<T> subscription = new RowSubscription<>(subscriber, signals, platform.shared());
        try {
            subscription.run = runs.get();
        } catch (RuntimeException e) {
            subscription.misuse = e;
        }
        subscription.wake();
    }

    @Override
    public void request(long count) {
        if (count <= 0) {
            misuse = new IllegalArgumentException(
                    "A subscriber must request a positive number of rows (rule 3.9), not " + count);
        } else {
            demand.accumulateAndGet(count, (have, more) -> have + more < 0 ? Long.MAX_VALUE : have + more);
        }
        wake();
    }

    @Override
    public void cancel() {
        cancelled = true;
        wake();
    }

    private void wake() {
        if (work.getAndIncrement() > 0) return;
        try {
            signals.execute(this::drain);
        } catch (RejectedExecutionException e) {
            // The subscriber must still hear of the end, and this thread is the only one left to tell it.
            misuse = e;
            drain();
        }
    }

    private void drain() {
        for (int seen = work.get(); seen > 0; seen = work.addAndGet(-seen)) {
            try {
                step();
            } catch (Throwable e) {
                Log.LOGGER.log(System.Logger.Level.WARNING, "A subscriber threw, which cancels its subscription", e);
                release();
            }
        }
    }

    private void step() {
        Flow.Subscriber<? super T> target = subscriber;
        if (target == null) {
            release();
            return;
        }
        if (!started) {
            started = true;
            target.onSubscribe(this);
        }
        Throwable failure = takeArrival();
        while (!cancelled && misuse == null && rows.hasNext() && demand.get() > 0) {
            demand.decrementAndGet();
            target.onNext(rows.next());
        }
        if (failure == null) failure = misuse;
        if (cancelled) {
            release();
        } else if (failure != null) {
            release();
            target.onError(failure);
        } else if (!rows.hasNext() && ended) {
            release();
            target.onComplete();
        } else if (!rows.hasNext() && !fetching && demand.get() > 0) {
            QueryRun<T> open = requireNonNull(run);
            fetching = true;
            rows = Collections.emptyIterator();
            fetches.execute(() -> fetch(open));
        }
    }

    /** Returns its failure, if it has one. */
    private @Nullable Throwable takeArrival() {
        Arrival<T> latest = arrival;
        if (latest == null) return null;
        arrival = null;
        fetching = false;
        rows = latest.rows.iterator();
        ended = latest.last;
        return latest.failure;
    }

    private void fetch(QueryRun<T> open) {
        try {
            setFetcher(Thread.currentThread());
            List<T> page = cancelled ? null : open.next();
            arrival = new Arrival<>(requireNonNullElse(page, List.of()), open.ended(), null);
        } catch (Throwable e) {
            arrival = new Arrival<>(List.of(), true, e);
        } finally {
            setFetcher(null);
            // The interrupt was meant for the request, not for a subscriber that runs on this thread.
            Thread.interrupted();
        }
        wake();
    }

    private synchronized void setFetcher(@Nullable Thread thread) {
        fetcher = thread;
    }

    /** Lets go of the subscriber. The run is closed once no fetch is using it, and the end of a fetch comes here again. */
    private void release() {
        cancelled = true;
        subscriber = null;
        takeArrival();
        rows = Collections.emptyIterator();
        synchronized (this) {
            if (fetcher != null) fetcher.interrupt();
        }
        if (!fetching && run != null) run.close();
    }
}
