package dev.tablewalk;

import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tablewalk.model.Entity;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Calls another table at a steady rate with default retries, as a web service beside a job would. Each call reads this many rows. */
final class Application implements AutoCloseable {
    private record Call(double began, double seconds, boolean failed) {}

    private final SimulatedPlatform time;
    private final Query<Entity> rows;
    private final int rowsPerCall;
    private final SplittableRandom random = new SplittableRandom(1);
    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
    private final Queue<Double> refusals = new ConcurrentLinkedQueue<>();
    private final AtomicInteger open = new AtomicInteger();
    private volatile double rowsPerSecond;
    private volatile boolean closed;

    Application(EmbeddedTableService server, SimulatedPlatform time, int rowsPerSecond, int rowsPerCall) {
        this.time = time;
        this.rowsPerCall = rowsPerCall;
        this.rowsPerSecond = rowsPerSecond;
        for (int i = 0; i < 100 * rowsPerCall; i++) server.put("app", "u" + i % 100, "r" + i, Map.of());
        rows = Fixtures.connect(server, time, Duration.ofMillis(20))
                .listener(attempt -> {
                    if (attempt.throttled() && attempt.number() == 1) refusals.add(now());
                })
                .build()
                .table("app")
                .query();
        time.schedule(0, this::call);
    }

    void changeTo(int rows) {
        rowsPerSecond = rows;
    }

    private double now() {
        return time.nanoTime() / 1e9;
    }

    private void call() {
        if (closed) return;
        open.incrementAndGet();
        String user = "u" + random.nextInt(100);
        time.schedule((long) (random.nextDouble(0.5, 1.5) * rowsPerCall / rowsPerSecond * 1e9), this::call);
        double began = now();
        Throwable failure = catchThrowable(() -> rows.partition(user).page(rowsPerCall));
        calls.add(new Call(began, now() - began, failure != null));
        open.decrementAndGet();
    }

    /** The share of first attempts that were refused between these seconds. */
    double refused(double from, double until) {
        return (double) refusals.stream().filter(at -> at >= from && at < until).count()
                / calls.stream()
                        .filter(call -> call.began >= from && call.began < until)
                        .count();
    }

    double refused() {
        return refused(0, Double.MAX_VALUE);
    }

    long failed() {
        return calls.stream().filter(Call::failed).count();
    }

    double p99Seconds() {
        return calls.stream().mapToDouble(Call::seconds).sorted().toArray()[calls.size() * 99 / 100];
    }

    @Override
    public void close() {
        closed = true;
        while (open.get() > 0) time.pause(Duration.ofMillis(100));
    }
}
