package dev.tablewalk.examples;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Checkpoint;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Copies a table and adds a column on the way. Kill it at any moment and run it again: it goes on from its checkpoint.
 * Arguments: source table, target table, checkpoint file. The account is that of AZURE_STORAGE_CONNECTION_STRING.
 */
public final class Migration {
    private Migration() {}

    public static void main(String[] args) {
        String account = System.getenv("AZURE_STORAGE_CONNECTION_STRING");
        if (account == null || args.length != 3) {
            System.err.println(
                    "Usage: set AZURE_STORAGE_CONNECTION_STRING, then Migration SOURCE TARGET CHECKPOINT_FILE");
            System.exit(2);
            return;
        }
        try (TableService service = TableService.fromConnectionString(account)) {
            migrate(service.table(args[0]), service.table(args[1]), Path.of(args[2]));
        }
    }

    private static void migrate(Table source, Table target, Path checkpoint) {
        target.createIfMissing();
        // snippet: migrate
        try (BulkWriter out = target.bulk().build()) {
            source.query()
                    .scan()
                    .parallelism(32)
                    .checkpoint(Checkpoint.file(checkpoint))
                    .checkpointEvery(Duration.ofSeconds(1))
                    .beforeCheckpoint(out::flush)
                    .onProgress(progress -> System.out.println(progress.rows() + " rows"))
                    .forEach(row ->
                            out.upsert(row.toBuilder().set("SchemaVersion", 2).build()));
        }
        // end
    }
}
