package dev.tablewalk.examples;

import dev.tablewalk.Checkpoint;
import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.UpdateResult;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Changes every row of a table while other programs write it. Kill it at any moment and run it again: it goes on from its checkpoint.
 * Arguments: the table and a checkpoint file. The account is that of AZURE_STORAGE_CONNECTION_STRING.
 */
public final class Migration {
    private Migration() {}

    public static void main(String[] args) {
        String account = System.getenv("AZURE_STORAGE_CONNECTION_STRING");
        if (account == null || args.length != 2) {
            System.err.println("Usage: set AZURE_STORAGE_CONNECTION_STRING, then Migration TABLE CHECKPOINT_FILE");
            System.exit(2);
            return;
        }
        try (TableService service = TableService.fromConnectionString(account)) {
            migrate(service.table(args[0]), Path.of(args[1]));
        }
    }

    private static void migrate(Table orders, Path checkpoint) {
        // snippet: migrate
        Scan<Entity> all = orders.query()
                .scan()
                .checkpoint(Checkpoint.file(checkpoint))
                .checkpointEvery(Duration.ofSeconds(1))
                .onProgress(progress -> System.out.println(progress.rows() + " rows"));

        UpdateResult result = orders.updateAll(all, row -> {
            if (row.has("SchemaVersion")) return row; // done already, so it costs no write
            return row.toBuilder()
                    .set("Price", row.getLong("Price") * 100) // from euros to cents
                    .set("SchemaVersion", 2)
                    .build();
        });
        // end
        System.out.println(result);
    }
}
