package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.keys.Keys;
import dev.tablewalk.support.Await;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.support.KeyShape;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The flags and output of sql and describe, imports of several files, and keys with codecs. */
@ExtendWith(EmbeddedTableExtension.class)
class QuestionsTest extends CommandTest {
    static final Instant NOON = Instant.parse("2024-02-29T12:00:00Z");
    EmbeddedTableService server;

    @BeforeEach
    void seed(EmbeddedTableService server) {
        this.server = server;
        name = "events";
        connect(server.connectionString());
        for (int hour = 0; hour < 5; hour++) {
            server.put(
                    name,
                    "0042",
                    Keys.reverseTicks().encode(NOON.plusSeconds(3600 * hour)) + "_x",
                    hour == 0 ? Map.of("Hour", hour) : Map.of("Hour", hour, "Phone", "+4420\u001b"));
        }
    }

    @Test
    void anAnswerComesInEachFormat() {
        String statement = "select Phone, -sum(Hour) as \"=n\" from events group by 1 order by 1";
        assertThat(ok("sql", statement).out())
                .isEqualTo("Phone        =n\n-----------  ---\n+4420\\u001B  -10\n             0\n");
        assertThat(ok("sql", statement, "--json").out())
                .isEqualTo("{\"Phone\":\"+4420\\u001B\",\"=n\":-10}\n{\"Phone\":null,\"=n\":0}\n");
        assertThat(ok("sql", statement, "--format", "csv").out()).isEqualTo("Phone,'=n\n\"'+4420\u001b\",-10\n,0\n");
        assertThat(ok("sql", statement, "--format", "vertical").out()).containsPattern("=n +Integer +-10");
        assertThat(ok("sql", "select count(*) n from events where Hour > ?", "--param", "2.6", "--json")
                        .out())
                .isEqualTo("{\"n\":2}\n");
        input = "\ufeffselect count(*) n\r\nfrom events where Phone <> ?;\r\n";
        assertThat(ok("sql", "-", "--param", "' or ''='", "--json").out()).isEqualTo("{\"n\":4}\n");
    }

    @Test
    void aBackupNeedsNoAccount() {
        ok("backup", folder, name);
        account = "";
        assertThat(ok("sql", "select count(*) n from events", "--backup", folder, "--json")
                        .out())
                .isEqualTo("{\"n\":5}\n");
        assertFails(run("sql", "from events", "--backup", folder, "--as-of", "2001-01-01"), "the oldest is from");
        assertMisused(run("sql", "from events", "--as-of", "2001-01-01"), "--backup");
    }

    @Test
    void aMistakeCostsNoScan() {
        assertMisused(run("sql", "from evnts"), "Did you mean events?");
        assertMisused(run("sql", "select 1", "--max-memory", "5"), "512MB");
        assertThat(ok("sql", "select Huor from events", "--explain").err()).contains("no column Huor, only Hour");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void temporaryFilesArePrivateAndGoneAfterCtrlC() throws Exception {
        ProcessBuilder command =
                process("sql", "select md5(i::varchar) from events, range(10000000000) r(i)", "--max-memory", "64MB");
        command.command().add(1, "-Djava.io.tmpdir=" + folder);
        Process process = command.start();
        try {
            Supplier<Stream<File>> spills =
                    () -> Stream.of(folder.toFile().listFiles(file -> file.isDirectory() && file.list().length > 0));
            Await.until(() -> spills.get().findAny().isPresent());
            assertThat(Files.getPosixFilePermissions(
                            spills.get().findAny().orElseThrow().toPath()))
                    .allMatch(permission -> permission.name().startsWith("OWNER"));
            process.toHandle().destroy();
            assertThat(process.waitFor()).isEqualTo(143);
            assertThat(folder).isEmptyDirectory();
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    void parquetGoesOutAndComesBack() {
        Path file = folder.resolve("events.parquet");
        ok("export", name, file);
        ok("import", "back", file, "--create");
        ok("verify", name, "back");
        assertMisused(run("export", name, "-", "--format", "parquet"), "pipe");
    }

    @Test
    void aSmallTableIsDescribedExactly() {
        ok("create", "nothing");
        assertThat(ok("describe").out())
                .containsPattern("Rows +5\n")
                .containsPattern("Phone +String in 80%")
                .contains("{19 digits}_x", "In all rows", "nothing: no rows");
        assertThat(ok("describe", name, "--json").out())
                .hasLineCount(1)
                .contains("\"rows\":{\"least\":5,\"most\":5,\"estimate\":false}", "\"types\":{\"Edm.String\":4}");
        assertFails(run("describe", "missing"), "missing");
    }

    @Test
    void aLargeTableIsEstimatedFromAFewHundredRequests() {
        KeyShape.GUID_PARTITIONS.generate(
                60_000, 1, (partition, row) -> server.put("large", partition, row, Map.of("N", 1)));
        long before = server.requestCount();
        String json = ok("describe", "large", "--json").out();
        assertThat(server.requestCount() - before).isLessThan(340);
        assertThat(60_000L).isBetween(number(json, "least"), number(json, "most"));
        assertThat(ok("describe", "large").out())
                .containsPattern("Rows +[\\d,]+ to [\\d,]+ \\(estimate\\)")
                .contains("{guid}", "In a sample of");
    }

    @Test
    void severalLogsLoadPastOneThatIsBroken() throws IOException {
        String now = LocalDateTime.now(ZoneOffset.UTC)
                .minusMinutes(1)
                .truncatedTo(ChronoUnit.SECONDS)
                .toString()
                .replace('T', ' ');
        Path old = file("a.log", "#Fields: date time\n2024-02-29 13:00:00\n");
        Path recent = file("c.log", "#Fields: date time\n" + now + "\n" + now + "\n");
        Path broken = file("b.log", "no log\n");
        assertMisused(run("import", "hits", old, folder.resolve("typo.log"), "--create"), "Nothing was imported");
        Jvm.Result result = run("import", "hits", old, broken, recent, "--create", "--json");
        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).contains("In all: 3 written", "1 of 3 files failed");
        assertThat(number(ok("import", "hits", old, recent, "--json").out(), "skipped"))
                .isEqualTo(3);
        assertThat(ok("count", "hits", "--partition-from", "{now-1h:instant}").out())
                .isEqualTo("2\n");
        assertThat(ok("sql", "from hits where PartitionKey >= ?", "--param", "{now-1h:instant}", "--explain")
                        .out())
                .contains("rows: PartitionKey >= '2");
    }

    String hours(String... flags) {
        return ok(Stream.concat(
                                Stream.of("query", name, "--json", "--select", "Hour", "--partition", "{42:pad4}"),
                                Stream.of(flags))
                        .toArray())
                .out()
                .lines()
                .map(line -> "" + number(line, "Hour"))
                .collect(Collectors.joining());
    }

    @Test
    void aRangeOfTimesNeedsNoArithmetic() {
        String one = "{2024-02-29T13:00Z:reverseTicks}";
        String three = "{2024-02-29 16:00:00+01:00:reverseTicks}";
        assertThat(hours("--row-from", one)).isEqualTo("4321");
        assertThat(hours("--row-from", one + "_")).isEqualTo("4321");
        assertThat(hours("--row-until", three)).isEqualTo("210");
        assertThat(hours("--row-from", one, "--row-until", three)).isEqualTo("21");
        assertThat(hours("--row-from", three, "--row-until", one)).isEqualTo("32");
        assertThat(hours("--row-prefix", one + "_")).isEqualTo("1");
    }

    @Test
    void aSlipInAKeyDeletesNothing() {
        assertMisused(run("delete", name, "--row-until", "{2024-02-29:revrseTicks}", "--yes"), "no codec");
        assertMisused(run("delete", name, "--row-until", "{2024-02-29T13:00:00Z}", "--yes"), "needs a codec");
        assertMisused(run("delete", name, "--row-until", "{2024-02-29:ticks", "--yes"), "brace");
        assertMisused(run("delete", name, "--row-until", "2024-02-29:ticks}", "--yes"), "brace");
        assertMisused(run("delete", name, "--row-from", "{2024-02-29:reverseTicks}_", "--yes"), "give both");
        assertMisused(run("delete", name, "--row-until", "{now-1h}", "--yes"), "needs a codec");
        assertMisused(run("delete", name, "--row-until", "{now-6m:instant}", "--yes"), "months or minutes");
        assertMisused(run("delete", name, "--row-until", "{2024-02-29:reverseTicks}", "--yes"), "give both");
        assertMisused(
                run(
                        "export",
                        name,
                        folder.resolve("a.jsonl"),
                        "--row-from",
                        "{now:instant}",
                        "--checkpoint",
                        folder.resolve("c")),
                "fixed time");
        assertThat(table.query().count()).isEqualTo(5);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{0f8fad5b}|{0f8fad5b}",
                "{\"a\":true}|{\"a\":true}",
                "{a:b}|{{a:b}}",
                "{2024-02-29}|{{2024-02-29}}"
            })
    void otherBracesAreText(String key, String typed) {
        server.put(name, key, "r", Map.of());
        assertThat(ok("count", name, "--partition", typed).out()).isEqualTo("1\n");
    }

    /** DuckDB's driver copies 2,048 rows at a time onto the heap, and crashes the JVM if they do not fit. */
    @Test
    void largeRowsFitASmallHeap() throws Exception {
        ProcessBuilder command =
                process("sql", "select i as rowid, repeat('x', 40000) from range(2100) r(i) order by i desc");
        command.command().add(1, "-Xmx64m");
        Jvm.Result result = Jvm.run(command);
        assertThat(result.exit()).isZero();
        assertThat(result.out().lines().filter(line -> line.contains("xxx")).map(line -> line.split(" ")[0]))
                .isEqualTo(
                        IntStream.range(0, 2100).mapToObj(i -> "" + (2099 - i)).toList());
    }
}
