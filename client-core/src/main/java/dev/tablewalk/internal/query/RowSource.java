package dev.tablewalk.internal.query;

import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.model.Entity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fetches the stored rows for one run of a query. After a failure, the next call tries the same place again. */
interface RowSource {
    /** Some rows, perhaps none, and the place after them, or null at the end. */
    record Slice(List<Entity> rows, Pager.@Nullable Position next) {}

    /** {@code wanted} is all that the reader may still take: no more is returned, or fetched ahead. */
    Slice next(TableApi api, long wanted);

    /** Cancels what was fetched ahead. */
    void close();
}
