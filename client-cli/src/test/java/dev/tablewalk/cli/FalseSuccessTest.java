package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.model.Entity;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ways in which a command could end well although the job is not done. */
@ExtendWith(EmbeddedTableExtension.class)
class FalseSuccessTest extends CommandTest {
    Path checkpoint;

    @BeforeEach
    void seed(EmbeddedTableService server) {
        connect(server.connectionString());
        checkpoint = folder.resolve("checkpoint");
        for (int i = 0; i < 10; i++) server.put(name, "p", "r" + i, Map.of("A", i, "B", "text"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"copy", "import"})
    void aCheckpointIsRefusedOnceItsTargetIsDroppedOrEmptied(String command) {
        Path file = folder.resolve("rows.jsonl");
        ok("export", name, file);
        Object[] args = command.equals("copy")
                ? new Object[] {"copy", name, "target", "--create", "--checkpoint", checkpoint, "--skip-if-complete"}
                : new Object[] {"import", "target", file, "--create", "--checkpoint", checkpoint, "--skip-if-complete"};
        ok(args);
        assertThat(ok(args).err()).contains("Nothing to do");
        table("target").delete();
        assertFails(run(args), "that table is gone");
        table("target").create();
        table("target").insert(Entity.builder("another", "row").build());
        assertFails(run(args), "it no longer has them");
    }

    @Test
    void aNightlyExportRunsAfresh() throws IOException {
        Path file = folder.resolve("rows.jsonl");
        Object[] nightly = {"export", name, file, "--checkpoint", checkpoint, "--force", "--rerun"};
        ok(nightly);
        table.insert(Entity.builder("p", "new").build());
        assertThat(ok(nightly).err()).startsWith("Exported 11 rows");

        Files.delete(file);
        assertFails(run("export", name, file, "--checkpoint", checkpoint, "--skip-if-complete"), "rows.jsonl");
    }

    @Test
    void aPartialExportWarnsAndAMistypedNameIsNoticed() {
        assertThat(ok("export", name, folder.resolve("a.jsonl"), "--select", "A,b")
                        .err())
                .contains("--mode merge", "no row has a property b");
        assertThat(ok("query", name, "--select", "Z").err()).contains("no row has a property Z");
        assertMisused(run("update", name, "--rename", "a=C", "--yes"), "No row has a property a");
    }

    @Test
    void aDryRunFindsARepeatedKey() throws IOException {
        Jvm.Result result = load(file("in.csv", "PartitionKey,RowKey,N\nq,1,a\nq,2,b\nq,1,c\n"), "--dry-run");
        assertThat(result.exit()).isEqualTo(3);
        assertThat(result.err()).contains("2 good, 1 rejected", "line 4");
    }

    @Test
    void aChangedFileDoesNotPassForTheOneThatWasImported() throws IOException {
        Path file = file("in.csv", "PartitionKey,RowKey\nq,1\n");
        assertThat(load(file, "--checkpoint", checkpoint).exit()).isZero();
        file("in.csv", "PartitionKey,RowKey\nq,2\n");
        assertFails(load(file, "--checkpoint", checkpoint), "checkpoint");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aRejectsPathThatIsNoPlainFileStays() throws Exception {
        Jvm.run(new ProcessBuilder("mkfifo", rejects().toString()));
        Path file = file("in.csv", "PartitionKey,RowKey\nq,1\n");
        load(file, "--dry-run");
        load(file);
        assertThat(Files.readAttributes(rejects(), BasicFileAttributes.class).isOther())
                .isTrue();
    }

    @Test
    void differencesSayWhichSideHasWhat() throws IOException {
        ok("copy", name, "target", "--create");
        table.deleteIfExists("p", "r0");
        table.upsert(Entity.builder("p", "r1").set("A", 1L).set("B", "text").build());
        assertThat(run("verify", name, "target").out())
                .contains("only in target", "A: source Edm.Int64 1, target Edm.Int32 1");
        assertThat(run("verify", name, "target", "--differences", "jsonl").out().lines())
                .satisfiesExactly(
                        first -> assertThat(first)
                                .contains("\"kind\":\"onlyInTarget\",\"partitionKey\":\"p\",\"rowKey\":\"r0\""),
                        second -> assertThat(second).contains("\"kind\":\"changed\"", "\"properties\":[\"A\"]"));
    }

    @Test
    void anExportThatIsCutShortIsNoticed() throws IOException {
        Path file = folder.resolve("rows.jsonl.gz");
        ok("export", name, file);
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) / 2));
        assertThat(load(file, "--mode", "upsert").exit()).isEqualTo(1);
    }
}
