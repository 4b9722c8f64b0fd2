package dev.tablewalk.examples;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.transfer.ImportJob;
import java.io.IOException;
import java.io.InputStream;

/** Loads a log from IIS, and reads one hour of it without a table scan. */
public final class IisLogs {
    private IisLogs() {}

    public static void main(String[] args) throws IOException {
        try (Sandbox sandbox = new Sandbox("hits", attempt -> {});
                InputStream log = requireNonNull(IisLogs.class.getResourceAsStream("made-up.log"))) {
            Table hits = sandbox.table;
            // snippet: logs
            long loaded = ImportJob.of(log, hits).run().written();
            Query<Entity> hour = hits.query().partitions(KeyRange.prefix("2024-02-29T13"));
            // end
            Sandbox.OUT.println("Loaded " + loaded + " hits. From 13:00 to 14:00: " + hour.count() + " hits");
        }
    }
}
