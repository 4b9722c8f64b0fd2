package dev.tablewalk;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.split.Bounds;
import dev.tablewalk.internal.text.CursorData;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.transport.Token;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.Cursor;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.InvalidCursorException;
import dev.tablewalk.model.Page;
import dev.tablewalk.model.TableException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Rows to read, of any number. Immutable and thread-safe: each narrowing method returns a new query. Nothing is sent
 * until it is read, and each iterator starts afresh and holds a page or two, never a connection.
 *
 * <p>Azure Storage returns rows by PartitionKey, then RowKey. Cosmos DB has no order, so there {@link #first()} and
 * {@link #limit} give arbitrary rows. Pages are separate reads, not a snapshot. Iterators throw {@link TableException};
 * calling {@code hasNext} again then retries the same page.
 *
 * @param <T> the type of the rows
 */
public final class Query<T> implements Iterable<T> {
    /** How the service finds the rows, from cheapest to dearest. */
    public enum Plan {
        /** Both keys are fixed. */
        POINT,
        /** The partition is fixed and the row keys are bounded. */
        RANGE,
        /** The partition is fixed, and all of it is read. */
        PARTITION_SCAN,
        /** Every partition is read, or every one within the partition bounds. */
        TABLE_SCAN
    }

    /** Partitions to merge by RowKey. */
    private record Merge(List<String> partitions, int concurrency) {}

    /** How the rows are read. */
    private record Paging(
            long limit,
            int pageSize,
            boolean readAhead,
            @Nullable Cursor after) {}

    private static final RowMapper<Entity> RAW = row -> row;

    final TableApi api;
    final Selection selection;
    final RowMapper<T> mapper;
    private final @Nullable Merge merge;
    private final Paging paging;

    private Query(TableApi api, Selection selection, RowMapper<T> mapper, @Nullable Merge merge, Paging paging) {
        this.api = api;
        this.selection = selection;
        this.mapper = mapper;
        this.merge = merge;
        this.paging = paging;
    }

    static Query<Entity> of(TableApi api, String table) {
        return new Query<>(
                api, Selection.of(table), RAW, null, new Paging(Long.MAX_VALUE, TableApi.MAX_PAGE, true, null));
    }

    Query<T> with(Selection changed) {
        return new Query<>(api, changed, mapper, merge, paging);
    }

    private Query<T> with(Paging changed) {
        return new Query<>(api, selection, mapper, merge, changed);
    }

    /** Only this partition, given by its stored key. */
    public Query<T> partition(String partitionKey) {
        return partitions(KeyRange.equalTo(Keys.requireLegal(partitionKey)));
    }

    /** Only the partitions in this range. */
    public Query<T> partitions(KeyRange range) {
        return with(selection.partitions(range));
    }

    /** Only the row keys in this range. */
    public Query<T> rowKeys(KeyRange range) {
        return with(selection.rows(range));
    }

    /** Like {@link #mergePartitions(Collection, int)}, with 8 requests at a time. */
    public Query<T> mergePartitions(Collection<String> partitionKeys) {
        return mergePartitions(partitionKeys, 8);
    }

    /**
     * Only these partitions, read concurrently and merged lazily by RowKey, then PartitionKey. With a limit, this
     * answers "the newest 50 of them all" in one request for each partition.
     *
     * @throws UnsupportedOperationException on an unsorted endpoint
     */
    public Query<T> mergePartitions(Collection<String> partitionKeys, int concurrency) {
        if (!api.sorted()) {
            throw new UnsupportedOperationException(
                    "Merging by RowKey needs sorted results, and this endpoint has none;"
                            + " read each partition whole and sort the rows yourself");
        }
        List<String> keys = partitionKeys.stream()
                .map(Keys::requireLegal)
                .distinct()
                .sorted()
                .filter(key -> merge == null || merge.partitions.contains(key))
                .toList();
        return new Query<>(
                api,
                selection,
                mapper,
                new Merge(keys, Arguments.inRange("concurrency", concurrency, 1, 1024)),
                paging);
    }

    /** Only the rows that also meet this condition. Only the keys are indexed; see {@link #plan()}. */
    public Query<T> where(Filter filter) {
        return with(selection.where(mapper.filter(filter)));
    }

    /** Only these properties, besides the keys, timestamp and ETag. It replaces an earlier selection. Rows become partial. */
    public Query<T> select(String... properties) {
        return with(selection.columns(Selection.select(mapper.select(List.of(properties)))));
    }

    /** At most this many rows in all, over all pages and cursors. Of two limits the lower holds. */
    public Query<T> limit(long rows) {
        long limit = Math.min(paging.limit, Arguments.inRange("limit", rows, 0, Long.MAX_VALUE));
        return with(new Paging(limit, paging.pageSize, paging.readAhead, paging.after));
    }

    /** At most this many rows in each reply, up to 1,000, which is the default. It does not change the results. */
    public Query<T> pageSize(int rows) {
        return with(new Paging(
                paging.limit,
                Arguments.inRange("pageSize", rows, 1, TableApi.MAX_PAGE),
                paging.readAhead,
                paging.after));
    }

    /** Whether a reader that has gone past its first page fetches the next one in the background. On by default. */
    public Query<T> readAhead(boolean on) {
        return with(new Paging(paging.limit, paging.pageSize, on, paging.after));
    }

    /** Goes on from a page's cursor. Reading throws {@link InvalidCursorException} if the table or the filter differs. */
    public Query<T> after(Cursor cursor) {
        return with(new Paging(paging.limit, paging.pageSize, paging.readAhead, requireNonNull(cursor)));
    }

    /** The same rows, each passed through a function, a page at a time. The function must not return null. */
    public <R> Query<R> map(Function<? super T, ? extends R> function) {
        RowMapper<T> inner = mapper;
        return as(new RowMapper<>() {
            @Override
            public @Nullable R map(Entity row) {
                T value = inner.map(row);
                return value == null
                        ? null
                        : requireNonNull(function.apply(value), "The function given to map returned null");
            }

            @Override
            public Filter filter(Filter filter) {
                return inner.filter(filter);
            }

            @Override
            public List<String> select(List<String> properties) {
                return inner.select(properties);
            }
        });
    }

    /** The same stored rows through another mapper, in place of any earlier mapping. */
    public <R> Query<R> as(RowMapper<R> rowMapper) {
        return new Query<>(api, selection, requireNonNull(rowMapper), merge, paging);
    }

    /** How the service will find the rows; for merged partitions, those of each. Raw filters are not looked into. Sends nothing. */
    public Plan plan() {
        return (merge == null ? selection : selection.inOnePartition()).plan();
    }

    @Override
    public Iterator<T> iterator() {
        return new Flattening<>(read()::next);
    }

    /** The rows as a lazy, sequential stream. Closing it is optional, and cancels a page fetched ahead. */
    public Stream<T> stream() {
        Reading<T> reading = read();
        Spliterator<T> rows = Spliterators.spliteratorUnknownSize(
                new Flattening<T>(reading::next), Spliterator.ORDERED | Spliterator.NONNULL);
        return StreamSupport.stream(rows, false).onClose(reading::close);
    }

    /** The pages as the service cuts them, lazily. Any of them may be short or empty. */
    public Iterable<Page<T>> pages() {
        return () -> {
            Reading<T> reading = read();
            return new Flattening<>(() -> {
                List<T> rows = reading.next();
                return rows == null ? null : List.of(reading.page(rows));
            });
        };
    }

    /** The first {@code size} rows, fewer only if the query ends, in as many requests as that takes. */
    public Page<T> page(int size) {
        Arguments.inRange("The size of a page", size, 1, Integer.MAX_VALUE);
        Reading<T> reading = read();
        try {
            return reading.page(take(reading, size));
        } finally {
            reading.close();
        }
    }

    /** The first row, if there is one. It asks for one row alone. */
    public Optional<T> first() {
        Reading<T> reading = read();
        try {
            List<T> rows = take(reading, 1);
            return rows.isEmpty() ? Optional.empty() : Optional.of(rows.get(0));
        } finally {
            reading.close();
        }
    }

    private static <T> List<T> take(Reading<T> reading, int size) {
        List<T> rows = new ArrayList<>();
        while (rows.size() < size) {
            List<T> more = reading.next(size - rows.size());
            if (more == null) break;
            rows.addAll(more);
        }
        return rows;
    }

    /** Counts the rows by reading their keys, since the service cannot count: a request for each thousand. Rows are not mapped. */
    public long count() {
        Reading<Entity> keys = keys().read();
        long count = 0;
        for (List<Entity> rows = keys.next(); rows != null; rows = keys.next()) count += rows.size();
        return count;
    }

    /**
     * A parallel reading of the same rows, in no order. Sends nothing yet.
     *
     * @throws IllegalStateException if the query has a limit or a cursor, which only make sense in order
     */
    public Scan<T> scan() {
        requireWhole();
        return new Scan<>(this);
    }

    /**
     * Cuts the query into at most this many disjoint pieces, for other processes or engines to read with {@link #within}.
     * It makes up to 256 probes of 100 keys, and 16 more for each piece. Sizes are estimates: a giant partition that no
     * probe meets stays in one piece. An unsorted endpoint gives one piece.
     *
     * @throws IllegalStateException if the query has a limit or a cursor, or merges partitions
     */
    public List<Piece> split(int pieces) {
        requireWhole();
        if (merge != null) {
            throw new IllegalStateException(
                    "A query that merges partitions cannot be split; split each partition's own");
        }
        long fingerprint = fingerprint();
        return Probing.split(api, selection, Arguments.inRange("pieces", pieces, 1, 10_000)).stream()
                .map(ranges -> Piece.of(fingerprint, ranges))
                .toList();
    }

    /**
     * The few queries, in key order, that together read one piece of this query. Sends nothing.
     *
     * @throws IllegalArgumentException if the piece is of another table or filter
     * @throws IllegalStateException if the query has a limit or a cursor, which each part would apply anew
     */
    public List<Query<T>> within(Piece piece) {
        requireWhole();
        return piece.ranges(fingerprint()).stream()
                .map(range -> partitions(range.partitions()).rowKeys(range.rows()))
                .toList();
    }

    private void requireWhole() {
        if (paging.limit != Long.MAX_VALUE || paging.after != null) {
            throw new IllegalStateException(
                    "Parallel reading has no order, so it takes no limit or cursor; iterate the query, or use a checkpoint");
        }
    }

    Query<Entity> keys() {
        return with(selection.keysOnly()).as(RAW);
    }

    boolean isRaw() {
        return mapper.equals(RAW);
    }

    int pageSize() {
        return paging.pageSize;
    }

    /** The ranges that a scan starts from. */
    List<Bounds> bounds() {
        Stream<KeyRange> partitions = merge == null
                ? Stream.of(selection.partitions())
                : merge.partitions.stream()
                        .filter(selection.partitions()::contains)
                        .map(KeyRange::equalTo);
        return partitions.map(range -> new Bounds(range, selection.rows())).toList();
    }

    /** A checkpoint outlives its process, so it is tied to more than a cursor is. */
    long scanFingerprint(String purpose) {
        String columns = Stream.of(requireNonNullElse(selection.select(), "*").split(","))
                .sorted()
                .collect(Collectors.joining(","));
        return selection.fingerprint(List.of(
                "scan" + purpose,
                Long.toString(fingerprint()),
                api.transport().endpoint().account(),
                columns,
                String.valueOf(api.sorted())));
    }

    private Reading<T> read() {
        RowSource.Position start = RowSource.Position.START;
        long consumed = 0;
        if (paging.after != null) {
            CursorData cursor = CursorData.decode(paging.after.encode());
            if (cursor.fingerprint() != fingerprint()) {
                throw new InvalidCursorException(
                        "The cursor belongs to another query: its table or its filter differs from this one's");
            }
            String first = cursor.partitionToken();
            start = new RowSource.Position(first == null ? null : new Token(first, cursor.rowToken()), cursor.skip());
            consumed = cursor.consumed();
        }
        RowSource source = merge == null
                ? new TokenSource(api, selection, paging.pageSize, paging.readAhead, start)
                : new MergeSource(
                        api, selection, merge.partitions, merge.concurrency, paging.pageSize, paging.readAhead, start);
        return new Reading<>(source, mapper, paging.limit, consumed, start, this::fingerprint);
    }

    private long fingerprint() {
        return selection.fingerprint(
                merge == null
                        ? List.of()
                        : Stream.concat(Stream.of("merge"), merge.partitions.stream())
                                .toList());
    }

    @Override
    public String toString() {
        String filter = selection.text();
        return plan() + " of " + (merge == null ? "" : merge.partitions.size() + " partitions of ") + selection.table()
                + (filter.isEmpty() ? "" : " where " + Text.printable(filter, 2000));
    }
}
