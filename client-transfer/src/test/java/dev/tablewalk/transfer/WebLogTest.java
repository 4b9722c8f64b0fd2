package dev.tablewalk.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.EntityJson;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.Entity;
import dev.tablewalk.support.Golden;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(EmbeddedTableExtension.class)
class WebLogTest {
    static final String HEADER = """
            #Software: Microsoft Internet Information Services 10.0
            #Date: 2024-02-29 13:00:00
            #Fields: date time cs-uri-stem cs(User-Agent) sc-status time-taken
            """;
    static final String HIT = "2024-02-29 13:05:00 /検索 - 200 15\n";
    static final String LOG = HEADER + HIT + HIT + """
            2024-02-29 13:04:59 /b "quoted+agent 404 3000000000
            #Date: 2024-02-29 13:59:00
            #Fields: time date c-ip
            14:00:00 2024-02-29 192.0.2.1
            """;

    @TempDir
    Path folder;

    Table table;
    final List<String> notices = new ArrayList<>();

    @BeforeEach
    void connect(EmbeddedTableService server) {
        table = TableService.fromConnectionString(server.connectionString()).table("hits");
    }

    ImportJob job(String name, byte[] bytes) throws IOException {
        return ImportJob.of(Files.write(folder.resolve(name), bytes), table)
                .createTable(true)
                .rejects(folder.resolve("rejects.csv"))
                .listener(new TransferListener() {
                    @Override
                    public void onNotice(TransferReason reason, String message) {
                        notices.add(message);
                    }
                });
    }

    /** The rows that were written, skipped and rejected. */
    String load(String name, String text) throws IOException {
        return counts(job(name, text.getBytes(UTF_8)).run());
    }

    static String counts(ImportJob.Result result) {
        return result.written() + " " + result.skipped() + " " + result.rejected();
    }

    @Test
    void hitsGetTypedColumnsAndKeysInTheOrderOfTime() throws IOException {
        assertThat(load("a.log", LOG)).isEqualTo("4 0 0");
        Map<String, Object> twice = Map.of(
                "time",
                Instant.parse("2024-02-29T13:05:00Z"),
                "cs_uri_stem",
                "/検索",
                "sc_status",
                200,
                "time_taken",
                15L);
        assertThat(table.query().stream()
                        .sorted(Comparator.comparing(Entity::rowKey))
                        .map(Entity::properties))
                .containsExactly(
                        Map.of(
                                "time",
                                Instant.parse("2024-02-29T13:04:59Z"),
                                "cs_uri_stem",
                                "/b",
                                "cs_User_Agent",
                                "\"quoted+agent",
                                "sc_status",
                                404,
                                "time_taken",
                                3_000_000_000L),
                        twice,
                        twice,
                        Map.of("time", Instant.parse("2024-02-29T14:00:00Z"), "c_ip", "192.0.2.1"));
        String since = RowTemplate.key("{2024-02-29T13:05Z:instant}");
        assertThat(RowSelection.all()
                        .partitionFrom(since)
                        .rowFrom(since)
                        .query(table)
                        .count())
                .isEqualTo(3);
    }

    @Test
    void theKeysAreThoseThatAReleaseGave() throws Exception {
        load("a.log", LOG);
        for (Path file : Golden.all(
                "web-log-hits.jsonl", path -> ExportJob.of(table, path).run())) {
            assertThat(table.query())
                    .containsExactlyInAnyOrderElementsOf(Files.readAllLines(file).stream()
                            .map(EntityJson::read)
                            .toList());
        }
    }

    @Test
    void theSameHitsAreNotAddedAgainHoweverTheFileWasSaved() throws IOException {
        load("a.log", LOG);
        assertThat(load("renamed.txt", "\ufeff" + LOG.replace("\n", " \r\n") + "\0".repeat(1000)))
                .isEqualTo("0 4 0");
        assertThat(counts(job("wide.log", LOG.getBytes(StandardCharsets.UTF_16)).run()))
                .isEqualTo("0 4 0");
        assertThat(counts(ImportJob.of(new ByteArrayInputStream(LOG.getBytes(UTF_8)), table)
                        .rejects(folder.resolve("r.csv"))
                        .run()))
                .isEqualTo("0 4 0");
        assertThat(load("other-server.log", HEADER + HIT.replace("15", "16") + HIT))
                .isEqualTo("2 0 0");
    }

    @Test
    void aFileThatIsCutAtAnyByteGivesOnlyWholeHits() throws IOException {
        byte[] bytes = LOG.getBytes(UTF_8);
        long written = 0;
        for (int length = 0; length <= bytes.length; length++) {
            ImportJob.Result result = job("a.log", Arrays.copyOf(bytes, length)).run();
            assertThat(result.rejected()).isZero();
            written += result.written();
        }
        assertThat(written).isEqualTo(4);
        assertThat(notices).anyMatch(notice -> notice.contains("left for the next import"));
    }

    @Test
    void aFileMayGrowWhileItIsRead() throws IOException {
        ImportJob job = job("a.log", (HEADER + HIT.repeat(5000)).getBytes(UTF_8))
                .onProgress(progress -> {
                    try {
                        Files.writeString(folder.resolve("a.log"), HIT, StandardOpenOption.APPEND);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
        assertThat(counts(job.run())).isEqualTo("5000 0 0");
    }

    @Test
    void theUnfinishedLineOfAnOldFileIsRejected() throws IOException {
        ImportJob job = job("a.log", (HEADER + HIT + HIT.strip()).getBytes(UTF_8));
        Files.setLastModifiedTime(folder.resolve("a.log"), FileTime.from(Instant.EPOCH));
        assertThat(job.run().exampleReject().orElseThrow()).contains("line 5", "no line break");
    }

    @Test
    void mendingABadLineAddsThatLineAlone() throws IOException {
        assertThat(load(
                        "a.log",
                        HEADER + HIT + "2024-02-29 13:05:00 /a - OK 1\n2024-02-30 13:05:00 /a - 200 1\nshort\n" + HIT))
                .isEqualTo("2 0 3");
        assertThat(Files.readString(folder.resolve("rejects.csv")))
                .contains("no whole number", "no date and time", "1 values for 6 fields");
        assertThat(load("a.log", HEADER + HIT + "2024-02-29 13:05:00 /a - 200 1\n" + HIT))
                .isEqualTo("1 2 0");
    }

    @Test
    void equalLinesThatLieFarApartStaySeparateAndTheLoadIsSpread() throws IOException {
        String between = IntStream.range(0, 51_000)
                .mapToObj(i -> "2024-02-29 13:05:00 /" + i + " - 200 1\n")
                .collect(Collectors.joining());
        assertThat(load("a.log", HEADER + HIT + between + HIT)).isEqualTo("51002 0 0");
        assertThat(table.partitionKeys()).hasSize(16);
    }

    @Test
    void withoutADateFieldTheDayIsTheHeadersUntilMidnight() throws IOException {
        assertThat(load(
                        "a.log",
                        "#Date: 2024-02-29 23:00:00\n#Fields: time c-ip\n23:59:59 a\n00:00:01 b\n23:59:59 c\n"))
                .isEqualTo("1 0 2");
    }

    @Test
    void anotherKindOfLogIsRefused() {
        assertThatThrownBy(() -> load("app.log", "INFO started\n")).hasMessageContaining("no W3C log");
    }

    @Test
    void parquetNamesTheLibraryThatItNeeds() {
        table.create();
        assertThatThrownBy(ExportJob.of(table, folder.resolve("x.parquet"))::run)
                .hasMessageContaining("tablewalk-sql");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void importingAgainCostsAFewRequestsForEachBatch(EmbeddedTableService server) throws IOException {
        String log = HEADER
                + IntStream.range(0, 3000)
                        .mapToObj(i -> "2024-02-29 13:%02d:%02d / - 200 1\n".formatted(i / 60, i % 60))
                        .collect(Collectors.joining());
        load("a.log", log);
        long before = server.requestCount();
        assertThat(load("a.log", log + HIT)).isEqualTo("1 3000 0");
        assertThat(server.requestCount() - before).isLessThan(600);
    }

    @Test
    void hitsWhoseReplyWasLostCountAsWritten(EmbeddedTableService server) throws IOException {
        table.create();
        server.faults(Faults.seeded(1).lostReplies(0.3));
        assertThat(load("a.log", HEADER + HIT.repeat(500))).isEqualTo("500 0 0");
    }
}
