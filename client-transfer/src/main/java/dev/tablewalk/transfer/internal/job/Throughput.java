package dev.tablewalk.transfer.internal.job;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Query;
import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import dev.tablewalk.internal.concurrent.RateLimiter;
import dev.tablewalk.internal.limits.ServiceLimits;

/** How hard a job works the service. Immutable. */
public record Throughput(int parallelism, long rowsPerSecond, int pageSize) {
    public static final Throughput DEFAULTS = new Throughput(32, RateLimiter.UNLIMITED, ServiceLimits.MAX_PAGE_ROWS);

    private static final long BUFFER_BYTES = 16L * 1024 * 1024;

    public Throughput withParallelism(int requests) {
        return new Throughput(requests, rowsPerSecond, pageSize);
    }

    public Throughput withRowsPerSecond(long rows) {
        return new Throughput(parallelism, rows, pageSize);
    }

    public Throughput withPageSize(int rows) {
        return new Throughput(parallelism, rowsPerSecond, rows);
    }

    public <T> Scan<T> scan(Query<T> query) {
        return query.pageSize(pageSize).scan().parallelism(parallelism).maxRowsPerSecond(rowsPerSecond);
    }

    BulkWriter.Builder writer(Table table) {
        // Under a rate cap the buffer holds a few seconds' worth, since a cancelled job waits for it to drain.
        long bytes = Math.min(BUFFER_BYTES, 2000 * Math.min(rowsPerSecond, BUFFER_BYTES));
        return table.bulk()
                .parallelism(parallelism)
                .maxRowsPerSecond(rowsPerSecond)
                .maxBufferedBytes(bytes);
    }
}
