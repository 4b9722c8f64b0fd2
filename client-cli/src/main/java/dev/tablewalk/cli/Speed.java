package dev.tablewalk.cli;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Query;
import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The flags that say how hard to work the service. */
final class Speed {
    private static final long BUFFER_BYTES = 16L * 1024 * 1024;

    @Option(
            names = "--parallelism",
            converter = Positive.class,
            paramLabel = "N",
            description = "The most requests in flight. Default: ${DEFAULT-VALUE}.")
    int parallelism = 32;

    @Option(
            names = "--max-rows-per-second",
            converter = Positive.class,
            paramLabel = "N",
            description = "Spares a live account.")
    private @Nullable Integer rowsPerSecond;

    @Option(
            names = "--page-size",
            converter = Positive.class,
            paramLabel = "N",
            description =
                    "Rows in a reply, when a table is read. Lower it if large rows fill the memory. Default: ${DEFAULT-VALUE}.")
    private int pageSize = 1000;

    <T> Scan<T> scan(Query<T> query, Shell shell, Meter meter) {
        Scan<T> scan = query.pageSize(pageSize)
                .scan()
                .parallelism(parallelism)
                .onProgress(meter::show)
                .cancelWhen(shell.stopRequests())
                .checkpointEvery(JobFile.INTERVAL);
        return rowsPerSecond == null ? scan : scan.maxRowsPerSecond(rowsPerSecond);
    }

    BulkWriter.Builder writer(Table table) {
        BulkWriter.Builder writer = table.bulk().parallelism(parallelism).maxBufferedBytes(BUFFER_BYTES);
        // A few seconds' worth, since Ctrl-C waits for the buffer to drain.
        return rowsPerSecond == null
                ? writer
                : writer.maxRowsPerSecond(rowsPerSecond)
                        .maxBufferedBytes(Math.min(BUFFER_BYTES, 2000L * rowsPerSecond));
    }

    static final class Positive implements CommandLine.ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            if (!text.matches("[1-9]\\d{0,8}")) {
                throw new CommandLine.TypeConversionException("'" + text + "' is not a number above zero");
            }
            return Integer.valueOf(text);
        }
    }
}
