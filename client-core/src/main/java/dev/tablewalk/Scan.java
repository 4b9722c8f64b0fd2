package dev.tablewalk;

import dev.tablewalk.internal.bulk.BulkDispatcher;
import dev.tablewalk.internal.query.QuerySpec;
import dev.tablewalk.internal.query.ReadProgress;
import dev.tablewalk.internal.rewrite.RewriteRun;
import dev.tablewalk.internal.rewrite.RewriteSpec;
import dev.tablewalk.internal.scan.CheckpointPlan;
import dev.tablewalk.internal.scan.ScanPurpose;
import dev.tablewalk.internal.scan.ScanRun;
import dev.tablewalk.internal.scan.ScanSettings;
import dev.tablewalk.internal.text.Log;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.InvalidCheckpointException;
import dev.tablewalk.model.Pace;
import dev.tablewalk.model.Waiting;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.ColumnCheck;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.IndexWatch;
import dev.tablewalk.spi.Lookup;
import dev.tablewalk.spi.PlannedWrite;
import dev.tablewalk.spi.RowRewriter;
import dev.tablewalk.spi.WritePlan;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a query with many requests at once, finding its own split points. Immutable: each setting returns a new scan,
 * and each of the reading methods is a new run that blocks until it ends.
 *
 * <p>Every row is delivered once, in no particular order. Rows that others write meanwhile may or may not be seen.
 * It waits out throttling and outages, until the retry policy's deadline passes with no page arriving.
 * Memory is bounded in bytes, and a slow consumer slows the reading. Consumers and callbacks run
 * on the scan's threads, one at a time unless {@link #concurrent()}. What one throws stops the scan and is rethrown.
 *
 * <pre>{@code
 * long rows = books.query()
 *         .scan()
 *         .checkpoint(Checkpoint.file(Path.of("books.checkpoint")))
 *         .forEach(book -> index.add(book));
 * }</pre>
 *
 * @param <T> the type of the rows
 */
public final class Scan<T> {
    /** How far a run has come. Immutable. */
    public interface Progress {
        /** Delivered so far, those before the checkpoint included. */
        long rows();

        /** Read in this run, empty ones included. */
        long pages();

        /** How many ranges are still being read, or waiting. */
        int ranges();

        /** Since this run began. */
        Duration elapsed();

        /** How fast the jobs of its service are going, and what holds them. */
        default Pace pace() {
            return new Pace(0, Pace.Limit.NONE);
        }

        /** Present while the scan is waiting out trouble. */
        default Optional<Waiting> waiting() {
            return Optional.empty();
        }

        /** When the job's first run began, if this run resumed it from a checkpoint. */
        default Optional<Instant> runningSince() {
            return Optional.empty();
        }
    }

    private record Counts(
            long rows,
            long pages,
            int ranges,
            Duration elapsed,
            Pace pace,
            Optional<Waiting> waiting,
            Optional<Instant> runningSince)
            implements Progress {}

    private final Query<T> query;
    private final ScanSettings settings;

    private final Set<String> allowedColumns;

    Scan(Query<T> query, ScanSettings settings, Set<String> allowedColumns) {
        this.allowedColumns = allowedColumns;
        this.query = query;
        this.settings = settings;
    }

    static Progress progress(ReadProgress now) {
        return new Counts(
                now.rows(), now.pages(), now.ranges(), now.elapsed(), now.pace(), now.waiting(), now.runningSince());
    }

    Query<T> query() {
        return query;
    }

    /** This scan as a job that rewrites its rows. It throws for a slip that needs no row to show. */
    RewriteSpec rewriting(
            RowRewriter rewriter, @Nullable BiConsumer<EntityKey, RuntimeException> onFailure, Runnable onCopy) {
        if (query.spec().selection().lookup() != null || query.view().source().readsCopies()) {
            throw byLookup(rewriter.deletes() ? "deleteAll" : "updateAll");
        }
        Query<?> read = rewriter.needsWholeRows() || query.view().tested()
                ? query.wholeRows()
                : query.keys().listingCopies();
        ColumnCheck columns = query.view().columns(allowedColumns);
        rewriter.expect(columns);
        Function<Entity, @Nullable Entity> taken = read.view().toWrite();
        Function<Entity, @Nullable Entity> test = row -> {
            if (CopyRows.isCopy(row.rowKey())) onCopy.run();
            return taken.apply(row);
        };
        return new RewriteSpec(read.spec(), settings, test, rewriter, columns, onFailure);
    }

    private static IllegalArgumentException byLookup(String job) {
        return new IllegalArgumentException(
                job
                        + " cannot go by a lookup, which a changed row could enter again; filter the rows themselves on that field");
    }

    /** The most requests in flight. The default is the query's if it was given one, and else 16. Requests are spaced out while the service throttles. */
    public Scan<T> parallelism(int requests) {
        return with(query.parallelism(requests));
    }

    /** Reads at most this many rows a second, to leave capacity for other programs. See {@link Query#maxRowsPerSecond}. */
    public Scan<T> maxRowsPerSecond(long rows) {
        return with(query.maxRowsPerSecond(rows));
    }

    /** Says that nobody else uses the account; see {@link Query#flatOut()}. */
    public Scan<T> flatOut() {
        return with(query.flatOut());
    }

    /** The most that the pages in flight, and those waiting for the consumer, may weigh; see {@link Query#maxBufferedBytes}. */
    public Scan<T> maxBufferedBytes(long bytes) {
        return with(query.maxBufferedBytes(bytes));
    }

    /** Lets the consumer run on several threads at once, for slow work. It must then be thread-safe. */
    public Scan<T> concurrent() {
        return with(settings.withConcurrentConsumer());
    }

    /**
     * Resumes from this checkpoint, and saves to it. After a crash, a consumer gets the rows since the last save again, while
     * {@link Table#updateAll} changes each row once.
     *
     * <p>If it says that the job is complete, {@link #count()} and {@link Table#deleteAll} start afresh. Any other job throws
     * {@link InvalidCheckpointException}, unless it is told to {@link #skipIfComplete()} or to {@link #rerun()}. So does any job whose
     * checkpoint is damaged or another job's.
     */
    public Scan<T> checkpoint(Checkpoint store) {

        return with(settings.checkpoints()
                .withStore(new CheckpointPlan.Store(
                        store::toString,
                        table -> store.hold(table, message -> Log.LOGGER.log(System.Logger.Level.INFO, message)))));
    }

    /** If the checkpoint says that the job is complete, the run does nothing, and its counts are zero. A count always counts. */
    public Scan<T> skipIfComplete() {
        return with(settings.checkpoints().with(CheckpointPlan.WhenComplete.SKIP));
    }

    /** If the checkpoint says that the job is complete, the run does it all again. An unfinished job still resumes. */
    public Scan<T> rerun() {
        return with(settings.checkpoints().with(CheckpointPlan.WhenComplete.RERUN));
    }

    /**
     * Says that this column is meant just as the job uses it. Without this, {@link Table#deleteAll} and {@link Table#updateAll} refuse
     * a column that no row has, a literal of a type that no row holds there, an empty prefix, and a new column that differs from an
     * old one only in case.
     */
    public Scan<T> allowColumn(String name) {
        return new Scan<>(
                query,
                settings,
                Stream.concat(allowedColumns.stream(), Stream.of(name)).collect(Collectors.toUnmodifiableSet()));
    }

    /** The time between saves. The default is 10 seconds. */
    public Scan<T> checkpointEvery(Duration interval) {
        if (interval.isNegative()) {
            throw new IllegalArgumentException("The time between checkpoints cannot be negative: " + interval);
        }
        return with(settings.checkpoints().withInterval(interval));
    }

    /**
     * Adds a step that makes the consumer's work durable, such as a flush. It runs before each save, while no consumer
     * does. If it throws, nothing is saved.
     */
    public Scan<T> beforeCheckpoint(Runnable flush) {
        return with(settings.checkpoints().withStep(flush));
    }

    /** Hears of every page, and about once a second of trouble that is being waited out. Calls come one at a time. */
    public Scan<T> onProgress(Consumer<Progress> listener) {
        return with(query.onProgress(listener));
    }

    /**
     * Is asked about twenty times a second. Once it says yes, the run lets its consumers finish their pages, saves its
     * checkpoint and throws {@link CancellationException}. Interrupting the calling thread also stops a run.
     */
    public Scan<T> cancelWhen(BooleanSupplier condition) {
        return with(query.cancelWhen(condition));
    }

    /** Delivers each row, and returns how many there were, those before the checkpoint included. */
    public long forEach(Consumer<? super T> consumer) {
        return forEachPage(page -> page.forEach(consumer));
    }

    /** The same, a page at a time. No page is empty. */
    public long forEachPage(Consumer<? super List<T>> consumer) {
        return ScanRun.<T>run(
                query.spec(), settings, ScanPurpose.READ, query.view().function(), consumer);
    }

    /** Counts the rows by reading their keys alone. Rows are mapped only for a {@link Query#filter}. */
    public long count() {
        Query<Entity> keys = query.keys();
        return ScanRun.<Entity>run(
                keys.spec(), settings, ScanPurpose.COUNT, keys.view().function(), page -> {});
    }

    /**
     * Upserts each row, as the function makes it, and returns how many were read, those before the checkpoint included. A
     * null leaves the row out. The writer is flushed before each checkpoint and at the end, and stays open. A checkpoint of a copy to another table is refused.
     * The copies that a mapped class keeps are not given to the function; they are made anew from its results.
     *
     * <p>If the writer is for the table that is being read, a row that keeps its keys is replaced as by {@link Table#updateAll}.
     * So no other program's edit is lost and no deleted row comes back, and the function may run again for a row that has changed.
     */
    public long copyTo(BulkWriter target, Function<? super T, @Nullable Entity> transform) {
        BulkDispatcher out = target.dispatcher();
        QuerySpec spec = query.spec();
        Lookup lookup = spec.selection().lookup();
        if (out.writesTo(spec.api(), lookup == null ? spec.selection().table() : lookup.table())) {
            if (lookup != null) throw byLookup("A copy onto its own table");
            RewriteSpec inPlace = new RewriteSpec(
                    spec,
                    settings,
                    query.view().toWrite(),
                    stored -> inPlace(stored, transform),
                    query.view().columns(allowedColumns),
                    null);
            return RewriteRun.runThrough(out, inPlace);
        }
        RowView<T> view = query.view();
        IndexWatch indexes = out.indexWatch(spec.job());
        long rows = ScanRun.<Map.Entry<Entity, T>>run(
                spec,
                beforeCheckpoint(target::flush).settings,
                ScanPurpose.copyTo(out.place()),
                stored -> {
                    T row = view.isPassedOver(stored) ? null : view.function().apply(stored);
                    return row == null ? null : Map.entry(stored, row);
                },
                page -> {
                    for (Map.Entry<Entity, T> row : page) {
                        Entity entity = transform.apply(row.getValue());
                        if (entity == null) continue;
                        indexes.beforeWriting(null, entity);
                        WritePlan plan = upserting(row.getKey(), entity);
                        out.write(PlannedWrite.of(plan), plan.row(), null);
                    }
                });
        target.flush();
        indexes.end();
        return rows;
    }

    /** A row that still lists copies gets them anew, under the keys that it now calls for. */
    private WritePlan upserting(Entity source, Entity row) {
        boolean copied = row.has(CopyRows.PROPERTY) && !query.view().source().readsCopies();
        return new WritePlan(
                CopyRows.writing(Write.Kind.UPSERT, row, null, copied ? CopyRows.carriedOver(source, row) : List.of()),
                WritePlan.Repeat.NEVER,
                null);
    }

    private WritePlan inPlace(Entity stored, Function<? super T, @Nullable Entity> transform) {
        T row = query.view().function().apply(stored);
        Entity entity = row == null ? null : transform.apply(row);
        if (entity == null) return WritePlan.NONE;
        return entity.key().equals(stored.key()) ? replacing(stored, entity) : upserting(stored, entity);
    }

    /** What an update writes for a row that its function has changed. */
    WritePlan replacing(Entity stored, Entity changed) {
        WritePlan plan = WritePlan.replacing(stored, changed, WritePlan.Repeat.IF_NOT_APPLIED);
        ColumnCheck.requireOneSpelling(stored, changed, allowedColumns);
        return plan.row().entity().equals(stored) ? WritePlan.NONE : plan;
    }

    private Scan<T> with(Query<T> changed) {
        return new Scan<>(changed, settings, allowedColumns);
    }

    private Scan<T> with(ScanSettings changed) {
        return new Scan<>(query, changed, allowedColumns);
    }

    private Scan<T> with(CheckpointPlan changed) {
        return with(settings.withCheckpoints(changed));
    }
}
