package dev.tablewalk;

import dev.tablewalk.internal.write.RowFaults;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.WriteFailure;
import dev.tablewalk.spi.CopyRows;

/** Deletes the copies whose originals are gone, so that deleting whole partitions leaves them empty. */
final class OrphanCopies {
    private OrphanCopies() {}

    static void deleteWithin(Table table, Query<Entity> rows) {
        Query<Entity> copies = Query.of(rows.spec().with(rows.spec().paging().withProgress(progress -> {})))
                .rowKeys(CopyRows.KEYS)
                .select();
        Table patient = table.asJob();
        try (BulkWriter out = table.bulk().onFailure(OrphanCopies::refused).build()) {
            copies.scan()
                    .forEachPage(page -> CopyRows.orphansAmong(page, keys -> patient.getAll(keys, CopyRows.PROPERTY))
                            .forEach(out::delete));
        }
    }

    /** A copy that has changed or gone since it was read is somebody else's business. */
    private static void refused(WriteFailure failure) {
        if (!RowFaults.isConflict(RowFaults.lastFailure(failure.cause()))) throw failure.cause();
    }
}
