package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.cli.terminal.TextWidth;
import dev.tablewalk.model.Entity;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The small commands, pipes, and what a script in cron relies on. */
@ExtendWith(EmbeddedTableExtension.class)
class EverydayCommandsTest extends CommandTest {
    EmbeddedTableService server;

    @BeforeEach
    void seed(EmbeddedTableService server) {
        this.server = server;
        connect(server.connectionString());
        CommandContract.ROWS.forEach(table::insert);
    }

    @Test
    void getShowsTypesAndHasItsOwnCodeForAMissingRow() {
        table.insert(Entity.builder("p", "r").set("N", 5L).build());
        assertThat(ok("get", name, "p", "r").out()).containsPattern("N +Int64 +5");
        assertThat(run("get", name, "p", "other").exit()).isEqualTo(5);
        assertFails(run("get", "missing", "p", "r"), "missing");
    }

    @Test
    void dropAsksFirst() {
        ok("create", "fresh");
        assertFails(run("create", "fresh"), "--if-missing");
        ok("create", "fresh", "--if-missing");
        assertThat(run("drop", "fresh").exit()).isEqualTo(1);
        terminal = true;
        input = "no\n";
        assertThat(run("drop", "fresh").exit()).isEqualTo(1);
        assertThat(table("fresh").exists()).isTrue();
        input = "yes\n";
        ok("drop", "fresh");
        assertThat(table("fresh").exists()).isFalse();
        assertFails(run("drop", "fresh", "--yes"), "fresh");
    }

    @Test
    void agesChooseRowsByTimestamp() {
        assertThat(ok("count", name, "--older-than", "90d").out()).isEqualTo("0\n");
        assertThat(ok("count", name, "--newer-than", "1h").out()).isEqualTo(CommandContract.ROWS.size() + "\n");
        assertMisused(run("count", name, "--older-than", "90"), "90");
    }

    @Test
    void aQueryFitsTheTerminalAndKeepsItsOrderInParallel() {
        for (int i = 0; i < 2500; i++) {
            server.put(
                    "wide",
                    "p" + i % 9,
                    "r" + i,
                    IntStream.range(0, 8).boxed().collect(Collectors.toMap(n -> "Column" + n, n -> "営業 ".repeat(12))));
        }
        assertThat(ok("query", "wide", "--json", "--parallelism", 8).out())
                .isEqualTo(ok("query", "wide", "--json").out());
        terminal = true;
        for (String format : List.of("table", "vertical")) {
            assertThat(ok("query", "wide", "--limit", 3, "--format", format)
                            .out()
                            .lines())
                    .hasSizeGreaterThan(3)
                    .allSatisfy(line -> assertThat(TextWidth.of(line)).isLessThanOrEqualTo(100));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"jsonl", "csv"})
    void rowsPassThroughAPipe(String format) {
        input = ok("export", name, "-", "--format", format).out();
        ok("import", "piped", "-", "--create");
        ok("verify", name, "piped");
        assertMisused(run("import", "piped", "-", "--checkpoint", folder.resolve("c")), "pipe");
        assertMisused(run("export", name, "-", "--checkpoint", folder.resolve("c")), "pipe");
    }

    @Test
    void plainCsvHasNoTypeColumns() {
        assertThat(ok("export", name, "-", "--plain").out())
                .startsWith("PartitionKey,RowKey,")
                .doesNotContain("@type");
    }

    @Test
    void aSummaryIsOneLineOfJsonAlsoAfterAFailure() {
        Jvm.Result copied = ok("copy", name, "other", "--create", "--json", "--quiet");
        assertThat(copied.err()).isEmpty();
        assertThat(copied.out())
                .isEqualTo(
                        "{\"command\":\"copy\",\"source\":\"%s\",\"target\":\"%s\",\"rows\":%d,\"alreadyComplete\":false,\"status\":\"ok\",\"exitCode\":0}\n"
                                .formatted(table.uri(), table("other").uri(), CommandContract.ROWS.size()));
        Jvm.Result failed = run("copy", name, "missing", "--json", "--quiet");
        assertFails(failed, "--create");
        assertThat(failed.out()).hasLineCount(1).contains("\"status\":\"failed\",\"exitCode\":1", "\"error\":");
        assertThat(run("count", name, "--bogus", "--json").out())
                .hasLineCount(1)
                .contains("\"status\":\"usage\"", "--bogus");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "count a-b",
                "count rows --parallelism 0",
                "query rows --limit -1",
                "delete rows",
                "update rows --yes",
                "update rows --cast N=Float32 --yes",
                "update rows --set RowKey=1 --yes",
                "update rows --set N --yes",
                "verify rows rows",
                "verify rows",
                "verify --all-tables",
                "sync rows ROWS",
                "sync rows",
                "copy rows rows",
                "copy rows other --row-key {id",
                "copy rows other --row-key {id:pad}",
                "export rows rows.txt",
                "export rows rows.csv --rerun",
                "backup b --keep 0",
                "restore b rows --as-of yesterday",
                "sas rows",
                "get rows a/b c",
                "sync rows other --delete --older-than 1d",
                "import rows in.csv --type N=Float32"
            })
    void everyArgumentErrorExitsWithTwo(String line) {
        Jvm.Result result = run((Object[]) line.split(" "));
        assertThat(result.exit()).as(result.err()).isEqualTo(2);
    }

    @Test
    void everyHelpHasAnExampleAndFitsEightyColumns() {
        Main.parser(terminal(OutputStream.nullOutputStream(), OutputStream.nullOutputStream()))
                .getSubcommands()
                .keySet()
                .forEach(command -> {
                    String help = ok(command, "--help").out();
                    assertThat(help).contains("Example:").doesNotContainPattern(".{81}");
                    if (help.contains("--filter=")) assertThat(help).contains("5L", "datetime'", "guid'");
                });
    }

    @Test
    void theCommandThatInspectPrintsMendsTheKeys() {
        for (int i = 0; i < 1200; i++) server.put("orders", "p" + i % 40, "order-" + i, Map.of());
        String advice = ok("inspect", "orders")
                .out()
                .lines()
                .filter(line -> line.startsWith("    tablewalk "))
                .findFirst()
                .orElseThrow();
        ok((Object[])
                advice.strip().substring("tablewalk ".length()).replace("'", "").split(" "));
        assertThat(ok("inspect", "ordersNew").out()).contains("1,200 rows").doesNotContain("Unpadded");
    }
}
