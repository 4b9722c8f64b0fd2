package dev.tablewalk.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.Query;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.support.KeyShape;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(EmbeddedTableExtension.class)
class MigrationTest {
    @Test
    void aKilledMigrationResumesAndChangesEachRowOnce(EmbeddedTableService server, @TempDir Path folder)
            throws Exception {
        KeyShape.SKEWED_TENANTS.generate(
                40_000, 1, (partition, row) -> server.put("orders", partition, row, Map.of("Price", 3L)));
        server.faults(
                Faults.seeded(1).latency(Duration.ofMillis(400)).shortPages(1).lostReplies(0.02));
        Path checkpoint = folder.resolve("checkpoint");
        ProcessBuilder command = Jvm.command(List.of(), Migration.class, "orders", checkpoint.toString());
        command.environment().put("AZURE_STORAGE_CONNECTION_STRING", server.connectionString());

        Process first = command.start();
        try {
            assertThat(first.inputReader().lines().anyMatch(line -> rows(line) > 8000 && Files.exists(checkpoint)))
                    .isTrue();
        } finally {
            first.destroyForcibly().waitFor();
        }
        server.faults(Faults.none());
        Query<Entity> migrated = Basics.connect(server.connectionString())
                .table("orders")
                .query()
                .where(Filter.eq("SchemaVersion", 2).and(Filter.eq("Price", 300L)));
        assertThat(migrated.count()).isBetween(1L, 39_999L);

        List<String> lines = Jvm.run(command).out().lines().toList();
        assertThat(rows(lines.get(0))).as("where the second run started").isGreaterThan(1000);
        assertThat(lines).contains("40000 rows");
        assertThat(migrated.count()).isEqualTo(40_000);
    }

    static long rows(String line) {
        return Long.parseLong(line.split(" ")[0]);
    }
}
