package dev.tablewalk.transfer.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.EntityJson;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.Waiting;
import dev.tablewalk.support.Fuzzer;
import dev.tablewalk.transfer.SampleRows;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.csv.CsvLayout;
import dev.tablewalk.transfer.internal.files.FileRows;
import dev.tablewalk.transfer.internal.files.InputFile;
import dev.tablewalk.transfer.internal.format.CsvStyle;
import dev.tablewalk.transfer.internal.format.RowFile;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.ParsedRow;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.RowReader;
import dev.tablewalk.transfer.internal.job.JobCheckpoint;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.JobEvents;
import dev.tablewalk.transfer.internal.job.Resuming;
import dev.tablewalk.transfer.internal.reshape.KeyTemplate;
import dev.tablewalk.transfer.internal.reshape.RowShape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class FuzzTest {
    static final JobContext CONTEXT = JobContext.telling(new JobEvents() {
        @Override
        public void onStep(Step step) {}

        @Override
        public void onProgress(long rows, OptionalDouble fraction) {}

        @Override
        public void onPace(dev.tablewalk.model.Pace pace) {}

        @Override
        public void onWaiting(Waiting waiting) {}

        @Override
        public void onNotice(Reason reason, String message) {}

        @Override
        public String advice(Reason reason) {
            return "";
        }
    });

    @Test
    void aBadFileGetsARejectOrAMessageThatNamesIt() throws Exception {
        Fuzzer.launch(Run.class);
    }

    static final class Run {
        public static void main(String[] args) throws Exception {
            Path folder = Files.createDirectories(Path.of("target/fuzz"));
            CsvLayout layout = new CsvLayout(SampleRows.ROWS.get(2).names(), CsvStyle.DEFAULT);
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
                    input -> read(saved(folder.resolve("in.csv"), input)));
            Fuzzer.fuzz(
                    "JSON files",
                    List.of(json + "\n" + json, "[" + json + ",\n" + json + "]"),
                    named,
                    input -> read(saved(folder.resolve("in.json"), input)));
            Table table = TableService.fromConnectionString("UseDevelopmentStorage=true")
                    .table("unused");
            Path checkpoint = folder.resolve("checkpoint");
            Files.deleteIfExists(checkpoint);
            JobContext place = CONTEXT.with(Resuming.NEVER.from(checkpoint, false));
            try (JobCheckpoint saved = new JobCheckpoint(place, table, "job")) {
                saved.save(new ImportState(5, 5, 0, 0, 0, 0, false).fields());
            }
            Fuzzer.fuzz(
                    "job checkpoints", List.of(Files.readString(checkpoint)), JobProblem.class::isInstance, input -> {
                        saved(checkpoint, input);
                        try (JobCheckpoint saved = new JobCheckpoint(place, table, "job")) {
                            ImportState.of(saved.load());
                        }
                    });
            Fuzzer.fuzz(
                    "other tools' JSON",
                    List.of(
                            "{\"items\":[{\"PartitionKey\":\"p\",\"RowKey\":\"r\",\"N\":{\"edm_type\":\"Edm.Int64\",\"value\":7},\"etag\":\"W/\\\"datetime'x'\\\"\"}],\"nextMarker\":{}}",
                            "{\"partitionKey\":\"p\",\"rowKey\":\"r\",\"B\":{\"type\":\"Buffer\",\"data\":[1]},\"P\":[1.5,\"Edm.Double\"],\"T\":\"\\/Date(5)\\/\"}"),
                    named,
                    input -> read(saved(folder.resolve("in.json"), input)));
            Fuzzer.fuzz(
                    "web logs",
                    List.of(
                            "#Date: 2024-02-29 13:00:00\n#Fields: date time cs(Referer) sc-status\n2024-02-29 13:05:00 \"a b\" 200\n#Fields: time\n13:06:00\n"),
                    named,
                    input -> read(saved(folder.resolve("in.log"), input)));
            Fuzzer.fuzz(
                    "key templates",
                    List.of("{created:reverseTicks}_{id:pad10}", "a{{{RowKey:bucket16}}}{x}"),
                    e -> e instanceof IllegalArgumentException && e.getMessage().contains("key template"),
                    input -> new KeyTemplate(new String(input, UTF_8)));
        }

        /** As a new file, since some file systems wait for the disk when one is written over. */
        static Path saved(Path file, byte[] content) throws IOException {
            Files.deleteIfExists(file);
            return Files.write(file, content);
        }

        static void read(Path file) throws IOException {
            InputFile input = new InputFile(file, file.toString(), null, null, CellSettings.DEFAULTS, RowShape.SAME);
            try (RowFile text = input.open()) {
                RowReader reader = new FileRows(CONTEXT, input, text).reader();
                for (ParsedRow row = reader.next(); row != null; row = reader.next()) {
                    if (row instanceof ParsedRow.Bad bad) {
                        assertThat(bad.problem().getMessage()).isNotEqualTo("null");
                    }
                }
            }
        }
    }
}
