package dev.tablewalk.internal.query;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.text.CursorData;
import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.model.Cursor;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.InvalidCursorException;
import dev.tablewalk.model.Page;
import dev.tablewalk.model.Waiting;
import dev.tablewalk.spi.JobSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.CancellationException;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** One pass over a query, in order. It checks and maps the rows, counts them toward the limit, and knows the cursor. Not thread-safe. */
public final class QueryRun<T> implements AutoCloseable {
    /** While every row so far was left out, each request asks for this many times as many as were seen. */
    private static final int GROWTH = 16;

    /** A row at one version. */
    private record Version(Entity row, Optional<String> etag) {
        Version(Entity row) {
            this(row, row.etag());
        }
    }

    private final QuerySpec spec;
    private final LoopRequests requests;
    private final CancelWatch watch;
    private final long started;
    private long pages;
    private final long limit;
    private final Function<Entity, @Nullable T> mapper;
    private RowSource source;
    private long consumed;

    /** The rows that this run has mapped, and how many of those were kept. */
    private long seen;

    private long kept;

    /** Null after the end. */
    private Pager.@Nullable Position position;

    /** Kept if mapping fails, so that asking again cannot step over its rows. */
    private RowSource.@Nullable Slice unmapped;

    /** Worked out once, since for a merge it covers every partition's key. */
    private @Nullable Long fingerprint;

    private QueryRun(
            QuerySpec spec,
            Function<Entity, @Nullable T> mapper,
            boolean becomesJob,
            BiFunction<QuerySpec, Pager.Position, RowSource> sources) {

        this.spec = spec;
        this.mapper = spec.selection().<T>checking(mapper);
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
        source = sources.apply(spec, start);
        watch = new CancelWatch(spec.api().platform(), spec.job());
        started = spec.api().platform().nanoTime();
        // A probe is a call within its scan, and keeps that scan's pace.
        boolean inherits = !becomesJob && spec.api().isInJob() && spec.job().equals(JobSettings.DEFAULTS);
        requests = new LoopRequests(inherits ? spec.api() : spec.pacedApi(), becomesJob, waiting -> {
            source.onWaiting(waiting);
            report(Optional.of(waiting));
        });
        position = consumed < limit ? start : null;
    }

    /** A run that may go on for any number of pages. It sends nothing yet. The mapper returns null for a row that it leaves out. */
    public static <T> QueryRun<T> loop(
            QuerySpec spec,
            Function<Entity, @Nullable T> mapper,
            BiFunction<QuerySpec, Pager.Position, RowSource> sources) {
        return new QueryRun<T>(spec, mapper, true, sources);
    }

    /** A run within one call that somebody is waiting for, such as {@code page(25)}. */
    public static <T> QueryRun<T> oneCall(QuerySpec spec, Function<Entity, @Nullable T> mapper) {
        return new QueryRun<T>(spec.with(spec.api().beginCall()), mapper, false, RowSource::withCursors);
    }

    private long fingerprint() {
        if (fingerprint == null) fingerprint = spec.fingerprint();
        return fingerprint;
    }

    /** Reads to the end, and returns how many rows that gave. */
    public long count() {
        while (position != null) next();
        return kept;
    }

    public Iterator<T> rows() {
        Iterator<T> rows = new FlatteningIterator<>(this::next);
        if (spec.job().cancellation() == null) return rows;
        // A slow reader may take long over one page, so the condition is asked before each row.
        return new FlatteningIterator<>(() -> {
            if (position != null || rows.hasNext()) watch.throwIfCancelled();
            return rows.hasNext() ? List.of(rows.next()) : null;
        });
    }

    /** Closing the stream closes this run. */
    public Stream<T> stream() {
        Spliterator<T> rows = Spliterators.spliteratorUnknownSize(rows(), Spliterator.ORDERED | Spliterator.NONNULL);
        return StreamSupport.stream(rows, false).onClose(this::close);
    }

    public Iterator<Page<T>> pages() {
        return new FlatteningIterator<>(() -> {
            List<T> rows = next();
            return rows == null ? null : List.of(withCursor(rows));
        });
    }

    public Optional<T> first() {
        List<T> rows = List.of();
        while (rows.isEmpty() && position != null) rows = advance(1);
        return rows.stream().findFirst();
    }

    /** The next rows, fewer than asked only at the end, and the cursor just after the last of them. */
    public Page<T> page(int size) {
        List<T> rows = new ArrayList<>();
        Map<Version, Optional<T>> early = new HashMap<>();
        while (rows.size() < size && position != null) rows.addAll(advanceExactly(size - rows.size(), early));
        return withCursor(rows);
    }

    /**
     * A reply may hold more rows than are wanted, and its token then lies too far. Counting rows from the last token would
     * go wrong once others write, so the reply is asked for again, up to the last row wanted.
     *
     * @param early what became of the rows that will be read again. Each is mapped once, since a mapper may report or count it
     */
    private List<T> advanceExactly(int atMost, Map<Version, Optional<T>> early) {
        long wanted = Math.min(atMost, limit - consumed);
        while (true) {
            RowSource.Slice slice = fetch(rowsToAsk(wanted));
            List<Optional<T>> results = new ArrayList<>();
            Mapped<T> mapped = Mapped.<T>of(slice.rows(), wanted, row -> {
                boolean known = !early.isEmpty() && early.containsKey(new Version(row));
                Optional<T> result =
                        known ? requireNonNull(early.remove(new Version(row))) : Optional.ofNullable(mapper.apply(row));
                results.add(result);
                return result.orElse(null);
            });
            if (mapped.used == slice.rows().size() || wanted == limit - consumed) return accept(mapped, slice.next());
            Pager.Position after = source.after(slice.rows().get(mapped.used - 1));
            if (after != null) return accept(mapped, after);
            for (int i = 0; i < mapped.used; i++) {
                early.put(new Version(slice.rows().get(i)), results.get(i));
            }
            source.close();
            source = RowSource.withCursors(spec, requireNonNull(position));
            unmapped = null;
            fetch(mapped.used);
        }
    }

    /** The next page's rows, perhaps none, or null after the end. */
    public @Nullable List<T> next() {
        return position == null ? null : advance(Long.MAX_VALUE);
    }

    public boolean ended() {
        return position == null;
    }

    /** Rows beyond those wanted are dropped, so the run cannot go on after it has given that many. */
    private List<T> advance(long atMost) {
        long wanted = Math.min(atMost, limit - consumed);
        RowSource.Slice slice = fetch(rowsToAsk(wanted));
        return accept(Mapped.<T>of(slice.rows(), wanted, mapper), slice.next());
    }

    /** More than are wanted where rows are being left out, or a few rows could take a request each. */
    private long rowsToAsk(long wanted) {
        if (seen == kept) return wanted;
        double likely = wanted * (kept == 0 ? (double) seen * GROWTH : (double) seen / kept);
        return Math.max(wanted, (long) Math.min(spec.paging().pageSize(), likely));
    }

    private RowSource.Slice fetch(long rows) {
        try {
            if (unmapped == null) unmapped = watch.during(() -> requests.step(api -> source.next(api, rows)));
            return unmapped;
        } catch (CancellationException e) {
            close();
            throw e;
        }
    }

    /** Requests that wait out trouble call this from threads of their own. */
    private synchronized void report(Optional<Waiting> waiting) {
        if (waiting.isEmpty()) pages++;
        Duration elapsed = Duration.ofNanos(spec.api().platform().nanoTime() - started);
        spec.paging()
                .onProgress()
                .accept(new ReadProgress(
                        consumed,
                        pages,
                        position == null ? 0 : 1,
                        elapsed,
                        spec.api().pace(),
                        waiting,
                        Optional.empty()));
    }

    private List<T> accept(Mapped<T> mapped, Pager.@Nullable Position next) {
        seen += mapped.used;
        kept += mapped.rows.size();
        consumed += mapped.rows.size();
        position = consumed < limit ? next : null;
        unmapped = null;
        if (position == null) close();
        report(Optional.empty());
        return mapped.rows;
    }

    /** What the first {@code used} of some stored rows became. */
    private record Mapped<T>(List<T> rows, int used) {
        static <T> Mapped<T> of(List<Entity> stored, long wanted, Function<Entity, @Nullable T> mapper) {
            List<T> rows = new ArrayList<>((int) Math.min(stored.size(), wanted));
            int used = 0;
            while (used < stored.size() && rows.size() < wanted) {
                T value = mapper.apply(stored.get(used++));
                if (value != null) rows.add(value);
            }
            return new Mapped<>(rows, used);
        }
    }

    /** The rows that a mapper keeps, mapped. */
    public static <T> List<T> map(List<Entity> rows, Function<Entity, @Nullable T> mapper) {
        return Mapped.<T>of(rows, Long.MAX_VALUE, mapper).rows;
    }

    /** These rows, with the cursor of the place that the run has reached. */
    private Page<T> withCursor(List<T> rows) {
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
