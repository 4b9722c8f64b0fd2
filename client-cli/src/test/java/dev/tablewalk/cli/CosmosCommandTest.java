package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.model.Filter;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CosmosCommandTest extends CommandTest {
    final EmbeddedTableService server = EmbeddedTableService.startCosmos();

    @BeforeEach
    void fill() {
        name = "Order_lines";
        connect(server.connectionString());
        for (int i = 0; i < 1500; i++) server.put(name, "p" + i % 7, "r" + i, Map.of("N", i));
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.jsonl", "out.csv", "out.parquet"})
    void anExportComesBackWhole(String file) {
        ok("export", name, folder.resolve(file));
        ok("import", "order_lines", folder.resolve(file), "--create");
        assertThat(ok("verify", name, "order_lines").err()).contains("Equal: 1,500 rows");
    }

    @Test
    void questionsGetTheRightAnswers() {
        assertThat(ok("count", name, "--filter", "not (Absent eq 1) and Timestamp gt datetime'2020-01-01T00:00:00Z'")
                        .out())
                .isEqualTo("1500\n");
        assertThat(ok(
                                "sql",
                                "select min(N), count(*) from Order_lines where PartitionKey in ('p1', 'p5')",
                                "--format",
                                "csv")
                        .out())
                .contains("1,429");
        assertThat(ok("partitions", name).out()).hasLineCount(7);
        assertThat(ok("describe", name).out()).contains("at least", "Int32");
        assertFails(run("get", "missing", "p", "r"), "does not exist");
    }

    @Test
    void aJobWithItsCheckpointInATableIsUndone() {
        Path log = folder.resolve("update.undo");
        ok(
                "update",
                name,
                "--set",
                "N=0",
                "--yes",
                "--undo-log",
                log,
                "--checkpoint-table",
                "jobs",
                "--checkpoint",
                "zero");
        assertThat(table.query().where(Filter.eq("N", 0)).count()).isEqualTo(1500);
        ok("undo", log, "--yes");
        assertThat(table.query().where(Filter.eq("N", 0)).count()).isOne();
    }

    @Test
    void aReservedNameIsRefusedBeforeAnyRowIsWritten() throws IOException {
        assertThat(load(file("in.csv", "PartitionKey,RowKey,id\np,r,1\n")).err()
                        + (Files.exists(rejects()) ? Files.readString(rejects()) : ""))
                .contains("reserves");
        assertThat(run("update", name, "--set", "ttl=5", "--yes").err()).contains("reserves");
        assertThat(table.query()).hasSize(1500).allMatch(row -> row.names().size() == 1);
    }
}
