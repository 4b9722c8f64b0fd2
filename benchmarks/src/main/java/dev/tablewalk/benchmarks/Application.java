package dev.tablewalk.benchmarks;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Reads and writes another table with default retries, as a web service beside a job would. Calls start on schedule, however slow the
 * earlier ones are. One in four is a write.
 */
final class Application implements AutoCloseable {
    /** At this many calls a second it uses a tenth of the capacity, since its calls grow with that. */
    static final int USUAL_CALLS = 200;

    private static final int USERS = 100;

    /** The times are in seconds, and {@code began} counts from the application's start. */
    record Call(double began, double seconds, boolean refused, boolean failed) {}

    private final TableService service;
    private final Table table;
    private final int rowsPerCall;
    private final ExecutorService pool = Executors.newCachedThreadPool();
    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
    private final Set<Thread> refusedOnce = ConcurrentHashMap.newKeySet();
    private final long started = System.nanoTime();
    private volatile int callsPerSecond = USUAL_CALLS;

    Application(String connectionString, int capacity) {
        rowsPerCall = capacity / 10 / USUAL_CALLS;
        service = TableService.builder()
                .connectionString(connectionString)
                .listener(attempt -> {
                    if (attempt.throttled() && attempt.number() == 1) refusedOnce.add(Thread.currentThread());
                })
                .build();
        table = service.table("app");
        table.createIfMissing();
        for (int user = 0; user < USERS; user++) write("u" + user);
    }

    void start() {
        pool.execute(() -> {
            SplittableRandom random = new SplittableRandom(1);
            for (long due = System.nanoTime(); callsPerSecond > 0; ) {
                due += (long) (random.nextExponential() * 1e9 / Math.max(1, callsPerSecond));
                while (due - System.nanoTime() > 0) LockSupport.parkNanos(due - System.nanoTime());
                String user = "u" + random.nextInt(USERS);
                boolean writes = random.nextInt(4) == 0;
                pool.execute(() -> call(user, writes));
            }
            pool.shutdown();
        });
    }

    void changeTo(int calls) {
        callsPerSecond = calls;
    }

    double now() {
        return (System.nanoTime() - started) / 1e9;
    }

    private void call(String user, boolean writes) {
        double began = now();
        boolean failed = false;
        try {
            if (writes) {
                write(user);
            } else if (rowsPerCall == 1) {
                failed = table.get(user, "0").isEmpty();
            } else {
                table.query().partition(user).page(rowsPerCall);
            }
        } catch (TableException e) {
            failed = true;
        }
        calls.add(new Call(began, now() - began, refusedOnce.remove(Thread.currentThread()), failed));
    }

    private void write(String user) {
        List<Write> rows = IntStream.range(0, rowsPerCall)
                .mapToObj(i -> Write.upsert(Entity.builder(user, "" + i).build()))
                .toList();
        if (rows.size() == 1) {
            table.write(rows.get(0));
        } else {
            table.transact(rows);
        }
    }

    /** Stops calling, waits for the calls under way, and returns those that began between these times. */
    List<Call> finish(double from, double until) throws InterruptedException {
        callsPerSecond = 0;
        if (!pool.awaitTermination(5, TimeUnit.MINUTES)) {
            throw new IllegalStateException("The application's calls did not end");
        }
        return calls.stream()
                .filter(call -> call.began >= from && call.began < until)
                .toList();
    }

    @Override
    public void close() {
        callsPerSecond = 0;
        service.close();
    }
}
