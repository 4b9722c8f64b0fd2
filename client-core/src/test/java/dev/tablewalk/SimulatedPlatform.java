package dev.tablewalk;

import dev.tablewalk.internal.concurrent.Platform;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;

/**
 * Real threads on a simulated clock. Whenever all of them wait, the clock jumps to the next sleeper or scheduled task. So
 * work takes no simulated time, and waiting takes no real time.
 */
public final class SimulatedPlatform extends Platform implements AutoCloseable {
    private record Timer(long due, long sequence, Runnable action) {}

    private final PriorityQueue<Timer> timers =
            new PriorityQueue<>(Comparator.comparingLong(Timer::due).thenComparingLong(Timer::sequence));
    private final WatchedThreads threads = new WatchedThreads();
    private final List<Pool> pools = new CopyOnWriteArrayList<>();
    private final Pool shared = new Pool("simulated", 0, Integer.MAX_VALUE, new SynchronousQueue<>());

    /** Requests in flight and sleepers being woken, which look idle for a moment and are not. */
    private final AtomicInteger busy = new AtomicInteger();

    private final AtomicLong events = new AtomicLong();
    private volatile long now;
    private volatile boolean closed;

    public SimulatedPlatform() {
        threads.addCurrent();
        threads("simulated-clock").newThread(this::drive).start();
    }

    /** Puts a client on this platform, with this much simulated latency before each request. */
    public TableService.Builder attach(TableService.Builder client, Duration latency) {
        OkHttpClient http = new OkHttpClient.Builder()
                .connectionPool(new ConnectionPool(256, 1, TimeUnit.MINUTES))
                .addInterceptor(chain -> {
                    try {
                        sleep(latency.toNanos());
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                        throw new InterruptedIOException();
                    }
                    busy.incrementAndGet();
                    try {
                        return chain.proceed(chain.request());
                    } finally {
                        events.incrementAndGet();
                        busy.decrementAndGet();
                    }
                })
                .build();
        return client.platform(this).httpClient(http);
    }

    /** For the embedded service, so that its capacity and outages follow this clock. */
    public InstantSource clock() {
        return () -> Instant.EPOCH.plusNanos(now);
    }

    public Duration elapsed() {
        return Duration.ofNanos(now);
    }

    /** Returns once every other thread has done all that it can without time passing. */
    public void settle() {
        pause(Duration.ofNanos(1));
    }

    @Override
    public long nanoTime() {
        return now;
    }

    @Override
    public void sleep(long nanos) throws InterruptedException {
        if (nanos <= 0) return;
        threads.addCurrent();
        CountDownLatch due = new CountDownLatch(1);
        Timer timer = add(nanos, () -> {
            busy.incrementAndGet();
            due.countDown();
        });
        try {
            due.await();
        } finally {
            events.incrementAndGet();
            synchronized (timers) {
                if (due.getCount() == 0) {
                    busy.decrementAndGet();
                } else {
                    timers.remove(timer);
                }
            }
        }
    }

    @Override
    public void schedule(long delayNanos, Runnable task) {
        add(delayNanos, () -> shared.execute(task));
    }

    @Override
    public Executor shared() {
        return shared;
    }

    @Override
    public ExecutorService pool(String name, int size) {
        return new Pool(name, size, size, new LinkedBlockingQueue<>());
    }

    @Override
    public void close() {
        closed = true;
        pools.forEach(Pool::shutdownNow);
    }

    private Timer add(long delay, Runnable action) {
        synchronized (timers) {
            Timer timer = new Timer(now + delay, events.incrementAndGet(), action);
            timers.add(timer);
            return timer;
        }
    }

    private void drive() {
        while (!closed) {
            long before = events.get();
            if (!hasTimers() || !isIdle()) {
                LockSupport.parkNanos(100_000);
                continue;
            }
            synchronized (timers) {
                if (timers.isEmpty() || events.get() != before || closed) continue;
                now = timers.element().due;
                while (!timers.isEmpty() && timers.element().due == now) {
                    timers.remove().action.run();
                }
            }
        }
    }

    private boolean hasTimers() {
        synchronized (timers) {
            return !timers.isEmpty();
        }
    }

    private boolean isIdle() {
        return nothingIsStarting() && threads.areAsleep() && nothingIsStarting();
    }

    private boolean nothingIsStarting() {
        return busy.get() == 0 && pools.stream().noneMatch(Pool::isStartingATask);
    }

    private final class Pool extends ThreadPoolExecutor {
        private final AtomicInteger queued = new AtomicInteger();
        private final AtomicInteger running = new AtomicInteger();

        Pool(String name, int core, int most, BlockingQueue<Runnable> queue) {
            super(core, most, 1, TimeUnit.MINUTES, queue, threads(name));
            pools.add(this);
        }

        @Override
        public void execute(Runnable task) {
            queued.incrementAndGet();
            super.execute(task);
        }

        @Override
        protected void beforeExecute(Thread thread, Runnable task) {
            threads.addCurrent();
            running.incrementAndGet();
            queued.decrementAndGet();
        }

        @Override
        protected void afterExecute(Runnable task, Throwable thrown) {
            events.incrementAndGet();
            running.decrementAndGet();
        }

        boolean isStartingATask() {
            return !isShutdown() && queued.get() > 0 && running.get() < getMaximumPoolSize();
        }
    }
}
