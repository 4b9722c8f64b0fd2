package dev.tablewalk;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.bulk.BulkDispatcher;
import dev.tablewalk.internal.bulk.RewriteSource;
import dev.tablewalk.internal.bulk.RowRewriter;
import dev.tablewalk.internal.limits.Arguments;
import dev.tablewalk.internal.query.QuerySpec;
import dev.tablewalk.internal.scan.CheckpointPlan;
import dev.tablewalk.internal.scan.ScanRun;
import dev.tablewalk.internal.scan.ScanSettings;
import dev.tablewalk.internal.text.TableUrls;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.InvalidCheckpointException;
import dev.tablewalk.model.Waiting;
import dev.tablewalk.model.Write;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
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

        /** Present while the scan is waiting out trouble. */
        default Optional<Waiting> waiting() {
            return Optional.empty();
        }
    }

    private record Counts(long rows, long pages, int ranges, Duration elapsed, Optional<Waiting> waiting)
            implements Progress {}

    private final Query<T> query;
    private final ScanSettings settings;

    Scan(Query<T> query, ScanSettings settings) {
        this.query = query;
        this.settings = settings;
    }

    Query<T> query() {
        return query;
    }

    ScanSettings settings() {
        return settings;
    }

    /** The most requests in flight. The default is the query's if that is over 1, and else 16. Requests are spaced out while the service throttles. */
    public Scan<T> parallelism(int requests) {
        return with(settings.withParallelism(Arguments.parallelism(requests)));
    }

    /** Reads at most this many rows a second, to leave capacity for other programs. Unlimited by default. Each request counts as a full page, since a filter makes the service read more than it returns. */
    public Scan<T> maxRowsPerSecond(long rows) {
        return with(settings.withRowsPerSecond(Arguments.inRange("maxRowsPerSecond", rows, 1, Long.MAX_VALUE)));
    }

    /** The most that the pages in flight, and those waiting for the consumer, may weigh; see {@link Query#maxBufferedBytes}. */
    public Scan<T> maxBufferedBytes(long bytes) {
        return new Scan<>(query.maxBufferedBytes(bytes), settings);
    }

    /** Lets the consumer run on several threads at once, for slow work. It must then be thread-safe. */
    public Scan<T> concurrent() {
        return with(settings.withConcurrentConsumer());
    }

    /**
     * Resumes from this checkpoint, and saves to it. After a crash, the rows since the last save come again. If it says
     * that the scan is complete, nothing is read. One that is damaged or another query's makes the run throw
     * {@link InvalidCheckpointException}.
     */
    public Scan<T> checkpoint(Checkpoint store) {
        return with(
                settings.checkpoints().withStore(new CheckpointPlan.Store(store::toString, store::load, store::save)));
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
        requireNonNull(listener);
        return with(settings.withProgress(now ->
                listener.accept(new Counts(now.rows(), now.pages(), now.ranges(), now.elapsed(), now.waiting()))));
    }

    /**
     * Is asked about twenty times a second. Once it says yes, the run lets its consumers finish their pages, saves its
     * checkpoint and throws {@link CancellationException}. Interrupting the calling thread also stops a run.
     */
    public Scan<T> cancelWhen(BooleanSupplier condition) {
        return with(settings.withCancellation(requireNonNull(condition)));
    }

    /** Delivers each row, and returns how many there were, those before the checkpoint included. */
    public long forEach(Consumer<? super T> consumer) {
        return forEachPage(page -> page.forEach(consumer));
    }

    /** The same, a page at a time. No page is empty. */
    public long forEachPage(Consumer<? super List<T>> consumer) {
        return ScanRun.<T>run(query.spec(), settings, query.view().function(), consumer);
    }

    /** Counts the rows by reading their keys alone. Rows are mapped only for a {@link Query#filter}. */
    public long count() {
        return new Scan<>(query.keys(), settings).forEachPage(page -> {});
    }

    /**
     * Upserts each row, as the function makes it, and returns how many were read, those before the checkpoint included. A
     * null leaves the row out. The writer is flushed before each checkpoint and at the end, and stays open. A checkpoint of a copy to another table is refused.
     *
     * <p>If the writer is for the table that is being read, a row that keeps its keys is replaced as by {@link Table#updateAll}.
     * So no other program's edit is lost and no deleted row comes back, and the function may run again for a row that has changed.
     */
    public long copyTo(BulkWriter target, Function<? super T, @Nullable Entity> transform) {
        BulkDispatcher out = target.dispatcher();
        Scan<T> copy = with(settings.checkpoints().withPurpose("copy to " + out.place()));
        QuerySpec spec = query.spec();
        if (TableUrls.same(out.uri(), spec.api().uri(spec.selection().table()))) {
            return new RewriteSource(
                            spec,
                            query.view().test(),
                            stored -> inPlace(stored, transform),
                            settings.concurrent(),
                            null)
                    .scanInto(out, copy.settings);
        }
        long rows = copy.beforeCheckpoint(target::flush).forEach(row -> {
            Entity entity = transform.apply(row);
            if (entity != null) target.upsert(entity);
        });
        target.flush();
        return rows;
    }

    private List<Write> inPlace(Entity stored, Function<? super T, @Nullable Entity> transform) {
        T row = query.view().function().apply(stored);
        Entity entity = row == null ? null : transform.apply(row);
        if (entity == null) return List.of();
        return List.of(
                entity.key().equals(stored.key())
                        ? Write.replace(RowRewriter.sameRow(stored, entity))
                        : Write.upsert(entity));
    }

    private Scan<T> with(ScanSettings changed) {
        return new Scan<>(query, changed);
    }

    private Scan<T> with(CheckpointPlan changed) {
        return with(settings.withCheckpoints(changed));
    }
}
