package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.support.Jvm;
import dev.tablewalk.support.KeyShape;
import dev.tablewalk.support.PortalAddresses;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.testkit.Outage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class EmbeddedCommandTest extends CommandContract {
    final EmbeddedTableService server = EmbeddedTableService.start();

    @Override
    String connectionString() {
        return server.connectionString();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void helpsAndKeepsSecretsOutOfComplaints() {
        assertThat(ok().out()).contains("export", "Exit codes");
        assertThat(ok("import", "--help").out()).contains("--dry-run", "Example:");
        assertThat(ok("completion").out()).contains("complete -F", "--keep-timestamp");
        assertThat(run("exprot").err()).contains("Did you mean export?");
        Jvm.Result misplaced = run("tables", account);
        assertThat(misplaced.exit()).isEqualTo(2);
        assertThat(misplaced.err()).hasLineCount(2).doesNotContain("Eby8");
        account = "";
        assertFails(run("tables"), "AZURE_STORAGE_CONNECTION_STRING");
    }

    @Test
    void onlyATerminalGetsABarAndNeverAnEscape() {

        terminal = true;
        assertThat(ok("count", name).err()).contains("\rcount [").endsWith(" \r");
        assertThat(ok("query", name, "--format", "csv").out()).doesNotContain("\u001b");
    }

    @Test
    void theReportFindsEachKindOfTrouble() {
        for (int i = 0; i < 3000; i++) {
            server.put("report", i < 600 ? "small%03d".formatted(i / 10) : "営業部", "order-" + i, Map.of());
        }
        server.put("report", "small000", "big", Map.of("Text", "x".repeat(30_000)));
        assertThat(ok("inspect", "report", "--page-size", 100).out())
                .contains(
                        "3,001 rows in 61 partitions",
                        "  営業部    " + "█".repeat(30) + " 2,400  80.0%",
                        "Skew",
                        "Likely hot partition",
                        "Unpadded numbers in the RowKey",
                        "\"order-9\" and \"order-1000\"",
                        "Near the limit of 64 KiB")
                .doesNotContain("in the PartitionKey");
        KeyShape.GUID_PARTITIONS.generate(3000, 1, (partition, row) -> server.put("sound", partition, row, Map.of()));
        assertThat(ok("inspect", "sound").out()).contains("3,000 partitions", "Nothing stands out");
    }

    @Test
    void theTotalsAddUpWhenRepliesAreLost() throws IOException {
        Path file = file(
                "in.csv",
                "PartitionKey,RowKey\n"
                        + IntStream.range(0, 500).mapToObj(i -> "p," + i + "\n").collect(Collectors.joining()));
        server.faults(Faults.seeded(1).lostReplies(1).atMost(2));
        assertThat(load(file).err()).isEqualTo("Read 500 rows: 500 written, 0 skipped, 0 rejected.\n");
    }

    @Test
    void anImportIgnoresTheFlagsThatItDoesNotUse() throws IOException {
        Path file = file("in.csv", "PartitionKey,RowKey\np,r\n");
        assertThat(List.of(load(file, "--dry-run", "--parallelism", 2000), load(file, "--page-size", 5000)))
                .extracting(Jvm.Result::exit)
                .containsOnly(0);
    }

    @Test
    void maxWaitBoundsTheWaiting() {
        server.outage(Outage.BUSY, Duration.ofMinutes(10));
        assertFails(run("tables", "--max-wait", "1s"), "the deadline of 1000 ms");
        for (String bad : List.of("0s", "10", "soon", "-PT1S")) {
            assertThat(run("tables", "--max-wait", bad).exit()).isEqualTo(2);
        }
    }

    @Test
    void aCheckpointServesOneJob() throws IOException {
        Path checkpoint = folder.resolve("checkpoint");
        Path file = folder.resolve("out.jsonl");
        ok("export", name, file, "--checkpoint", checkpoint);
        String saved = Files.readString(checkpoint);
        assertThat(ok("export", name, file, "--checkpoint", checkpoint, "--skip-if-complete")
                        .err())
                .contains("Nothing to do");
        assertFails(run("export", name, file, "--checkpoint", checkpoint, "--partition", "a"), "--force");
        assertFails(run("copy", name, "other", "--checkpoint", checkpoint), "belongs to another");
        assertThat(checkpoint).hasContent(saved).content().doesNotContain("Eby8");
        Files.writeString(checkpoint, saved.replace("done=1", "done=0"));
        assertFails(run("export", name, file, "--checkpoint", checkpoint), "damaged");
    }

    @Test
    void aResumedExportTakesNoOtherFileForItsOwn() throws IOException {
        Path file = folder.resolve("out.csv");
        Object[] args = {"export", name, file, "--checkpoint", folder.resolve("checkpoint")};
        Path obstacle = Files.createDirectories(folder.resolve("out.csv.converting.partial/in-the-way"));
        assertThat(run(args).exit()).isEqualTo(1);
        Files.delete(obstacle);
        Files.delete(obstacle.getParent());
        Files.writeString(file, "precious");
        assertFails(run(args), "--force");
        Files.delete(folder.resolve("out.csv.partial"));
        assertFails(run(args), "is missing");
        assertThat(file).hasContent("precious");
    }

    @Test
    void theLibrariesAdviceBecomesTheCommandsOwn() {
        for (int i = 0; i < 50; i++) server.put(name, "p", "" + i, Map.of());
        server.faults(Faults.none().unsorted());
        assertFails(run("count", name), "so it does not sort by key; give --unsorted\n");
        account = "TableEndpoint=" + server.endpoint();
        assertFails(run("tables"), "SharedAccessSignature, or else set TABLEWALK_BEARER_TOKEN\n");
    }

    @Test
    void anAddressFromThePortalThatCannotWorkSaysWhatToChange() {
        PortalAddresses.REFUSED.forEach((pasted, advice) -> {
            account = pasted;
            assertFails(run("tables"), advice);
        });
    }
}
