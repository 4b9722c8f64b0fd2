package dev.tablewalk.internal.bulk;

import dev.tablewalk.internal.concurrent.RateLimiter;
import dev.tablewalk.model.WriteFailure;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a bulk writer runs. Immutable. The public {@code BulkWriter.Builder} describes each setting. */
public record BulkSettings(
        int parallelism,
        long maxBufferedBytes,
        long rowsPerSecond,
        Duration maxDelay,
        @Nullable Consumer<WriteFailure> onFailure) {
    public static final BulkSettings DEFAULTS =
            new BulkSettings(32, 32L * 1024 * 1024, RateLimiter.UNLIMITED, Duration.ofSeconds(5), null);

    public BulkSettings withParallelism(int requests) {
        return new BulkSettings(requests, maxBufferedBytes, rowsPerSecond, maxDelay, onFailure);
    }

    public BulkSettings withMaxBufferedBytes(long bytes) {
        return new BulkSettings(parallelism, bytes, rowsPerSecond, maxDelay, onFailure);
    }

    public BulkSettings withRowsPerSecond(long rows) {
        return new BulkSettings(parallelism, maxBufferedBytes, rows, maxDelay, onFailure);
    }

    public BulkSettings withMaxDelay(Duration delay) {
        return new BulkSettings(parallelism, maxBufferedBytes, rowsPerSecond, delay, onFailure);
    }

    public BulkSettings withFailureHandler(Consumer<WriteFailure> handler) {
        return new BulkSettings(parallelism, maxBufferedBytes, rowsPerSecond, maxDelay, handler);
    }
}
