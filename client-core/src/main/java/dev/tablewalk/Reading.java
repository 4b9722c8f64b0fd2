package dev.tablewalk;

import dev.tablewalk.internal.text.CursorData;
import dev.tablewalk.internal.transport.Token;
import dev.tablewalk.model.Cursor;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One pass over a query: maps the rows, counts them toward the limit, and knows the cursor. */
final class Reading<T> {
    private final RowSource source;
    private final RowMapper<T> mapper;
    private final long limit;
    private final LongSupplier fingerprint;
    private long consumed;
    private RowSource.@Nullable Position position;
    /** Kept if mapping fails, so that asking again cannot step over its rows. */
    private RowSource.@Nullable Slice unmapped;

    Reading(
            RowSource source,
            RowMapper<T> mapper,
            long limit,
            long consumed,
            RowSource.Position start,
            LongSupplier fingerprint) {
        this.source = source;
        this.mapper = mapper;
        this.limit = limit;
        this.consumed = consumed;
        this.position = consumed < limit ? start : null;
        this.fingerprint = fingerprint;
    }

    static <T> List<T> map(List<Entity> rows, RowMapper<T> mapper) {
        List<T> mapped = new ArrayList<>(rows.size());
        for (Entity row : rows) {
            T value = mapper.map(row);
            if (value != null) mapped.add(value);
        }
        return mapped;
    }

    @Nullable
    List<T> next() {
        return next(Long.MAX_VALUE);
    }

    /** The next page's rows, perhaps none, or null after the end. */
    @Nullable
    List<T> next(long atMost) {
        if (position == null) return null;
        if (unmapped == null) unmapped = source.next(Math.min(atMost, limit - consumed));
        List<T> rows = map(unmapped.rows(), mapper);
        consumed += rows.size();
        position = consumed < limit ? unmapped.next() : null;
        unmapped = null;
        if (position == null) close();
        return rows;
    }

    /** These rows, with the cursor of the place that the reading has reached. */
    Page<T> page(List<T> rows) {
        if (position == null) return Page.of(rows, null);
        Token token = position.token();
        CursorData data = new CursorData(
                fingerprint.getAsLong(),
                consumed,
                position.skip(),
                token == null ? null : token.first(),
                token == null ? null : token.row());
        return Page.of(rows, Cursor.parse(data.encode()));
    }

    void close() {
        source.close();
    }
}
