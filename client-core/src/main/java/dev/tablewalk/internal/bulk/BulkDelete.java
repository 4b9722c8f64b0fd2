package dev.tablewalk.internal.bulk;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.query.QueryRun;
import dev.tablewalk.internal.query.QuerySpec;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.internal.scan.CheckpointPlan;
import dev.tablewalk.internal.scan.ScanRun;
import dev.tablewalk.internal.scan.ScanSettings;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.model.WriteFailure;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Deletes the rows that a scan finds. Each delete is conditional, so a row that changes meanwhile is looked at again. */
public final class BulkDelete {
    private final TableApi api;
    private final String table;
    private final QuerySpec keys;
    private final AtomicLong deletedSingly = new AtomicLong();

    private BulkDelete(TableApi api, String table, QuerySpec rows) {
        this.api = api;
        this.table = table;
        keys = rows.keysOnly();
    }

    /** Returns how many rows this run deleted. */
    public static long run(TableApi api, String table, QuerySpec rows, ScanSettings scan) {
        return new BulkDelete(api, table, rows).run(scan);
    }

    private long run(ScanSettings scan) {
        BulkSettings bulk =
                BulkSettings.DEFAULTS.withParallelism(scan.parallelism()).withFailureHandler(this::refused);
        try (BulkDispatcher out = new BulkDispatcher(api, table, bulk)) {
            CheckpointPlan checkpoints =
                    scan.checkpoints().withPurpose("delete").withStep(out::flush);
            ScanRun.<Entity>run(
                    keys,
                    scan.withCheckpoints(checkpoints),
                    row -> row,
                    page -> page.forEach(row -> out.write(Write.delete(row))));
            out.flush();
            return out.written() + deletedSingly.get();
        }
    }

    private void refused(WriteFailure failure) {
        TableException cause = failure.cause();
        if (cause instanceof StaleEntityException || cause.getCause() instanceof StaleEntityException) {
            if (deleteIfStillMatching(failure.write().entity().key())) deletedSingly.incrementAndGet();
        } else if (!(cause instanceof EntityNotFoundException)) {
            throw cause;
        }
    }

    /** The row changed after it was read, perhaps so that the filter no longer takes it. */
    private boolean deleteIfStillMatching(EntityKey key) {
        Selection point = keys.selection()
                .partitions(KeyRange.equalTo(key.partitionKey()))
                .rows(KeyRange.equalTo(key.rowKey()));
        // With no room left for the two keys, the whole query has to be searched.
        QuerySpec search = point.comparisons() <= ServiceLimits.MAX_COMPARISONS ? keys.with(point) : keys;
        try {
            return api.retryWhileStale(() -> {
                try (Stream<Entity> rows = new QueryRun<Entity>(search, row -> row).stream()) {
                    Optional<Entity> row =
                            rows.filter(found -> found.key().equals(key)).findFirst();
                    row.ifPresent(found -> api.write(table, Write.delete(found)));
                    return row.isPresent();
                }
            });
        } catch (EntityNotFoundException e) {
            return false;
        }
    }
}
