package dev.tablewalk.cli;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Query;
import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how hard to work the service. */
final class Speed {
    @Option(
            names = "--parallelism",
            paramLabel = "N",
            description = "The most requests in flight. Default: ${DEFAULT-VALUE}.")
    int parallelism = 32;

    @Option(names = "--max-rows-per-second", paramLabel = "N", description = "Spares a live account.")
    private @Nullable Long rowsPerSecond;

    @Option(
            names = "--page-size",
            paramLabel = "N",
            description = "Rows in a reply. Lower it if large rows fill the memory. Default: ${DEFAULT-VALUE}.")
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
        BulkWriter.Builder writer = table.bulk().parallelism(parallelism).maxBufferedBytes(16L * 1024 * 1024);
        return rowsPerSecond == null ? writer : writer.maxRowsPerSecond(rowsPerSecond);
    }
}
