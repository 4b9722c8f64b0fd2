package dev.tablewalk.internal.rewrite;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.query.IndexCatalog;
import dev.tablewalk.internal.query.Paging;
import dev.tablewalk.internal.query.QueryRun;
import dev.tablewalk.internal.query.QuerySpec;
import dev.tablewalk.internal.query.RowSource;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.IndexWatch;
import dev.tablewalk.spi.WritePlan;
import dev.tablewalk.spi.WriteWatcher;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each scanned row to the caller's function, and counts the rows that need no write. Thread-safe. */
final class RowPlanner {
    private final RewriteSpec job;

    /** Null if the caller's function may run on several threads at once. */
    private final @Nullable Lock oneAtATime;

    final IndexWatch indexes;

    final AtomicLong unchanged = new AtomicLong();
    final AtomicLong gone = new AtomicLong();
    final AtomicLong failed = new AtomicLong();

    RowPlanner(RewriteSpec job) {
        this.job = job;
        indexes = IndexCatalog.watch(
                job.query().api(),
                job.query().selection().table(),
                job.query().job(),
                job.rewriter()::onIndexSuspended);
        oneAtATime = job.scan().concurrent() || job.rewriter().deletes() ? null : new ReentrantLock();
    }

    @Nullable
    WriteWatcher newWatcher() {
        return job.rewriter().newWatcher();
    }

    /** For a row that the scan has just found. A failure goes to the handler, and leaves nothing to write. */
    WritePlan plan(Entity row) {
        WritePlan plan;
        try {
            plan = apply(row);
        } catch (RuntimeException e) {
            fail(row.key(), e);
            return WritePlan.NONE;
        }
        if (plan.isEmpty()) {
            unchanged.incrementAndGet();
        } else if (!job.rewriter().keepsIndexes() && plan.row().kind() != Write.Kind.DELETE) {
            indexes.beforeWriting(
                    plan.row().isConditional() ? row : null, plan.row().entity());
        }
        return plan;
    }

    /** The same for a row that has changed since, and may no longer be one of the job's. */
    WritePlan planAgain(@Nullable Entity present) {
        Entity row = present == null ? null : stillChosen(present);
        if (row != null) return plan(row);
        gone.incrementAndGet();
        return WritePlan.NONE;
    }

    private @Nullable Entity stillChosen(Entity row) {
        Selection selection = job.query().selection();
        if (!selection.conditions().hasRaw()) return checked(row);
        // Only the service can evaluate raw text. If that leaves no room for the two keys, the whole query has to be
        // searched.
        Selection point =
                selection.partitions(KeyRange.equalTo(row.partitionKey())).rows(KeyRange.equalTo(row.rowKey()));
        boolean fits = point.conditions().rawComparisons() + 2 <= ServiceLimits.MAX_COMPARISONS;
        Paging quiet = job.query().paging().withProgress(progress -> {});
        QuerySpec search = fits
                ? job.query().with(point).with(quiet.withPageSize(1))
                : job.query().with(quiet);
        try (Stream<Entity> rows = QueryRun.<Entity>loop(search, job.test(), RowSource::withCursors).stream()) {
            return rows.anyMatch(found -> found.key().equals(row.key())) ? row : null;
        }
    }

    private @Nullable Entity checked(Entity row) {
        return job.query()
                .selection()
                .reportingTo(rejected -> {})
                .check()
                .<Entity>before(job.test())
                .apply(row);
    }

    private WritePlan apply(Entity row) {
        if (oneAtATime != null) oneAtATime.lock();
        try {
            return job.rewriter().plan(row);
        } finally {
            if (oneAtATime != null) oneAtATime.unlock();
        }
    }

    /** Whether the job would leave this result of its own alone, so that going over the row again cannot change it twice. */
    boolean leavesAlone(Entity result) {
        try {
            if (checked(result) == null) return true;
            WritePlan again = apply(result);
            return again.isEmpty() || again.row().entity().equals(result);
        } catch (RuntimeException cannotTell) {
            return false;
        }
    }

    /** Reports a row, or throws if nobody takes such reports. */
    synchronized void fail(EntityKey key, RuntimeException cause) {
        if (job.onFailure() == null) throw cause;
        job.onFailure().accept(key, cause);
        failed.incrementAndGet();
    }
}
