package dev.tablewalk.internal.bulk;

import dev.tablewalk.internal.concurrent.RateLimiter;
import dev.tablewalk.model.WriteFailure;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a bulk writer runs. Immutable. The public {@code BulkWriter.Builder} describes each setting. */
public record BulkSettings(
        int parallelism, long maxBufferedBytes, long rowsPerSecond, Duration maxDelay, Callbacks callbacks) {
    public static final BulkSettings DEFAULTS = new BulkSettings(
            32,
            32L * 1024 * 1024,
            RateLimiter.UNLIMITED,
            Duration.ofSeconds(5),
            new Callbacks(null, progress -> {}, null));

    public record Callbacks(
            @Nullable Consumer<WriteFailure> onFailure,
            Consumer<BulkProgress> onProgress,
            @Nullable BooleanSupplier cancelled) {}

    public BulkSettings withParallelism(int requests) {
        return new BulkSettings(requests, maxBufferedBytes, rowsPerSecond, maxDelay, callbacks);
    }

    public BulkSettings withMaxBufferedBytes(long bytes) {
        return new BulkSettings(parallelism, bytes, rowsPerSecond, maxDelay, callbacks);
    }

    public BulkSettings withRowsPerSecond(long rows) {
        return new BulkSettings(parallelism, maxBufferedBytes, rows, maxDelay, callbacks);
    }

    public BulkSettings withMaxDelay(Duration delay) {
        return new BulkSettings(parallelism, maxBufferedBytes, rowsPerSecond, delay, callbacks);
    }

    public BulkSettings withFailureHandler(Consumer<WriteFailure> handler) {
        return with(new Callbacks(handler, callbacks.onProgress, callbacks.cancelled));
    }

    public BulkSettings withProgress(Consumer<BulkProgress> listener) {
        return with(new Callbacks(callbacks.onFailure, listener, callbacks.cancelled));
    }

    public BulkSettings withCancellation(BooleanSupplier condition) {
        return with(new Callbacks(callbacks.onFailure, callbacks.onProgress, condition));
    }

    private BulkSettings with(Callbacks changed) {
        return new BulkSettings(parallelism, maxBufferedBytes, rowsPerSecond, maxDelay, changed);
    }
}
