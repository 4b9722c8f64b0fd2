package dev.tablewalk.internal.query;

import dev.tablewalk.internal.text.CursorData;
import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.model.Cursor;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.InvalidCursorException;
import dev.tablewalk.model.Page;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** One pass over a query, in order. It maps the rows, counts them toward the limit, and knows the cursor. Not thread-safe. */
public final class QueryRun<T> implements AutoCloseable {
    private final QuerySpec spec;
    private final Function<Entity, @Nullable T> mapper;
    private final RowSource source;
    private final LoopRequests requests;
    private final long limit;
    private long consumed;

    /** Null after the end. */
    private Pager.@Nullable Position position;

    /** Kept if mapping fails, so that asking again cannot step over its rows. */
    private RowSource.@Nullable Slice unmapped;

    /** Worked out once, since for a merge it covers every partition's key. */
    private @Nullable Long fingerprint;

    private QueryRun(QuerySpec spec, Function<Entity, @Nullable T> mapper, boolean becomesJob) {
        requests = new LoopRequests(spec.api(), becomesJob);
        this.spec = spec;
        this.mapper = mapper;
        limit = spec.paging().limit();
        Cursor after = spec.paging().after();
        Pager.Position start = Pager.Position.START;
        if (after != null) {
            CursorData cursor = CursorData.decode(after.encode());
            if (cursor.fingerprint() != fingerprint()) {
                throw new InvalidCursorException(
                        "The cursor belongs to another query: its table or its filter differs from this one's");
            }
            String first = cursor.partitionToken();
            start = new Pager.Position(
                    first == null ? null : new ContinuationToken(first, cursor.rowToken()), cursor.skip());
            consumed = cursor.consumed();
        }
        QuerySpec.Merge merge = spec.merge();
        source = merge == null ? new SequentialSource(spec, start) : new MergeSource(spec, merge, start);
        position = consumed < limit ? start : null;
    }

    /** A run that may go on for any number of pages. It sends nothing yet. The mapper returns null for a row that it leaves out. */
    public static <T> QueryRun<T> loop(QuerySpec spec, Function<Entity, @Nullable T> mapper) {
        return new QueryRun<T>(spec, mapper, true);
    }

    /** A run within one call that somebody is waiting for, such as {@code page(25)}. */
    public static <T> QueryRun<T> oneCall(QuerySpec spec, Function<Entity, @Nullable T> mapper) {
        return new QueryRun<T>(spec.with(spec.api().beginCall()), mapper, false);
    }

    private long fingerprint() {
        if (fingerprint == null) fingerprint = spec.fingerprint();
        return fingerprint;
    }

    /** The rows that a mapper keeps, mapped. */
    public static <T> List<T> map(List<Entity> rows, Function<Entity, @Nullable T> mapper) {
        List<T> mapped = new ArrayList<>(rows.size());
        for (Entity row : rows) {
            T value = mapper.apply(row);
            if (value != null) mapped.add(value);
        }
        return mapped;
    }

    public static long count(QuerySpec spec) {
        QueryRun<Entity> keys =
                QueryRun.<Entity>loop(spec.keysOnly().with(spec.api().beginCall()), row -> row);
        long before = keys.consumed;
        while (keys.position != null) keys.next(Long.MAX_VALUE);
        return keys.consumed - before;
    }

    public Iterator<T> rows() {
        return new FlatteningIterator<>(() -> next(Long.MAX_VALUE));
    }

    /** Closing the stream closes this run. */
    public Stream<T> stream() {
        Spliterator<T> rows = Spliterators.spliteratorUnknownSize(rows(), Spliterator.ORDERED | Spliterator.NONNULL);
        return StreamSupport.stream(rows, false).onClose(this::close);
    }

    public Iterator<Page<T>> pages() {
        return new FlatteningIterator<>(() -> {
            List<T> rows = next(Long.MAX_VALUE);
            return rows == null ? null : List.of(page(rows));
        });
    }

    /** The next rows, fewer than asked only at the end. */
    public List<T> take(int size) {
        List<T> rows = new ArrayList<>();
        while (rows.size() < size) {
            List<T> more = next(size - rows.size());
            if (more == null) break;
            rows.addAll(more);
        }
        return rows;
    }

    /** The next page's rows, perhaps none, or null after the end. */
    private @Nullable List<T> next(long atMost) {
        if (position == null) return null;
        if (unmapped == null) unmapped = requests.step(api -> source.next(api, Math.min(atMost, limit - consumed)));
        List<T> rows = map(unmapped.rows(), mapper);
        consumed += rows.size();
        position = consumed < limit ? unmapped.next() : null;
        unmapped = null;
        if (position == null) close();
        return rows;
    }

    /** These rows, with the cursor of the place that the run has reached. */
    public Page<T> page(List<T> rows) {
        if (position == null) return Page.of(rows, null);
        ContinuationToken token = position.token();
        CursorData data = new CursorData(
                fingerprint(),
                consumed,
                position.skip(),
                token == null ? null : token.first(),
                token == null ? null : token.row());
        return Page.of(rows, Cursor.parse(data.encode()));
    }

    /** Cancels what was fetched ahead. */
    @Override
    public void close() {
        source.close();
    }
}
