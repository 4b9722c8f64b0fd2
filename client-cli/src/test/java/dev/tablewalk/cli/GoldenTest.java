package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.support.Await;
import dev.tablewalk.support.Golden;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.transfer.internal.csv.CsvLayout;
import dev.tablewalk.transfer.internal.csv.StagedCsvRows;
import dev.tablewalk.transfer.internal.format.CsvStyle;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(EmbeddedTableExtension.class)
class GoldenTest extends CommandTest {
    EmbeddedTableService server;

    @BeforeEach
    void seed(EmbeddedTableService server) {
        this.server = server;
        seedGolden(server);
    }

    Path copy(Path golden) throws IOException {
        return Files.copy(golden, folder.resolve(golden.getFileName()), StandardCopyOption.REPLACE_EXISTING);
    }

    @ParameterizedTest
    @ValueSource(strings = {"export.jsonl", "export.jsonl.gz", "export.csv"})
    void exports(String fileName) throws Exception {
        for (Path file : Golden.all(fileName, path -> ok("export", name, path))) {
            ok("import", "back", file, "--create", "--rejects", rejects());
            assertThat(table("back").query()).containsExactlyElementsOf(CommandContract.ROWS);
            table("back").delete();
        }
    }

    @Test
    void anUnfinishedExport() throws Exception {
        Function<Path, Object[]> args = checkpoint -> new Object[] {
            "export",
            name,
            checkpoint.resolveSibling("stopped.csv"),
            "--checkpoint",
            checkpoint,
            "--page-size",
            1,
            "--parallelism",
            1
        };
        Golden.Writer stopped = path -> {
            server.faults(Faults.none().latency(Duration.ofMillis(500)));
            long before = server.requestCount();
            Thread export = new Thread(() -> run(args.apply(path)));
            export.start();
            Await.until(() -> server.requestCount() >= before + 3);
            export.interrupt();
            export.join();
            server.faults(Faults.none());
        };
        for (Path checkpoint : Golden.all("export.checkpoint", stopped)) {
            Path partial = copy(checkpoint.resolveSibling("stopped.csv.partial"));
            List<String> columns = CommandContract.ROWS.stream()
                    .flatMap(row -> row.names().stream())
                    .distinct()
                    .toList();
            StagedCsvRows staged = new StagedCsvRows(
                    new ByteArrayInputStream(Files.readAllBytes(partial)),
                    "",
                    new CsvLayout(columns, CsvStyle.DEFAULT));
            int rows = 0;
            while (staged.nextLine() != null) rows++;
            assertThat(rows).isEqualTo(2);
            long examined = server.rowsExamined();
            ok(args.apply(copy(checkpoint)));
            assertThat(server.rowsExamined() - examined).isLessThan(CommandContract.ROWS.size());
            ok("verify", name, folder.resolve("stopped.csv"));
            Files.delete(folder.resolve("stopped.csv"));
        }
    }

    @Test
    void finishedImportsAndCopies() throws Exception {
        Path file = file("in.csv", FileFlagsTest.CSV);
        Map<String, List<Object>> jobs = Map.of(
                "import.checkpoint",
                List.of("import", name, file, "--rejects", rejects(), "--type", "Name=String", "--encoding", "UTF-8"),
                "copy.checkpoint",
                List.of("copy", name, "copy", "--create", "--partition", "a"));
        for (Map.Entry<String, List<Object>> job : jobs.entrySet()) {
            Function<Path, Jvm.Result> command = checkpoint -> ok(
                    Stream.concat(job.getValue().stream(), Stream.of("--checkpoint", checkpoint, "--skip-if-complete"))
                            .toArray());
            // A checkpoint is refused unless its target still has the rows that the job wrote.
            Path own = folder.resolve("own-" + job.getKey());
            command.apply(own);
            for (Path checkpoint : Golden.all(job.getKey(), path -> Files.copy(own, path))) {
                assertThat(command.apply(copy(checkpoint)).err()).contains("Nothing to do");
            }
        }
    }
}
