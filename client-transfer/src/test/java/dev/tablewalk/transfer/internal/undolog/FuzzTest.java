package dev.tablewalk.transfer.internal.undolog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.EntityJson;
import dev.tablewalk.support.Fuzzer;
import dev.tablewalk.transfer.SampleRows;
import dev.tablewalk.transfer.internal.io.JobProblem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class FuzzTest {
    @Test
    void aDamagedLogNeverGivesALineThatWasNotWritten() throws Exception {
        Fuzzer.launch(Run.class);
    }

    static final class Run {
        public static void main(String[] args) throws Exception {
            Path path = Files.createDirectories(Path.of("target/fuzz")).resolve("fuzz.undo");
            List<UndoLine> lines = List.of(
                    new UndoLine(UndoLine.Kind.JOB, "books", "example.test", "update", Instant.EPOCH.toString()),
                    new UndoLine(
                            UndoLine.Kind.WRITE,
                            "books",
                            "W/\"1\"",
                            UndoLine.DELETED,
                            EntityJson.write(SampleRows.ROWS.get(2))));
            String log = lines.stream()
                    .map(line -> line.encode() + "\n")
                    .collect(Collectors.joining("", "tablewalk-undo: 1\n", ""));
            Fuzzer.fuzz(
                    "undo logs",
                    List.of(log),
                    e -> e instanceof JobProblem && e.getMessage().contains("fuzz.undo"),
                    input -> {
                        Files.deleteIfExists(path);
                        try (UndoFile file = new UndoFile(Files.write(path, input))) {
                            file.read(line -> assertThat(line).isIn(lines));
                        }
                    });
        }
    }
}
