package dev.tablewalk;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.limits.Arguments;
import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.query.Paging;
import dev.tablewalk.internal.query.QueryRun;
import dev.tablewalk.internal.query.QuerySpec;
import dev.tablewalk.internal.query.RowSource;
import dev.tablewalk.internal.query.RowSubscription;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.internal.scan.ParallelSource;
import dev.tablewalk.internal.scan.PieceProber;
import dev.tablewalk.internal.scan.ScanSettings;
import dev.tablewalk.internal.split.PiecePlanner;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.Cursor;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.InvalidCursorException;
import dev.tablewalk.model.Page;
import dev.tablewalk.model.PropertyRef;
import dev.tablewalk.model.TableException;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.JobSettings;
import dev.tablewalk.spi.RowDecoder;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Rows to read, of any number. Immutable and thread-safe: each narrowing method returns a new query. Nothing is sent
 * until it is read, and each iterator starts afresh and holds a page or two, never a connection.
 *
 * <p>Azure Storage returns rows by PartitionKey, then RowKey. Cosmos DB has no order, so there {@link #first()} and
 * {@link #limit} give arbitrary rows. Pages are separate reads, not a snapshot. Iterators throw {@link TableException};
 * calling {@code hasNext} again then retries the same page.
 *
 * <pre>{@code
 * Query<Entity> thick = books.query().partition("fiction").where(Filter.gt("Pages", 500));
 * for (Entity book : thick) System.out.println(book.getString("Title"));
 * Page<Entity> firstPage = thick.page(25);
 * }</pre>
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

    private final QuerySpec spec;
    private final RowView<T> view;

    private Query(QuerySpec spec, RowView<T> view) {
        this.spec = spec;
        this.view = view;
    }

    static Query<Entity> of(QuerySpec spec) {
        return new Query<>(spec, RowView.RAW);
    }

    QuerySpec spec() {
        return spec;
    }

    RowView<T> view() {
        return view;
    }

    /** The same rows with as little of each as it takes to tell that it is one of them. */
    Query<Entity> keys() {
        RowDecoder<?> source = view.source();
        return view.tested()
                ? new Query<>(spec, new RowView<Entity>(source, view.test(), true, true, false, null))
                : new Query<>(
                        spec.keysOnly(),
                        new RowView<Entity>(
                                source, row -> source.takes(row.key()) ? row : null, false, true, false, null));
    }

    Query<T> listingCopies() {
        return with(spec.selection().columns(Selection.KEYS + "," + CopyRows.PROPERTY));
    }

    boolean takesWholePartitions() {
        return !view.tested()
                && spec.selection().conditions().isEmpty()
                && spec.selection().rows().equals(KeyRange.all());
    }

    Query<T> wholeRows() {
        return with(spec.selection().columns(null));
    }

    private Query<T> with(Selection changed) {
        return new Query<>(spec.with(changed), view);
    }

    private Query<T> with(Paging changed) {
        return new Query<>(spec.with(changed), view);
    }

    /** Only this partition, given by its stored key. A mapped query refuses a text that is no key of its class. */
    public Query<T> partition(String partitionKey) {
        return partitions(KeyRange.equalTo(Keys.requireLegal(partitionKey)));
    }

    /** Only the partitions in this range. */
    public Query<T> partitions(KeyRange range) {
        return narrowed("PartitionKey", range, spec.selection().partitions(range));
    }

    /** Only the row keys in this range. */
    public Query<T> rowKeys(KeyRange range) {
        return narrowed("RowKey", range, spec.selection().rows(range));
    }

    private Query<T> narrowed(String key, KeyRange range, Selection within) {
        range.single().ifPresent(only -> view.source().checkKey(key, only));
        return spec.selection().lists(key)
                ? new Query<>(spec.with(within), view.noting(key, range))
                : Filter.within(key, range).map(this::where).orElse(this);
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
        partitionKeys.forEach(key -> view.source().checkKey("PartitionKey", key));
        if (!spec.selection().lists("PartitionKey")) {
            throw new IllegalStateException(
                    "The rows of a lookup come in the order of its index, so they cannot be merged by RowKey");
        }
        if (!spec.api().sorted()) {
            throw new UnsupportedOperationException(
                    "Merging by RowKey needs sorted results, and this endpoint has none;"
                            + " read each partition whole and sort the rows yourself");
        }
        return new Query<>(spec.merging(partitionKeys, Arguments.inRange("concurrency", concurrency, 1, 1024)), view);
    }

    /** Only the rows that also meet this condition. Only the keys are indexed; see {@link #plan()}. */
    public Query<T> where(Filter filter) {
        Filter stored = view.source().filter(filter);
        return new Query<>(
                spec.with(view.narrow(spec.selection(), filter, stored)),
                view.noting(view.source().checksFilters() ? filter : stored));
    }

    /**
     * Only the rows that pass a test in your own code, for what {@link #where} cannot say. The service still sends all the
     * others. Limits, pages and counts go by the rows that pass. The test sees only the columns that are selected, a scan calls
     * it from several threads, and cursors and checkpoints cannot tell one test from another.
     */
    public Query<T> filter(Predicate<? super T> test) {
        return new Query<>(spec, view.filter(requireNonNull(test)));
    }

    /** Only these properties, besides the keys, timestamp and ETag. It replaces an earlier selection. Rows become partial. */
    public Query<T> select(String... properties) {
        if (view.projected()) {
            throw new IllegalStateException(
                    "The class given to as decides which columns are read, so the query takes no select");
        }
        return with(spec.selection().columns(Selection.select(view.source().select(List.of(properties)))));
    }

    /** The same, by a mapper's checked fields. */
    public Query<T> select(PropertyRef first, PropertyRef... others) {
        return select(Stream.concat(Stream.of(first), Stream.of(others))
                .map(PropertyRef::name)
                .toArray(String[]::new));
    }

    /** At most this many rows in all, over all pages and cursors. Of two limits the lower holds. */
    public Query<T> limit(long rows) {
        return with(spec.paging().withLimit(Arguments.inRange("limit", rows, 0, Long.MAX_VALUE)));
    }

    /** At most this many rows in each reply, up to 1,000, which is the default. It does not change the results. */
    public Query<T> pageSize(int rows) {
        return with(spec.paging().withPageSize(Arguments.inRange("pageSize", rows, 1, ServiceLimits.MAX_PAGE_ROWS)));
    }

    /**
     * The most that the pages in flight and those not yet handed out may weigh, measured by their text. The heap needs up to about
     * twice that. Pages shrink to fit, down to one row. The default is 64 MiB. It does not change the results.
     */
    public Query<T> maxBufferedBytes(long bytes) {
        return with(spec.paging().withJob(job -> job.withMaxBufferedBytes(bytes)));
    }

    /**
     * Lets {@code for}, {@link #stream()}, {@link #count()} and {@link #publisher} keep up to this many requests in flight. The
     * rows and their order stay the same. Reading starts with one request, widens as the reader keeps up, and stops at
     * {@link #maxBufferedBytes}. The default is 1.
     *
     * <p>It has no effect on {@link #page}, {@link #pages()} and {@link #first()}, on a merge or a lookup, or on an endpoint without order.
     */
    public Query<T> parallelism(int requests) {
        return with(spec.paging().withJob(job -> job.withParallelism(requests)));
    }

    /** Reads at most this many rows a second, to leave capacity for other programs. Unlimited by default. Each request counts as a full page, since a filter makes the service read more than it returns. */
    public Query<T> maxRowsPerSecond(long rows) {
        return with(spec.paging().withJob(job -> job.withMaxRowsPerSecond(rows)));
    }

    /**
     * Says that nobody else uses the account. Once the service refuses requests, a job usually stays somewhat under its limit, to leave room
     * for your application. With this it stays at the limit, and other programs' calls may be refused.
     */
    public Query<T> flatOut() {
        return with(spec.paging().withJob(JobSettings::goingFlatOut));
    }

    /** Hears of every page, and about once a second of trouble that is being waited out. Calls come one at a time. */
    public Query<T> onProgress(Consumer<Scan.Progress> listener) {
        requireNonNull(listener);
        return with(spec.paging().withProgress(now -> listener.accept(Scan.progress(now))));
    }

    /** Is asked before each row, and about twenty times a second during a wait. Once it says yes, reading throws {@link CancellationException}. */
    public Query<T> cancelWhen(BooleanSupplier condition) {
        return with(spec.paging().withJob(job -> job.withCancellation(condition)));
    }

    /** Whether a reader that has gone past its first page fetches the next one in the background. On by default. */
    public Query<T> readAhead(boolean on) {
        return with(spec.paging().withReadAhead(on));
    }

    /** Goes on from a page's cursor. Reading throws {@link InvalidCursorException} if the table or the filter differs. */
    public Query<T> after(Cursor cursor) {
        return with(spec.paging().withCursor(requireNonNull(cursor)));
    }

    /** The same rows, each passed through a function, a page at a time. The function must not return null. */
    public <R> Query<R> map(Function<? super T, ? extends R> function) {
        return new Query<>(spec, view.<R>map(requireNonNull(function)));
    }

    /** The same stored rows through another mapper, in place of any earlier mapping. An earlier {@link #filter} still holds. */
    public <R> Query<R> as(RowMapper<R> rowMapper) {
        return new Query<>(spec, view.mappedBy(requireNonNull(rowMapper)));
    }

    /**
     * For the query of a mapped table: the same rows as a smaller class, for which only that class's columns are fetched. Its fields are
     * named as those of the mapped class, and need no annotations. Filters still speak of the mapped class. After {@link #filter}, whose test
     * may look at any field, no columns are saved.
     *
     * <pre>{@code
     * record Summary(int number, String title) {}
     * List<Summary> list = tickets.query().as(Summary.class).page(50).rows();
     * }</pre>
     *
     * @throws IllegalArgumentException listing the fields that the mapped class does not have
     */
    public <R> Query<R> as(Class<R> type) {
        RowDecoder.Projection<R> smaller = view.source().projectedTo(type);
        List<String> columns = view.tested() ? null : smaller.columns();
        return new Query<>(
                spec.with(spec.selection().columns(columns == null ? null : Selection.select(columns))),
                view.replacedBy(smaller.decoder()).asProjected());
    }

    /**
     * For Tablewalk's own modules: {@link #as(RowMapper)} with a decoder.
     *
     * @hidden
     */
    @SuppressWarnings({"exports", "InvalidBlockTag"})
    public <R> Query<R> through(RowDecoder<R> decoder) {
        return new Query<>(
                decoder.lookup()
                        .map(spec.selection()::lookingUp)
                        .map(spec::with)
                        .orElse(spec),
                view.replacedBy(decoder));
    }

    /** How the service will find the rows; for merged partitions, those of each. Raw filters are not looked into. Sends nothing. */
    public Plan plan() {
        Selection selection = spec.selection();
        if (spec.merge() == null
                && !selection.listsPartitions()
                && selection.partitions().single().isEmpty()) return Plan.TABLE_SCAN;
        if (selection.rows().single().isPresent()) return Plan.POINT;
        return selection.rows().equals(KeyRange.all()) ? Plan.PARTITION_SCAN : Plan.RANGE;
    }

    /**
     * The other half of the {@link #plan()}: whether rows are read only to be left out. That is so with any condition that is
     * not a bound on the keys, and with row keys that are bounded across several partitions. The service charges for every
     * row that it reads. Sends nothing.
     */
    public boolean readsMoreThanItReturns() {
        return view.tested()
                || (spec.merge() == null
                        ? spec.selection().examinesExtraRows()
                        : spec.selection().conditions().testsRows());
    }

    @Override
    public Iterator<T> iterator() {
        return open().rows();
    }

    /** The rows as a lazy, sequential stream. Closing it is optional, and cancels the pages that are being fetched ahead. */
    public Stream<T> stream() {
        return open().stream();
    }

    /**
     * The rows for a reactive subscriber, each of which gets a run of its own. Its methods are called on the executor, which
     * never waits for the service. Pages are asked for as the subscriber demands rows, and cancelling ends the requests.
     */
    public Flow.Publisher<T> publisher(Executor executor) {
        requireNonNull(executor);
        return subscriber -> RowSubscription.<T>start(
                this::open, subscriber, executor, spec.api().platform());
    }

    /** The pages as the service cuts them, lazily. Any of them may be short or empty. */
    public Iterable<Page<T>> pages() {
        return () ->
                QueryRun.<T>loop(spec, view.function(), RowSource::withCursors).pages();
    }

    /** The first {@code size} rows, fewer only if the query ends, in as many requests as that takes. */
    public Page<T> page(int size) {
        Arguments.inRange("The size of a page", size, 1, Integer.MAX_VALUE);
        try (QueryRun<T> run = QueryRun.<T>oneCall(spec, view.function())) {
            return run.page(size);
        }
    }

    /** The first row, if there is one. It asks for one row alone, and for more only if that is left out. */
    public Optional<T> first() {
        try (QueryRun<T> run = QueryRun.<T>oneCall(spec, view.function())) {
            return run.first();
        }
    }

    /** Counts the rows by reading their keys, since the service cannot count: a request for each thousand. Rows are mapped only for a {@link #filter}. */
    public long count() {
        Query<Entity> keys = keys();
        try (QueryRun<Entity> run = new Query<>(keys.spec.with(spec.api().beginCall()), keys.view).open()) {
            return run.count();
        }
    }

    /**
     * A parallel reading of the same rows, in no order, with the settings that this query was given. Sends nothing yet.
     *
     * @throws IllegalStateException if the query has a limit or a cursor, which only make sense in order
     */
    public Scan<T> scan() {
        spec.requireUnpaged();
        return new Scan<>(this, ScanSettings.DEFAULTS, Set.of());
    }

    /**
     * Cuts the query into at most this many disjoint pieces, for other processes or engines to read with {@link #within}.
     * It makes up to 256 probes of 100 keys, and 16 more for each piece. Sizes are estimates: a giant partition that no
     * probe meets stays in one piece. An unsorted endpoint gives one piece.
     *
     * @throws IllegalStateException if the query has a limit or a cursor, or merges partitions
     */
    public List<Piece> split(int pieces) {
        spec.requireUnpaged();
        if (spec.merge() != null) {
            throw new IllegalStateException(
                    "A query that merges partitions cannot be split; split each partition's own");
        }
        long fingerprint = spec.fingerprint();
        return PieceProber.split(spec.api(), spec.selection(), Arguments.inRange("pieces", pieces, 1, 10_000)).stream()
                .map(ranges -> Piece.of(fingerprint, ranges))
                .toList();
    }

    /**
     * Guesses how many rows the query's partitions hold, from up to 264 probes of 100 keys, whatever the table's size. A giant partition that no probe meets is missed.
     *
     * @throws IllegalStateException if anything but a range of partitions narrows the query, since the probes cannot tell what that leaves
     */
    public Estimate estimate() {
        spec.requireUnpaged();
        Selection selection = spec.selection();
        if (spec.merge() != null
                || selection.lookup() != null
                || !selection.conditions().isEmpty()
                || readsMoreThanItReturns()
                || !selection.rows().equals(KeyRange.all())) {
            throw new IllegalStateException("Only a whole table or a range of its partitions can be estimated");
        }
        long fingerprint = spec.fingerprint();
        PiecePlanner.Plan plan = PieceProber.estimate(spec.api(), selection);
        return new Estimate(
                plan.size(),
                plan.pieces().stream()
                        .map(ranges -> Piece.of(fingerprint, ranges))
                        .toList());
    }

    /**
     * The few queries, in key order, that together read one piece of this query. Sends nothing.
     *
     * @throws IllegalArgumentException if the piece is of another table or filter
     * @throws IllegalStateException if the query has a limit or a cursor, which each part would apply anew
     */
    public List<Query<T>> within(Piece piece) {
        spec.requireUnpaged();
        return piece.ranges(spec.fingerprint()).stream()
                .map(range -> with(spec.selection().within(range)))
                .toList();
    }

    private QueryRun<T> open() {
        return QueryRun.<T>loop(
                spec,
                view.function(),
                spec.selection().lookup() == null ? ParallelSource::open : RowSource::withCursors);
    }

    @Override
    public String toString() {
        return plan() + " of " + spec;
    }
}
