package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.Entity;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every command, on every service. */
abstract class CommandContract extends CommandTest {
    static final List<Entity> ROWS = List.of(
            Entity.builder("", "").set("Empty", "").set("NoBytes", new byte[0]).build(),
            Entity.builder("-1", "=cmd")
                    .set("Formula", "=1+1")
                    .set("Guarded", "'=x")
                    .set("Tab", "\t@x")
                    .set("Low", Double.NEGATIVE_INFINITY)
                    .set("Mixed", -5)
                    .build(),
            Entity.builder("a", " 007 ")
                    .set("Text", "営業, \"q\";\r\n\r😀\u001b[31m")
                    .set("Flag", true)
                    .set("Mixed", "5")
                    .set("Long", Long.MIN_VALUE)
                    .set("Whole", 500.0)
                    .set("Odd", 1.234)
                    .set("When", Instant.parse("2020-02-29T01:02:03.0834316Z"))
                    .set("Id", new UUID(1, 2))
                    .set("Bytes", new byte[] {-5, 0})
                    .set("timestamp", 1)
                    .build(),
            Entity.builder("a", "bare").build());

    abstract String connectionString();

    @BeforeEach
    void seed() {
        connect(connectionString());
        ROWS.forEach(table::insert);
    }

    @Test
    void listsAndCounts() {
        assertThat(ok("tables").out().lines()).contains(name);
        assertThat(ok("partitions", name).out()).isEqualTo("\n-1\na\n");
        assertThat(ok("count", name)).isEqualTo(new Jvm.Result(0, "4\n", ""));
        assertThat(ok("count", name, "--partition-from", "a", "--row-prefix", "b")
                        .out())
                .isEqualTo("1\n");
        assertFails(run("count", "missing"), "TableNotFound");
    }

    @Test
    void queriesInThreeFormats() {
        assertThat(ok("query", name, "--partition", "a", "--select", "Text,Flag")
                        .out())
                .isEqualTo("""
                PartitionKey  RowKey  Text                          Flag
                ------------  ------  ----------------------------  ----
                a              007    営業, "q";\\r\\n\\r😀\\u001B[31m  true
                a             bare
                """);
        assertThat(ok("query", name, "--filter", "Flag eq true", "--format", "jsonl")
                        .out())
                .hasLineCount(1)
                .contains("\"Whole@odata.type\":\"Edm.Double\",\"Whole\":500.0");
        assertThat(ok("query", name, "--limit", 2, "--format", "csv").out())
                .hasLineCount(3)
                .startsWith("PartitionKey,RowKey,Timestamp,Empty,Empty@type,Formula,")
                .contains("'-1,'=cmd,", ",'=1+1,Edm.String,''=x,", ",'-Infinity,Edm.Double,-5,Edm.Int32");
        assertThat(ok("query", name, "--format", "csv", "--select", "Formula", "--raw-cells")
                        .out())
                .contains("-1,=cmd,", ",=1+1,");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.jsonl", "out.jsonl.gz", "out.csv", "OUT.CSV.GZ"})
    void anExportComesBackWhole(String fileName) throws IOException {
        Path file = folder.resolve(fileName);
        assertThat(ok("export", name, file).err()).startsWith("Exported 4 rows");
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files).containsExactly(file);
        }
        assertFails(run("export", name, file), "--force");
        assertThat(ok("import", name + "x", file, "--create").err())
                .isEqualTo("Read 4 rows: 4 written, 0 skipped, 0 rejected.\n");
        assertThat(table(name + "x").query()).containsExactlyElementsOf(ROWS);
        assertThat(ok("verify", name, file).err()).isEqualTo("Equal: 4 rows.\n");

        ok("export", name, file, "--force", "--partition", "none");
        assertThat(ok("import", name, file).err()).startsWith("Read 0 rows");
    }

    @Test
    void modesDecideAboutRowsThatExist() throws IOException {
        Path file = file("in.csv", "PartitionKey,RowKey,New\n-1,=cmd,x\nnew,row,y\n");
        assertThat(load(file, "--dry-run").err()).contains("2 good");
        assertThat(load(file)).extracting(Jvm.Result::exit).isEqualTo(3);
        assertThat(rejects()).content().hasLineCount(2).contains("\n2,,", "exists already");
        assertThat(load(file, "--mode", "skip").err()).isEqualTo("Read 2 rows: 0 written, 2 skipped, 0 rejected.\n");
        assertThat(rejects()).doesNotExist();
        load(file, "--mode", "merge");
        assertThat(table.get("-1", "=cmd").orElseThrow().names()).contains("New", "Formula");
        load(file, "--mode", "upsert");
        assertThat(table.get("-1", "=cmd").orElseThrow().names()).containsExactly("New");
        assertFails(run("import", "missing", file), "--create");
    }

    @Test
    void copiesAndNamesWhatDiffers() {
        assertMisused(run("copy", name, name), "same table");
        try (EmbeddedTableService other = EmbeddedTableService.start()) {
            ok(
                    "copy",
                    name,
                    name,
                    "--create",
                    "--keep-timestamp",
                    "Was",
                    "--target-connection-string",
                    other.connectionString());
            assertThat(TableService.fromConnectionString(other.connectionString())
                            .table(name)
                            .query()
                            .map(row -> row.getInstant("Was")))
                    .containsExactlyElementsOf(
                            table.query().map(row -> row.timestamp().orElseThrow()));
            ok("verify", name, name, "--ignore", "Was", "--target-connection-string", other.connectionString());
        }
        ok("copy", name, name + "x", "--create");
        Table copy = table(name + "x");
        copy.upsertMerge(Entity.builder("-1", "=cmd").set("Mixed", -5L).build());
        copy.deleteIfExists("a", "bare");
        copy.insert(Entity.builder("z", "").build());
        assertThat(run("verify", name, copy.name()))
                .isEqualTo(new Jvm.Result(
                        4,
                        "(\"-1\", \"=cmd\") Mixed: source Edm.Int32 -5, target Edm.Int64 -5\n(\"a\", \"bare\") only in source\n(\"z\", \"\") only in target\n",
                        "Different: 3 rows. Equal: 2 rows.\nSource: " + table.uri() + "\nTarget: " + copy.uri()
                                + "\n"));
    }

    @Test
    void deleteAsksFirst() {
        assertMisused(run("delete", name, "--partition-prefix", "", "--yes"), "Is a variable unset?");
        assertThat(ok("delete", name, "--partition", "a", "--dry-run").out()).isEqualTo("2\n");
        assertThat(run("delete", name, "--partition", "a").err()).contains("Delete 2 rows from", "Nothing was deleted");
        assertThat(table.query().count()).isEqualTo(4);
        input = "y\n";
        assertThat(ok("delete", name, "--partition", "a").err()).endsWith("Deleted 2 rows.\n");
        input = "";
        ok("delete", name, "--filter", "Formula gt ''", "--yes");
        assertThat(table.query()).containsExactly(ROWS.get(0));
    }

    @Test
    void aSasGivesWhatItSays() {
        String sas = ok("sas", name, "--permissions", "r", "--expires", "PT1H").out();
        assertThat(sas).matches("sv=[^\\s]+&sig=[^\\s&]+\n");
        assertMisused(run("sas", name, "--permissions", "r", "--expires", "2001-01-01T00:00:00Z"), "in the past");
        account = account.replaceAll("AccountKey=[^;]+", "SharedAccessSignature=" + sas.strip());
        assertThat(ok("count", name).out()).isEqualTo("4\n");
        assertThat(run("delete", name, "--all", "--yes").exit()).isEqualTo(1);
        assertThat(table.query().count()).isEqualTo(4);
    }

    @Test
    void inspects() {
        assertThat(ok("inspect", name).out())
                .contains("4 rows in 3 partitions", "(empty key)", "50.0%", "Mixed types in Mixed", "Remedy:");
    }
}
