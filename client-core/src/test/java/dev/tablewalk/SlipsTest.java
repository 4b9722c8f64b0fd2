package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A slip in the arguments of a destructive job stops it before its first write. */
@ExtendWith(EmbeddedTableExtension.class)
class SlipsTest {
    static final int ROWS = 3000;

    EmbeddedTableService server;
    Table table;

    @BeforeEach
    void seed(EmbeddedTableService server) {
        this.server = server;
        table = Fixtures.connect(server).build().table("rows");
        for (int i = 0; i < ROWS; i++) {
            server.put(
                    "rows",
                    "p" + i / 1000,
                    "r" + i,
                    Map.of("N", i, "Status", i % 2 == 0 ? "keep" : "old", "Keep", i % 2 == 0));
        }
        server.put("rows", "z", "last", Map.of("N", -1, "Hold", true));
    }

    Scan<Entity> where(String filter) {
        return table.query().where(Filter.parse(filter)).scan();
    }

    void assertRefused(Scan<Entity> rows, String... words) {
        server.clearRequests();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> table.deleteAll(rows))
                .withMessageContainingAll(words);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> table.updateAll(rows, UpdateAllTest.COUNT_UP, (key, cause) -> {}))
                .withMessageContainingAll(words);
        assertThat(server.requests()).allMatch(request -> request.method().equals("GET"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            not (status eq 'keep')           | Did you mean Status?
            status eq 'old'                  | Did you mean Status?
            not (Stauts eq 'keep')           | Did you mean Status?
            N lt 5 or Colour eq 'red'        | No row has a property Colour
            not (Keep eq 'true')             | holds an Edm.Boolean
            N ge 0 and not (Hold eq 'true')  | Edm.String
            not (partitionkey eq 'p0')       | Did you mean PartitionKey?
            PartitionKey ge ''               | empty prefix
            """)
    void aFilterThatCannotMeanWhatItSaysIsRefused(String filter, String cause) {
        assertRefused(where(filter), cause, "allowColumn(");
    }

    @Test
    void anEmptyPrefixIsRefused() {
        assertRefused(table.query().partitions(KeyRange.prefix("")).scan(), "empty prefix", "PartitionKey");
        assertRefused(table.query().rowKeys(Keys.text().prefix("")).scan(), "empty prefix", "RowKey");
        assertRefused(table.query().where(Filter.startsWith("Status", "")).scan(), "empty prefix", "Status");
    }

    @Test
    void aSecondSpellingOfAColumnIsNotAdded() {
        UnaryOperator<Entity> slip = row -> row.toBuilder().set("status", "new").build();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> table.updateAll(table.query().partition("p0").scan(), slip))
                .withMessageContainingAll("status beside Status", "allowColumn(\"status\")");
        assertThat(table.query()).noneMatch(row -> row.has("status"));

        assertThat(table.updateAll(
                                where("N eq 1"),
                                row -> slip.apply(row).toBuilder()
                                        .remove("Status")
                                        .build())
                        .changed())
                .isOne();
        assertThat(table.updateAll(where("N eq 2").allowColumn("status"), slip).changed())
                .isOne();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Status eq 'none'                       | 0
            Hold eq false                          | 0
            Hold eq true                           | 1
            N lt 10 and not (Hold eq true)         | 10
            not (Hold eq true)                     | 3000
            N lt 2.5                               | 4
            """)
    void aRareColumnOrAQuietNightIsNoSlipAndCostsNoSecondPass(String filter, long rows) {
        long before = server.rowsExamined();
        assertThat(table.deleteAll(where(filter))).isEqualTo(rows);
        assertThat(server.rowsExamined() - before).isLessThan(ROWS + 300);
        assertThat(table.query().count()).isEqualTo(ROWS + 1 - rows);
    }

    @Test
    void aColumnThatOnlyOtherPartitionsHaveIsNoSlip() {
        assertThat(table.deleteAll(where("PartitionKey eq 'p1' and not (Hold eq true)")))
                .isEqualTo(1000);
    }

    @Test
    void moreRowsThanCanBeHeldBackWaitForASearch() {
        String big = "x".repeat(30_000);
        for (int i = 0; i < 600; i++) server.put("rows", "a", "r" + i, Map.of("N", 0, "Text", big));
        assertRefused(where("not (hold eq true)"), "hold");
        assertThat(table.updateAll(where("not (Hold eq true)").parallelism(1), UpdateAllTest.COUNT_UP)
                        .changed())
                .isEqualTo(ROWS + 600);
    }

    @Test
    void anEmptyTableHasNoSlips() {
        server.clearRows();
        assertThat(table.deleteAll(where("Anything eq 1"))).isZero();
    }

    @Test
    void aRefusedJobLeavesNoCheckpointThatWouldSkipTheCheck(@TempDir Path folder) {
        Scan<Entity> slip = where("not (status eq 'keep')")
                .checkpoint(Checkpoint.file(folder.resolve("state")))
                .checkpointEvery(Duration.ZERO);
        assertRefused(slip, "status");
        assertRefused(slip, "status");
        assertThat(table.deleteAll(slip.allowColumn("status"))).isEqualTo(ROWS + 1);
    }
}
