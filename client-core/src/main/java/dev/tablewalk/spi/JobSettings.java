package dev.tablewalk.spi;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.limits.Arguments;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The settings that every job has: a query, a scan, a bulk writer and the transfer library's jobs. Immutable.
 *
 * @param parallelism zero leaves it to the kind of job, as for {@code maxBufferedBytes}
 * @param cancellation null if nothing cancels it
 */
public record JobSettings(
        int parallelism,
        long maxRowsPerSecond,
        boolean flatOut,
        long maxBufferedBytes,
        @Nullable BooleanSupplier cancellation) {
    public static final JobSettings DEFAULTS = new JobSettings(0, Long.MAX_VALUE, false, 0, null);

    public JobSettings withParallelism(int requests) {
        return new JobSettings(
                Arguments.inRange("parallelism", requests, 1, 1024),
                maxRowsPerSecond,
                flatOut,
                maxBufferedBytes,
                cancellation);
    }

    public JobSettings withMaxRowsPerSecond(long rows) {
        return new JobSettings(
                parallelism,
                Arguments.inRange("maxRowsPerSecond", rows, 1, Long.MAX_VALUE),
                flatOut,
                maxBufferedBytes,
                cancellation);
    }

    public JobSettings withMaxBufferedBytes(long bytes) {
        return new JobSettings(
                parallelism,
                maxRowsPerSecond,
                flatOut,
                Arguments.inRange("maxBufferedBytes", bytes, 1, Long.MAX_VALUE),
                cancellation);
    }

    public JobSettings withCancellation(BooleanSupplier condition) {
        return new JobSettings(parallelism, maxRowsPerSecond, flatOut, maxBufferedBytes, requireNonNull(condition));
    }

    public JobSettings goingFlatOut() {
        return new JobSettings(parallelism, maxRowsPerSecond, true, maxBufferedBytes, cancellation);
    }

    public int parallelismOr(int usual) {
        return parallelism == 0 ? usual : parallelism;
    }

    public long maxBufferedBytesOr(long usual) {
        return maxBufferedBytes == 0 ? usual : maxBufferedBytes;
    }

    public boolean isCancelled() {
        return cancellation != null && cancellation.getAsBoolean();
    }
}
