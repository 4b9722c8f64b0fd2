package dev.tablewalk.internal.bulk;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.query.QueryRun;
import dev.tablewalk.internal.query.QuerySpec;
import dev.tablewalk.internal.query.RowSource;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.internal.scan.ScanRun;
import dev.tablewalk.internal.scan.ScanSettings;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Write;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows that a scan finds and what is to be written over them. It counts those that need no write. Thread-safe. */
public final class RewriteSource {
    private final QuerySpec query;
    private final Function<Entity, @Nullable Entity> test;
    private final RowRewriter rewriter;
    private final @Nullable BiConsumer<EntityKey, RuntimeException> onFailure;
    /** Null if the caller's function may run on several threads at once. */
    private final @Nullable Lock oneAtATime;

    final AtomicLong read = new AtomicLong();
    final AtomicLong unchanged = new AtomicLong();
    final AtomicLong gone = new AtomicLong();
    final AtomicLong failed = new AtomicLong();

    /**
     * @param test gives null for a row that the scan leaves out
     * @param onFailure takes the rows that cannot be rewritten; if null, the first of them ends the job
     */
    public RewriteSource(
            QuerySpec query,
            Function<Entity, @Nullable Entity> test,
            RowRewriter rewriter,
            boolean concurrent,
            @Nullable BiConsumer<EntityKey, RuntimeException> onFailure) {
        this.query = query;
        this.test = test;
        this.rewriter = rewriter;
        this.onFailure = onFailure;
        oneAtATime = concurrent ? null : new ReentrantLock();
    }

    /** Hands the writer each row's writes, and returns the scan's count of rows. The writer is flushed before each checkpoint. */
    public long scanInto(BulkDispatcher out, ScanSettings settings) {
        ScanSettings flushing = settings.withCheckpoints(settings.checkpoints().withStep(out::flush))
                .withConcurrentConsumer();
        long rows = ScanRun.<Entity>run(query, flushing, test, page -> {
            for (Entity row : page) {
                read.incrementAndGet();
                plan(row, out::group).ifPresent(out::write);
            }
        });
        out.flush();
        return rows;
    }

    private Optional<WriteGroup> plan(Entity row, BiFunction<List<Write>, RewriteSource, WriteGroup> encoder) {
        try {
            List<Write> writes = writesFor(row);
            if (!writes.isEmpty()) return Optional.of(encoder.apply(writes, this));
            unchanged.incrementAndGet();
        } catch (RuntimeException e) {
            fail(row.key(), e);
        }
        return Optional.empty();
    }

    private List<Write> writesFor(Entity row) {
        if (oneAtATime != null) oneAtATime.lock();
        try {
            return rewriter.plan(row);
        } finally {
            if (oneAtATime != null) oneAtATime.unlock();
        }
    }

    /** Reports a row, or throws if nobody takes such reports. */
    synchronized void fail(EntityKey key, RuntimeException cause) {
        if (onFailure == null) throw cause;
        onFailure.accept(key, cause);
        failed.incrementAndGet();
    }

    /** Reads a row that has changed, and returns what to write now, if anything. */
    Optional<WriteGroup> replan(TableApi api, EntityKey key) {
        Selection point = query.selection()
                .partitions(KeyRange.equalTo(key.partitionKey()))
                .rows(KeyRange.equalTo(key.rowKey()));
        // If a raw filter leaves no room for the two keys, the whole query has to be searched.
        boolean fits = point.conditions().rawComparisons() + 2 <= ServiceLimits.MAX_COMPARISONS;
        QuerySpec search = (fits ? query.with(point) : query).with(api.readingPartition(key.partitionKey()));
        // The service is charged for the rows that it examines, and so is the job's pace.
        if (fits) search = search.with(search.paging().withPageSize(1));
        Optional<Entity> row;
        try (Stream<Entity> rows = QueryRun.<Entity>loop(search, test, RowSource::withCursors).stream()) {
            row = rows.filter(found -> found.key().equals(key)).findFirst();
        }
        if (row.isEmpty()) gone.incrementAndGet();
        return row.flatMap(found -> plan(found, (writes, origin) -> WriteGroup.of(api, point.table(), writes, origin)));
    }

    RowRewriter.Proof proof(Write write, @Nullable Entity present) {
        if (present == null) return RowRewriter.Proof.NONE;
        return present.etag().equals(write.entity().etag())
                ? RowRewriter.Proof.NOT_APPLIED
                : rewriter.proof(write.entity(), present);
    }

    /** Whether the job would leave this write's result alone, so that going over the row again cannot change it twice. */
    boolean isSafeToRepeat(Write write) {
        Entity written = write.entity();
        if (write.kind() == Write.Kind.DELETE) return true;
        try {
            if (query.selection()
                            .reportingTo(row -> {})
                            .check()
                            .<Entity>before(test)
                            .apply(written)
                    == null) {
                return true;
            }
            List<Write> again = writesFor(written);
            return again.isEmpty() || again.get(0).entity().equals(written);
        } catch (RuntimeException cannotTell) {
            return false;
        }
    }
}
