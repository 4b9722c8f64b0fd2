package dev.tablewalk.internal.query;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.model.Cursor;
import org.jspecify.annotations.Nullable;

/**
 * How a query's rows are fetched and where they start and end. Immutable.
 *
 * @param limit {@code Long.MAX_VALUE} for none
 */
public record Paging(
        long limit,
        int pageSize,
        boolean readAhead,
        @Nullable Cursor after,
        long maxBufferedBytes,
        int parallelism) {
    static final Paging DEFAULTS =
            new Paging(Long.MAX_VALUE, ServiceLimits.MAX_PAGE_ROWS, true, null, PageSizer.DEFAULT_BUDGET, 1);

    /** Of two limits, the lower holds. */
    public Paging withLimit(long rows) {
        return new Paging(Math.min(limit, rows), pageSize, readAhead, after, maxBufferedBytes, parallelism);
    }

    public Paging withPageSize(int rows) {
        return new Paging(limit, rows, readAhead, after, maxBufferedBytes, parallelism);
    }

    public Paging withReadAhead(boolean on) {
        return new Paging(limit, pageSize, on, after, maxBufferedBytes, parallelism);
    }

    public Paging withMaxBufferedBytes(long bytes) {
        return new Paging(limit, pageSize, readAhead, after, bytes, parallelism);
    }

    public Paging withParallelism(int requests) {
        return new Paging(limit, pageSize, readAhead, after, maxBufferedBytes, requests);
    }

    public Paging withCursor(Cursor cursor) {
        return new Paging(limit, pageSize, readAhead, cursor, maxBufferedBytes, parallelism);
    }
}
