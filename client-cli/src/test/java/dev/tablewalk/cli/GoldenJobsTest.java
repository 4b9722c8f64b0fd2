package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.Table;
import dev.tablewalk.support.Await;
import dev.tablewalk.support.Golden;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The checkpoints of released commands are accepted, and resume where they stopped. */
@ExtendWith(EmbeddedTableExtension.class)
class GoldenJobsTest extends CommandTest {
    static final String ROW_FLAGS =
            "--filter Flag\u00a0eq\u00a0true --partition a --partition-prefix b --partition-from 0"
                    + " --partition-until 営 --row-prefix \u00a0 --row-from \u00a00 --row-until z";

    /** No two flags of a job have one value, so a swap shows. Between them, these give every flag and every enum value that enters a job's identity. */
    static final List<String> JOBS = List.of(
            "export golden ./plain.jsonl",
            "export golden ./all.csv.gz --select Text,Flag --raw-cells " + ROW_FLAGS,
            "copy golden plain --create",
            "copy golden AllFlags --create --keep-timestamp Was " + ROW_FLAGS,
            "import back1 ./in.csv --create --rejects ./bad.csv --mode skip",
            "import back2 ./in.csv --create --rejects ./other.csv --mode upsert --format csv --encoding utf8"
                    + " --type Price=edm.double --type Name=String --infer-types --date-order dmy"
                    + " --time-zone Europe/Paris --decimal-mark point --raw-cells",
            "import back3 ./in.jsonl --create --mode merge --format jsonl --encoding sjis --date-order mdy --infer-types"
                    + " --time-zone +09:00 --decimal-mark comma",
            "export golden ./sheet.csv --plain --older-than 1s --newer-than 90d",
            "copy golden rekeyed --create --partition-key {PartitionKey:text} --row-key r{RowKey:text} --rename Flag=On",
            "import back4 ./in.jsonl --create --null NULL --row-key {RowKey:bucket16}",
            "update rekeyed --set A=5L --cast On=Int32 --rename Odd=Even --remove Id --yes");

    EmbeddedTableService server;

    @BeforeEach
    void seed(EmbeddedTableService server) {
        this.server = server;
        seedGolden(server);
    }

    /** A no-break space stands for a space within an argument, and ./ for the test's folder. */
    Object[] arguments(String job, Path checkpoint) {
        return Stream.concat(
                        Stream.of(job.split(" "))
                                .map(word -> word.replace('\u00a0', ' '))
                                .map(word -> word.startsWith("./") ? folder.resolve(word.substring(2)) : word),
                        Stream.of("--checkpoint", checkpoint, "--skip-if-complete"))
                .toArray();
    }

    @Test
    void everyFlagKeepsItsPlaceInAJobsIdentity() throws Exception {
        file("in.csv", FileFlagsTest.CSV);
        file("in.jsonl", "{\"PartitionKey\":\"p\",\"RowKey\":\"r\"}\n");
        Path checkpoint = folder.resolve("checkpoint");
        List<String> lines = new ArrayList<>();
        for (String job : JOBS) {
            ok(arguments(job, checkpoint));
            lines.add(job + "\t" + Files.readString(checkpoint).strip());
            Files.delete(checkpoint);
        }
        for (Path file : Golden.all("job-checkpoints.tsv", path -> Files.write(path, lines))) {
            assertThat(Files.readAllLines(file)).isNotEmpty().allSatisfy(line -> {
                String[] fields = line.split("\t");
                Object[] arguments = arguments(fields[0], Files.writeString(checkpoint, fields[1]));
                if (fields[0].startsWith("export") && fields[1].contains("&started=")) {
                    // It has a checksum of the file that its own run wrote, with that run's Timestamps.
                    // Either answer comes only after the checkpoint is accepted as this job's.
                    assertThat(run(arguments).err()).containsAnyOf("Nothing to do", "says that the export is complete");
                } else {
                    assertThat(ok(arguments).err()).contains("Nothing to do");
                }
            });
        }
    }

    @Test
    void aFinishedExportKnowsItsFile() throws Exception {
        String job = "export golden ./finished-export.jsonl";
        Path export = folder.resolve("finished-export.jsonl");
        Golden.Writer finished = path -> {
            ok(arguments(job, folder.resolve("first")));
            Files.copy(folder.resolve("first"), path);
            Files.copy(export, path.resolveSibling(export.getFileName()));
        };
        for (Path golden : Golden.all("finished-export.checkpoint", finished)) {
            Path checkpoint = Files.copy(golden, folder.resolve("checkpoint"), StandardCopyOption.REPLACE_EXISTING);
            Files.copy(golden.resolveSibling(export.getFileName()), export, StandardCopyOption.REPLACE_EXISTING);

            assertThat(ok(arguments(job, checkpoint)).err()).contains("Nothing to do");
            assertThat(run(arguments(job + " --select Text", checkpoint)).err())
                    .doesNotContain("Nothing to do", "says that the export is complete");

            Files.writeString(export, Files.readString(export).replace("bare", "bore"));
            assertThat(run(arguments(job, checkpoint)).err()).contains("has changed since");
        }
    }

    @Test
    void anUnfinishedCopy() throws Exception {
        String job = "copy golden target --create --page-size 1 --parallelism 1";
        Golden.Writer afterTwoRows = path -> {
            server.faults(Faults.none().latency(Duration.ofMillis(500)));
            server.clearRequests();
            Thread copy = new Thread(() -> run(arguments(job, path)));
            copy.start();
            // The first read only checks the source. The next two bring a row each.
            Await.until(() -> server.requests().stream()
                            .filter(request -> request.table().equals("golden"))
                            .count()
                    >= 3);
            long answered = server.requestCount();
            Await.until(() -> server.requestCount() > answered);
            copy.interrupt();
            copy.join();
            server.faults(Faults.none());
        };
        for (Path golden : Golden.all("unfinished-copy.checkpoint", afterTwoRows)) {
            Table target = table("target");
            target.createIfMissing();
            List<String> etags = CommandContract.ROWS.subList(0, 2).stream()
                    .map(target::upsert)
                    .toList();

            assertThat(ok(arguments(job, Files.copy(golden, folder.resolve("checkpoint"))))
                            .err())
                    .startsWith("Copied 4 rows.\n");

            assertThat(target.query()).containsExactlyElementsOf(CommandContract.ROWS);
            assertThat(target.query().limit(2).map(row -> row.etag().orElseThrow()))
                    .containsExactlyElementsOf(etags);
            target.delete();
            Files.delete(folder.resolve("checkpoint"));
        }
    }

    /** The first 20,000 records were saved, one of them bad, and ten more were written before the process died. */
    @Test
    void anUnfinishedImport() throws Exception {
        String job = "import target ./big.csv --create --rejects ./unfinished-import.rejects.csv";
        Path rejects = folder.resolve("unfinished-import.rejects.csv");
        Path checkpoint = folder.resolve("checkpoint");
        file(
                "big.csv",
                IntStream.range(2, 20_050)
                        .mapToObj(i -> "p," + i + "\n")
                        .collect(Collectors.joining("", "PartitionKey,RowKey\np,bad/first\n", "p,bad/last\n")));
        Golden.Writer inMidRun = path -> {
            server.faults(Faults.none().latency(Duration.ofMillis(300)));
            Thread load = new Thread(() -> run(arguments(job, checkpoint)));
            load.start();
            Await.until(() ->
                    Files.exists(checkpoint) && Files.readString(checkpoint).contains("read=20000"));
            Files.copy(checkpoint, path);
            Files.copy(rejects, path.resolveSibling(rejects.getFileName()));
            load.join();
            server.faults(Faults.none());
            table("target").delete();
        };
        for (Path golden : Golden.all("unfinished-import.checkpoint", inMidRun)) {
            for (int i = 2; i <= 20_010; i++) server.put("target", "p", "" + i, Map.of());
            Files.copy(golden, checkpoint, StandardCopyOption.REPLACE_EXISTING);
            Files.copy(golden.resolveSibling(rejects.getFileName()), rejects, StandardCopyOption.REPLACE_EXISTING);
            long before = server.requestCount();

            assertThat(run(arguments(job, checkpoint)).err())
                    .startsWith("Read 20,050 rows: 20,048 written, 0 skipped, 2 rejected.");

            assertThat(server.requestCount() - before).isLessThan(100);
            assertThat(rejects).content().hasLineCount(3).contains("\n2,RowKey,", "\n20051,RowKey,");
            assertThat(table("target").query().count()).isEqualTo(20_048);
            table("target").delete();
        }
    }
}
