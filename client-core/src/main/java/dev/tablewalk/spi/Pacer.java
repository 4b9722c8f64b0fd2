package dev.tablewalk.spi;

import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.concurrent.RateLimiter;
import java.time.Duration;

/** Keeps one task to its share of a job's rows a second. The share may be less than one, which a job's own cap cannot express. */
@FunctionalInterface
public interface Pacer {
    /** Waits until the next row's time has passed. */
    void awaitRow();

    static Pacer of(double rowsPerSecond) {
        // Sleeps as short as one row's overshoot, so a little lost time may be made up for.
        RateLimiter limiter = new RateLimiter(Platform.SYSTEM, rowsPerSecond, Duration.ofMillis(100));
        return () -> limiter.awaitEnd(1);
    }
}
