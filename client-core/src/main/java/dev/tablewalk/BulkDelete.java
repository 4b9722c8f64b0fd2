package dev.tablewalk;

import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.StaleEntityException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Deletes the rows of a scan. */
final class BulkDelete {
    private BulkDelete() {}

    static long run(Table table, Scan<Entity> rows) {
        if (!rows.query.isRaw()) {
            throw new IllegalArgumentException(
                    "deleteAll goes by the query's filter alone, so it takes no query that was mapped with map or as");
        }
        AtomicLong late = new AtomicLong();
        Query<Entity> keys = rows.query.keys();
        BulkWriter.Builder settings = table.bulk().parallelism(rows.parallelism).onFailure(failure -> {
            if (failure.cause() instanceof StaleEntityException
                    || failure.cause().getCause() instanceof StaleEntityException) {
                if (deleteIfStillMatching(table, keys, failure.write().entity().key())) late.incrementAndGet();
            } else if (!(failure.cause() instanceof EntityNotFoundException)) {
                throw failure.cause();
            }
        });
        try (BulkWriter out = settings.build()) {
            rows.with(keys, scan -> scan.purpose = "delete")
                    .beforeCheckpoint(out::flush)
                    .forEach(out::delete);
            out.flush();
            return out.written() + late.get();
        }
    }

    /** The row changed after it was read, perhaps so that the filter no longer takes it. */
    private static boolean deleteIfStillMatching(Table table, Query<Entity> keys, EntityKey key) {
        Selection point =
                keys.selection.partitions(KeyRange.equalTo(key.partitionKey())).rows(KeyRange.equalTo(key.rowKey()));
        // With no room left for the two keys, the whole query has to be searched.
        Query<Entity> search = point.comparisons() <= Selection.MAX_COMPARISONS ? keys.with(point) : keys;
        try {
            return table.retryWhileStale(() -> {
                Optional<Entity> row =
                        search.stream().filter(found -> found.key().equals(key)).findFirst();
                row.ifPresent(table::delete);
                return row.isPresent();
            });
        } catch (EntityNotFoundException e) {
            return false;
        }
    }
}
