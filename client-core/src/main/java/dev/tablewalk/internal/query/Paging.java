package dev.tablewalk.internal.query;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.model.Cursor;
import dev.tablewalk.spi.JobSettings;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a query's rows are fetched and where they start and end. Immutable.
 *
 * @param limit {@code Long.MAX_VALUE} for none
 */
public record Paging(
        long limit,
        int askedPageSize,
        boolean readAhead,
        @Nullable Cursor after,
        JobSettings job,
        Consumer<ReadProgress> onProgress) {
    static final Paging DEFAULTS =
            new Paging(Long.MAX_VALUE, ServiceLimits.MAX_PAGE_ROWS, true, null, JobSettings.DEFAULTS, progress -> {});

    /** No page takes more than a second of a capped rate. */
    public int pageSize() {
        return (int) Math.min(askedPageSize, job.maxRowsPerSecond());
    }

    public long maxBufferedBytes() {
        return job.maxBufferedBytesOr(PageSizer.DEFAULT_BUDGET);
    }

    /** Of two limits, the lower holds. */
    public Paging withLimit(long rows) {
        return new Paging(Math.min(limit, rows), askedPageSize, readAhead, after, job, onProgress);
    }

    public Paging withPageSize(int rows) {
        return new Paging(limit, rows, readAhead, after, job, onProgress);
    }

    public Paging withReadAhead(boolean on) {
        return new Paging(limit, askedPageSize, on, after, job, onProgress);
    }

    public Paging withCursor(Cursor cursor) {
        return new Paging(limit, askedPageSize, readAhead, cursor, job, onProgress);
    }

    public Paging withJob(UnaryOperator<JobSettings> change) {
        return new Paging(limit, askedPageSize, readAhead, after, change.apply(job), onProgress);
    }

    public Paging withProgress(Consumer<ReadProgress> listener) {
        return new Paging(limit, askedPageSize, readAhead, after, job, listener);
    }
}
