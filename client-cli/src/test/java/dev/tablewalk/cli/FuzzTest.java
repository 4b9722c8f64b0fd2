package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.EntityJson;
import dev.tablewalk.model.InvalidCheckpointException;
import dev.tablewalk.support.Fuzzer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class FuzzTest {
    @Test
    void aBadFileGetsARejectOrAMessageThatNamesIt() throws Exception {
        Fuzzer.launch(Run.class);
    }

    static final class Run {
        public static void main(String[] args) throws Exception {
            Path folder = Files.createDirectories(Path.of("target/fuzz"));
            CsvLayout layout = new CsvLayout(CommandContract.ROWS.get(2).names(), false);
            String json = EntityJson.write(CommandContract.ROWS.get(2));
            Predicate<Throwable> named =
                    e -> e instanceof IllegalArgumentException && e.getMessage().contains("fuzz");
            Fuzzer.fuzz(
                    "CSV files",
                    List.of(
                            FilesTest.CSV,
                            layout.header() + "\r\n" + layout.line(CommandContract.ROWS.get(2)) + "\r\n",
                            "Title\nPartitionKey;RowKey;N;N@type;D;D@type\np;r;1.234,5;Double;29 Feb 2024 1:05 pm +01:00;DateTime\n"),
                    named,
                    input -> read(Files.write(folder.resolve("in.csv"), input)));
            Fuzzer.fuzz(
                    "JSON files",
                    List.of(json + "\n" + json, "[" + json + ",\n" + json + "]"),
                    named,
                    input -> read(Files.write(folder.resolve("in.json"), input)));
            Path checkpoint = folder.resolve("checkpoint");
            Files.deleteIfExists(checkpoint);
            new JobFile(checkpoint, "job").put("read", 5).save();
            Fuzzer.fuzz(
                    "the command's checkpoints",
                    List.of(Files.readString(checkpoint)),
                    InvalidCheckpointException.class::isInstance,
                    input -> new JobFile(Files.write(checkpoint, input), "job").number("read"));
        }

        static void read(Path file) throws IOException {
            FileOptions options = new FileOptions();
            OutputStream nowhere = OutputStream.nullOutputStream();
            try (TextFile text = options.open(file)) {
                RowReader reader = options.reader(
                        text,
                        new Shell(Map.of(), InputStream.nullInputStream(), nowhere, nowhere, descriptor -> false));
                for (RowReader.Parsed row = reader.next(); row != null; row = reader.next()) {
                    assertThat(row.entity() != null || !row.cause().equals("null"))
                            .isTrue();
                }
            }
        }
    }
}
