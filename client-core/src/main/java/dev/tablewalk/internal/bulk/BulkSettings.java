package dev.tablewalk.internal.bulk;

import dev.tablewalk.model.WriteFailure;
import dev.tablewalk.spi.JobSettings;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a bulk writer runs. Immutable. The public {@code BulkWriter.Builder} describes each setting. */
public record BulkSettings(
        JobSettings job,
        Duration maxDelay,
        @Nullable Consumer<WriteFailure> onFailure,
        Consumer<BulkProgress> onProgress) {
    int parallelism() {
        return job.parallelismOr(32);
    }

    long maxBufferedBytes() {
        return job.maxBufferedBytesOr(32L * 1024 * 1024);
    }
}
