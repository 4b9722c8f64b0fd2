package dev.tablewalk.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.EntityJson;
import dev.tablewalk.model.Entity;
import dev.tablewalk.support.Project;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.PartialFile;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them. */
class SavedFilesTest extends JobTest {
    static final String CSV = """
            PartitionKey,RowKey,Name,Price,Price@type,When,When@type
            007,1,営業,12.5,Edm.Double,2024-02-29T13:05:00Z,Edm.DateTime
            007,2,b,1234.25,Edm.Double,2024-03-14T00:00:00Z,Edm.DateTime
            """;
    static final List<Entity> ROWS =
            List.of(row("1", "営業", 12.5, "2024-02-29T13:05:00Z"), row("2", "b", 1234.25, "2024-03-14T00:00:00Z"));

    static Entity row(String key, String name, double price, String when) {
        return Entity.builder("007", key)
                .set("Name", name)
                .set("Price", price)
                .set("When", Instant.parse(when))
                .build();
    }

    Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    ImportJob.Result load(Path file) {
        return ImportJob.of(file, target).rejects(folder.resolve("rejects.csv")).run();
    }

    void assertUnreadable(Path file, String message) {
        assertThatThrownBy(() -> load(file))
                .isInstanceOf(TransferException.class)
                .hasMessageContaining(message);
    }

    static Stream<byte[]> sameCsv() {
        Stream<String> texts = Stream.of(
                "\ufeff" + CSV,
                CSV.replace("\n", "\r\n"),
                CSV.replace('\n', '\r'),
                CSV.replace(',', '\t'),
                CSV.replace(",", ", "),
                CSV.strip(),
                "sep=;\n" + CSV.replace(',', ';').replace("12.5", "12,5").replace("1234.25", "1.234,25"),
                "Prices, \"2024\n\n" + CSV.replace("\n", "\n,,,\n\n"),
                CSV.replace("PartitionKey,RowKey", " partition key ,ROWKEY")
                        .replace("@type", "@Type")
                        .replace("Edm.", ""),
                CSV.replace("\n", ",\n"),
                CSV.replace("2024-02-29T13:05:00Z", "2/29/2024 1:05:00 PM")
                        .replace("2024-03-14T00:00:00Z", "14.03.2024"),
                CSV.replace("2024-02-29T13:05:00Z", "2024/02/29 22:05 +0900")
                        .replace("2024-03-14T00:00:00Z", "14 March 2024"),
                CSV.replace("12.5", "1.25E+01"),
                CSV.replace("25,Edm.Double", "25,").replace("00:00Z,Edm.DateTime", "00:00Z,"));
        return Stream.concat(
                texts.map(text -> text.getBytes(UTF_8)),
                Stream.of(CSV.getBytes(StandardCharsets.UTF_16), CSV.getBytes(StandardCharsets.UTF_16LE)));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("sameCsv")
    void csvGivesTheSameRows(byte[] bytes) throws IOException {
        assertThat(load(Files.write(folder.resolve("in.csv"), bytes)).written()).isEqualTo(2);
        assertThat(target.query()).containsExactlyElementsOf(ROWS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\ufeff%s\r\n\r\n%s", "[%s,%s]", "[\n  %s,\n  %s\n]\n"})
    void jsonGivesTheSameRows(String layout) throws IOException {
        load(file(
                "in.json",
                layout.formatted(
                        EntityJson.write(ROWS.get(0)).replace("T13:05:00.0000000Z", " 14:05:00+0100"),
                        EntityJson.write(ROWS.get(1)).replace("{", "{\"Timestamp\":\"soon\","))));
        assertThat(target.query()).containsExactlyElementsOf(ROWS);
    }

    @Test
    void aBadJsonLineSpoilsNoOther() throws IOException {
        String keys = "{\"PartitionKey\":\"p\",\"RowKey\":\"%d\",%s\n";
        Path file = file(
                "in.jsonl",
                keys.formatted(1, "\"A\":")
                        + keys.formatted(2, "\"A\":[]}")
                        + keys.formatted(3, "\"a-b\":1}")
                        + keys.formatted(4, "\"A\":1}"));
        assertThat(ImportJob.dryRun(file).rejects(folder.resolve("dry.csv")).run())
                .returns(1L, ImportJob.Result::written)
                .returns(3L, ImportJob.Result::rejected);
        assertThat(load(file)).returns(1L, ImportJob.Result::written).returns(3L, ImportJob.Result::rejected);
        assertThat(folder.resolve("rejects.csv")).content().contains("\n1,,", "\n2,A,", "\n3,a-b,");
    }

    @Test
    void aDamagedSecondGzipMemberIsNotTheEnd() throws IOException {
        Path file = folder.resolve("in.csv.gz");
        long first;
        try (PartialFile out = new PartialFile(file, true, 0)) {
            out.write(CSV.getBytes(UTF_8));
            first = out.sync();
            out.write(CSV.getBytes(UTF_8));
            out.sync();
        }
        assertUnreadable(
                Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) first + 6)), "unfinished gzip");
    }

    @Test
    void nothingIsGuessedFromRowsThatDisagree() throws IOException {
        Path file = file("in.csv", """
                PartitionKey,RowKey,time_stamp,time_stamp@type
                p,1,1.234,Double
                p,2,"2,5",Double
                p,3,"1,500",Int32
                p,4,13/02/2024,DateTime
                p,5,02/13/2024,DateTime
                p,6,1,Int32
                p,7,007,String,extra
                p,8,008,
                """);
        load(file);
        assertThat(target.query().map(row -> row.rowKey() + row.names()))
                .containsExactly("2[time_stamp]", "4[time_stamp]", "6[time_stamp]");
        assertUnreadable(
                Files.writeString(folder.resolve("jis.csv"), CSV, Charset.forName("ISO-2022-JP")), "ISO-2022-JP");
    }

    @Test
    void storageExplorersQuirks() throws IOException {
        load(file("in.csv", "PartitionKey,RowKey,S,S@type,N,N@type\np,1,,String,,Int32\np,2,a\rb,,5,\n"));
        assertThat(target.query().map(Entity::properties)).containsExactly(Map.of(), Map.of("S", "a\rb", "N", 5));
    }

    @Test
    void whatCannotBeReadAtAllSaysWhy() throws IOException {
        assertUnreadable(file("a.csv", "Id,Name\n1,x\n"), "no header line");
        assertUnreadable(
                file("b.csv", "PartitionKey,RowKey,First Name\n"), "\"First Name\" is not a legal property name");
        assertUnreadable(
                file("c.csv", "PartitionKey,RowKey\np,\"" + "x\n".repeat(3_000_000)), "line 2: the row is over");
        assertUnreadable(file("d.jsonl", "x".repeat(5_000_000)), "line 1: the row is over");
        assertUnreadable(file("e.jsonl.partial", ""), "unfinished export");
        assertUnreadable(folder.resolve("missing.csv"), "No such file");
        assertUnreadable(
                Files.write(folder.resolve("f.jsonl.gz"), new byte[] {0x1f, (byte) 0x8b, 8, 0}), "unfinished gzip");
        assertThat(target.query()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "all-types.csv,9,Binary Boolean DateTime Double Guid Int32 Int64 String",
        "storage.typed.csv,10,Int32 String",
        "Template.typed.csv,1,String",
        "Feature.typed.csv,6,Boolean",
        "GeneralMemberCount.csv,30,Int32"
    })
    void realStorageExplorerFiles(String sample, int rows, String types) {
        assertThat(load(Project.externalData("samples").resolve(sample)).rejected())
                .isZero();
        assertThat(target.query()).hasSize(rows);
        assertThat(target.query().stream()
                        .flatMap(row -> row.properties().values().stream())
                        .map(value -> Display.type(value).substring(4))
                        .distinct()
                        .sorted())
                .containsExactly(types.split(" "));
    }
}
