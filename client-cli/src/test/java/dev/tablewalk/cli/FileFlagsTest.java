package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.model.Entity;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The flags that say how to read a file, and the messages that name them. */
@ExtendWith(EmbeddedTableExtension.class)
class FileFlagsTest extends CommandTest {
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

    @BeforeEach
    void start(EmbeddedTableService server) {
        connect(server.connectionString());
    }

    @Test
    void aLegacyEncodingIsNeverGarbled() throws IOException {
        Path legacy = Files.writeString(folder.resolve("legacy.csv"), CSV, Charset.forName("Shift_JIS"));
        assertFails(load(legacy), "line 2: the text is not UTF-8; name its encoding with --encoding");
        assertFails(load(file("modern.csv", CSV), "--encoding", "Shift_JIS"), "valid UTF-8");
        assertThat(table.query()).isEmpty();
        load(legacy, "--encoding", "Shift_JIS");
        assertThat(table.query()).containsExactlyElementsOf(ROWS);
    }

    @Test
    void badAndAmbiguousRowsAreRejectedWithTheirPlace() throws IOException {
        Path file = file("in.csv", """
                PartitionKey,RowKey,V,V@type
                p,good,"two
                lines",String
                p,a/b,x,String
                p,date,01/02/2024,DateTime
                p,mark,"1,234",Double
                p,rounded,1.23E+18,Int64
                p,big,3000000000,Int32
                p,type,1,Money
                p,short
                p,long,a,String,b
                Total,,12,
                """);
        assertThat(load(file).err()).startsWith("Read 10 rows: 1 written, 0 skipped, 9 rejected.");
        assertThat(Files.readAllLines(rejects()).stream().map(line -> line.replaceFirst("^(\\w+,[^,]*).*", "$1")))
                .containsExactly(
                        "line,column", "4,RowKey", "5,V", "6,V", "7,V", "8,V", "9,V@type", "10,", "11,", "12,");
        assertThat(rejects()).content().contains("--date-order", "--decimal-mark", "rounded by a spreadsheet");
        load(file, "--mode", "skip", "--date-order", "dmy", "--time-zone", "Asia/Tokyo", "--decimal-mark", "comma");
        assertThat(table.query().map(row -> row.find("V").orElseThrow()))
                .containsExactly(Instant.parse("2024-01-31T15:00:00Z"), "two\nlines", 1.234);
    }

    @Test
    void untypedColumnsStayStringsUnlessAsked() throws IOException {
        Path file = file("in.csv", "PartitionKey,RowKey,A,B,C\n1,2,5,007,true\n");
        load(file, "--type", "B=Int64");
        assertThat(table.get("1", "2").orElseThrow().properties()).isEqualTo(Map.of("A", "5", "B", 7L, "C", "true"));
        load(file, "--infer-types", "--mode", "upsert");
        assertThat(table.get("1", "2").orElseThrow().properties()).isEqualTo(Map.of("A", 5, "B", "007", "C", true));
    }

    @Test
    void aFileOfOtherContentIsNotTakenForTheRejects() throws IOException {
        assertFails(
                run("import", name, file("g.csv", CSV), "--rejects", file("a.csv", "Id,Name\n1,x\n")),
                "no rejects file");
        assertThat(table.query()).isEmpty();
    }
}
