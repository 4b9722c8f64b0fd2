package dev.tablewalk.cli.option;

import dev.tablewalk.Query;
import dev.tablewalk.Scan;
import dev.tablewalk.sql.Sql;
import dev.tablewalk.transfer.TransferJob;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The flags that say how hard to work the service. */
public final class ThroughputOptions {

    @Option(
            names = "--parallelism",
            converter = Positive.class,
            paramLabel = "N",
            description = "The most requests in flight. Default: ${DEFAULT-VALUE}.")
    private int parallelism = 32;

    @Option(
            names = "--max-rows-per-second",
            converter = Positive.class,
            paramLabel = "N",
            description = "At most this many rows a second, to leave capacity for other programs.")
    private @Nullable Integer rowsPerSecond;

    @Option(names = "--flat-out", description = "Nobody else uses the account, so leave no room for other programs.")
    private boolean flatOut;

    @Option(
            names = "--page-size",
            converter = Positive.class,
            paramLabel = "N",
            description =
                    "Rows in a reply, when a table is read. Pages of large rows shrink by themselves. Default: ${DEFAULT-VALUE}.")
    private int pageSize = 1000;

    /** The job at this pace. */
    public <J extends TransferJob<J, ?>> J apply(J job) {
        return applyToWrites(job).pageSize(pageSize);
    }

    /** The same for a job that reads no table, and so ignores the page size whatever it is. */
    public <J extends TransferJob<J, ?>> J applyToWrites(J job) {
        J paced = (flatOut ? job.flatOut() : job).parallelism(parallelism);
        return rowsPerSecond == null ? paced : paced.maxRowsPerSecond(rowsPerSecond);
    }

    /** Statements at this pace. */
    public Sql apply(Sql sql) {
        Sql paced = (flatOut ? sql.flatOut() : sql).parallelism(parallelism).pageSize(pageSize);
        return rowsPerSecond == null ? paced : paced.maxRowsPerSecond(rowsPerSecond);
    }

    /** A scan at this pace. */
    public <T> Scan<T> scan(Query<T> query) {
        Scan<T> scan =
                (flatOut ? query.flatOut() : query).pageSize(pageSize).scan().parallelism(parallelism);
        return rowsPerSecond == null ? scan : scan.maxRowsPerSecond(rowsPerSecond);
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
