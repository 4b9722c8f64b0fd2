package dev.tablewalk.transfer.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.EntityJson;
import dev.tablewalk.support.Fuzzer;
import dev.tablewalk.transfer.SampleRows;
import dev.tablewalk.transfer.internal.csv.CellSettings;
import dev.tablewalk.transfer.internal.csv.CsvLayout;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.ParsedRow;
import dev.tablewalk.transfer.internal.io.RowReader;
import dev.tablewalk.transfer.internal.io.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
            CsvLayout layout = new CsvLayout(SampleRows.ROWS.get(2).names(), false);
            String json = EntityJson.write(SampleRows.ROWS.get(2));
            Predicate<Throwable> named =
                    e -> e instanceof JobProblem && e.getMessage().contains("fuzz");
            Fuzzer.fuzz(
                    "CSV files",
                    List.of(
                            "PartitionKey,RowKey,Name,Price,Price@type\n007,1,営業,12.5,Edm.Double\n",
                            layout.header() + "\r\n" + layout.line(SampleRows.ROWS.get(2)) + "\r\n",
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
            new JobCheckpoint(checkpoint, "job").save(new ImportState(5, 5, 0, 0, 0, 0, false).fields());
            Fuzzer.fuzz(
                    "job checkpoints",
                    List.of(Files.readString(checkpoint)),
                    JobProblem.class::isInstance,
                    input -> ImportState.of(new JobCheckpoint(Files.write(checkpoint, input), "job").load()));
        }

        static void read(Path file) throws IOException {
            InputFile input = new InputFile(file, null, null, CellSettings.DEFAULTS);
            try (TextFile text = input.open()) {
                RowReader reader = input.reader(text, JobContext.DEFAULTS);
                for (ParsedRow row = reader.next(); row != null; row = reader.next()) {
                    if (row instanceof ParsedRow.Bad bad) {
                        assertThat(bad.problem().getMessage()).isNotEqualTo("null");
                    }
                }
            }
        }
    }
}
