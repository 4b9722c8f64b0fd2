package dev.tablewalk.internal.query;

import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Waiting;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Fetches the stored rows for one run of a query. After a failure, the next call tries the same place again. */
public interface RowSource {
    /** Some rows, perhaps none, and the place after them, or null at the end. */
    record Slice(List<Entity> rows, Pager.@Nullable Position next) {}

    /** A source whose places can be put into cursors. */
    static RowSource withCursors(QuerySpec spec, Pager.Position start) {
        return open(spec, start, SequentialSource::new);
    }

    /** {@code ranges} makes the source for one range of keys. */
    static RowSource open(
            QuerySpec spec, Pager.Position start, BiFunction<QuerySpec, Pager.Position, RowSource> ranges) {
        if (spec.selection().lookup() != null) return new LookupSource(spec, start);
        QuerySpec.Merge merge = spec.merge();
        if (merge != null) return new MergeSource(spec, merge, start);
        return ListSource.serves(spec, start) ? new ListSource(spec, start, ranges) : ranges.apply(spec, start);
    }

    /** {@code wanted} is about how many more rows the reader will take, which bounds what is fetched. */
    Slice next(TableApi api, long wanted);

    /** The place after one of its rows, or null if only the service can name that. */
    default Pager.@Nullable Position after(Entity row) {
        return null;
    }

    /** Hears, on the thread of a request, that it is waiting out trouble.  */
    default void onWaiting(Waiting waiting) {}

    /** Cancels what was fetched ahead. */
    void close();
}
