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
        @Nullable Cursor after) {
    static final Paging DEFAULTS = new Paging(Long.MAX_VALUE, ServiceLimits.MAX_PAGE_ROWS, true, null);

    /** Of two limits, the lower holds. */
    public Paging withLimit(long rows) {
        return new Paging(Math.min(limit, rows), pageSize, readAhead, after);
    }

    public Paging withPageSize(int rows) {
        return new Paging(limit, rows, readAhead, after);
    }

    public Paging withReadAhead(boolean on) {
        return new Paging(limit, pageSize, on, after);
    }

    public Paging withCursor(Cursor cursor) {
        return new Paging(limit, pageSize, readAhead, cursor);
    }
}
