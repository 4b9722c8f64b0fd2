package dev.tablewalk.benchmarks;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.ThrottledException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/** Reads single rows of a table from several threads, as a web service beside a job would, and counts the refusals. */
final class PointReads implements AutoCloseable {
    private static final int THREADS = 8;

    final AtomicLong reads = new AtomicLong();
    final AtomicLong refused = new AtomicLong();
    private final ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    private volatile boolean closed;

    PointReads(String connectionString, List<EntityKey> keys) {
        Table table = TableService.builder()
                .connectionString(connectionString)
                .retryPolicy(RetryPolicy.none())
                .build()
                .table("rows");
        for (int i = 0; i < THREADS; i++) {
            Random random = new Random(i);
            pool.execute(() -> {
                while (!closed) {
                    EntityKey key = keys.get(random.nextInt(keys.size()));
                    try {
                        table.get(key.partitionKey(), key.rowKey());
                    } catch (ThrottledException e) {
                        refused.incrementAndGet();
                    }
                    reads.incrementAndGet();
                }
            });
        }
    }

    @Override
    public void close() {
        closed = true;
        pool.shutdown();
    }
}
