package dev.tablewalk.internal.bulk;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.query.QueryRun;
import dev.tablewalk.internal.query.QuerySpec;
import dev.tablewalk.internal.query.RowSource;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.internal.scan.CheckpointPlan;
import dev.tablewalk.internal.scan.ScanProgress;
import dev.tablewalk.internal.scan.ScanRun;
import dev.tablewalk.internal.scan.ScanSettings;
import dev.tablewalk.internal.transport.JobControl;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Waiting;
import dev.tablewalk.model.Write;
import dev.tablewalk.model.WriteFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Deletes the rows that a scan finds. Each delete is conditional, so a row that changes meanwhile is looked at again. */
public final class BulkDelete {

    private final QuerySpec keys;
    private final Function<Entity, @Nullable Entity> test;
    private final ScanSettings scan;
    private final BulkDispatcher out;
    private final GroupDelete groups;
    private final AtomicLong deletedDirectly = new AtomicLong();

    /** Kept so that the scan's listener also hears when the deletes are waiting. */
    private ScanProgress latest = new ScanProgress(0, 0, 0, Duration.ZERO, Optional.empty());

    private BulkDelete(
            TableApi api,
            String table,
            QuerySpec keys,
            Function<Entity, @Nullable Entity> test,
            Function<Entity, List<Write>> dependents,
            ScanSettings scan) {

        this.scan = scan;
        this.keys = keys;
        this.test = test;
        out = new BulkDispatcher(
                api,
                table,
                BulkSettings.DEFAULTS
                        .withParallelism(scan.parallelism())
                        .withFailureHandler(this::refused)
                        .withProgress(progress -> progress.waiting().ifPresent(this::reportWaiting))
                        .withCancellation(scan.cancelled()));
        groups = new GroupDelete(api.inJob(JobControl.ofSeparateCalls(api)), table, dependents);
    }

    /** Returns how many rows this run deleted. The test gives null for a row that stays. */
    public static long run(
            TableApi api,
            String table,
            QuerySpec keys,
            Function<Entity, @Nullable Entity> test,
            Function<Entity, List<Write>> dependents,
            ScanSettings scan) {
        return new BulkDelete(api, table, keys, test, dependents, scan).run();
    }

    private long run() {
        try (out) {
            CheckpointPlan checkpoints =
                    scan.checkpoints().withPurpose("delete").withStep(out::flush);
            ScanRun.<Entity>run(
                    keys,
                    scan.withCheckpoints(checkpoints).withProgress(this::report).withConcurrentConsumer(),
                    test,
                    this::delete);
            out.flush();
            return out.progress().written() + deletedDirectly.get();
        } catch (BulkWriteException e) {
            if (!scan.cancelled().getAsBoolean()) throw e;
            CancellationException cancelled = new CancellationException("The scan was cancelled");
            cancelled.addSuppressed(e);
            throw cancelled;
        }
    }

    private void delete(List<Entity> page) {
        List<Entity> owners = new ArrayList<>();
        for (Entity row : page) {
            if (groups.dependents().apply(row).isEmpty()) {
                out.write(Write.delete(row));
            } else {
                owners.add(row);
            }
        }
        List<Entity> again = groups.deleteAll(owners);
        deletedDirectly.addAndGet(owners.size() - again.size());
        for (Entity row : again) {
            if (deleteIfStillMatching(row.key())) deletedDirectly.incrementAndGet();
        }
    }

    private synchronized void report(ScanProgress progress) {
        latest = progress;
        scan.onProgress().accept(progress);
    }

    private synchronized void reportWaiting(Waiting waiting) {
        report(new ScanProgress(
                latest.rows(), latest.pages(), latest.ranges(), latest.elapsed(), Optional.of(waiting)));
    }

    private void refused(WriteFailure failure) {
        TableException cause = failure.cause();
        if (cause instanceof StaleEntityException || cause.getCause() instanceof StaleEntityException) {
            if (deleteIfStillMatching(failure.write().entity().key())) deletedDirectly.incrementAndGet();
        } else if (!(cause instanceof EntityNotFoundException)) {
            throw cause;
        }
    }

    /** The row changed after it was read, perhaps so that the filter no longer takes it. */
    private boolean deleteIfStillMatching(EntityKey key) {
        TableApi api = out.api().readingPartition(key.partitionKey());
        Selection point = keys.selection()
                .partitions(KeyRange.equalTo(key.partitionKey()))
                .rows(KeyRange.equalTo(key.rowKey()));
        // If a raw filter leaves no room for the two keys, the whole query has to be searched.
        boolean fits = point.conditions().rawComparisons() + 2 <= ServiceLimits.MAX_COMPARISONS;
        QuerySpec search = (fits ? keys.with(point) : keys).with(api);
        try {
            return api.retryWhileStale(() -> {
                try (Stream<Entity> rows = QueryRun.<Entity>loop(search, test, RowSource::withCursors).stream()) {
                    Optional<Entity> row =
                            rows.filter(found -> found.key().equals(key)).findFirst();
                    row.ifPresent(found -> groups.delete(List.of(found)));
                    return row.isPresent();
                }
            });
        } catch (EntityNotFoundException e) {
            return false;
        }
    }
}
