package dev.tablewalk.examples;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Checkpoint;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Filter;
import dev.tablewalk.transfer.AccountBackup;
import dev.tablewalk.transfer.AccountBackupJob;
import dev.tablewalk.transfer.Backup;
import dev.tablewalk.transfer.BackupJob;
import dev.tablewalk.transfer.RowTemplate;
import dev.tablewalk.transfer.SyncJob;
import dev.tablewalk.transfer.UndoJob;
import dev.tablewalk.transfer.UpdateJob;
import dev.tablewalk.transfer.VerifyJob;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** The chores of the manual's guides, each as it is done from Java. */
final class Maintenance {
    private Maintenance() {}

    static long widen(Table orders) {
        // snippet: updateJob
        UpdateJob.Result result = UpdateJob.of(orders)
                .rename("Qty", "Quantity")
                .cast("Quantity", EdmType.INT64)
                .onFailure((key, cause) -> System.err.println(key + ": " + cause))
                .run();
        // end
        return result.failed();
    }

    static void move(TableService oldAccount, TableService newAccount) {
        // snippet: move
        for (String name : oldAccount.tables()) {
            SyncJob.of(oldAccount.table(name), newAccount.table(name))
                    .createTable(true)
                    .delete(true)
                    .run();
        }
        // end
    }

    static void rekey(Table orders, Table rekeyed) {
        // snippet: rekey
        RowTemplate keys = RowTemplate.none().partitionKey("{Customer:text}").rowKey("{RowKey:pad10}");
        SyncJob.of(orders, rekeyed)
                .createTable(true)
                .delete(true)
                .template(keys)
                .run();
        // end
    }

    static long closeAllAndUndo(TableService service, Path log) {
        // snippet: undo
        UpdateJob.of(service.table("orders"))
                .set("Status", "closed")
                .undoLog(log)
                .run();
        long left = UndoJob.of(log, service).run().left();
        // end
        return left;
    }

    static void restoreAccount(TableService service, TableService other, Path folder) {
        // snippet: backupAll
        AccountBackupJob.of(service, folder).keep(7).run();

        for (Backup backup : AccountBackup.latest(folder).checked().tables()) {
            SyncJob.of(backup, other.table(backup.table()))
                    .createTable(true)
                    .delete(true)
                    .run();
        }
        // end
    }

    static long backUpAndRestore(Table orders, Table restored, Path folder) {
        // snippet: backup
        BackupJob.of(orders, folder).keep(7).run();

        Backup latest = Backup.latest(folder, orders.name());
        SyncJob.of(latest, restored).createTable(true).delete(true).run();
        long differences = VerifyJob.of(restored, latest).run().different();
        // end
        return differences;
    }

    static long purge(Table events, Duration age) {
        // snippet: purge
        Filter old = Filter.lt("Timestamp", Instant.now().minus(age));
        long deleted = events.deleteAll(events.query().where(old).scan().maxRowsPerSecond(1000));
        // end
        return deleted;
    }

    static void copyUpperCased(Table source, Table target, Path checkpoint) {
        // snippet: scanAndWrite
        try (BulkWriter out = target.bulk().build()) {
            source.query()
                    .scan()
                    .checkpoint(Checkpoint.file(checkpoint))
                    .beforeCheckpoint(out::flush) // so that no row counts as done before it is written
                    .forEach(row -> out.upsert(row.toBuilder()
                            .set("Customer", row.getString("Customer").toUpperCase(Locale.ROOT))
                            .build()));
        }
        // end
    }
}
