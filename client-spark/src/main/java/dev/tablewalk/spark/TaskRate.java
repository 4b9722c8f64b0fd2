package dev.tablewalk.spark;

import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.concurrent.RateLimiter;
import dev.tablewalk.internal.limits.ServiceLimits;
import java.time.Duration;

/** One task's share of the job's rows a second. It may be less than one, which the library's public cap cannot express. */
final class TaskRate {
    /** Rows are paced one by one, and sleeps that short overshoot, so a little lost time may be made up for. */
    private static final Duration CATCH_UP = Duration.ofMillis(100);

    private final double rowsPerSecond;
    private final RateLimiter limiter;

    TaskRate(Platform platform, Settings settings, int tasks) {
        rowsPerSecond =
                settings.rowsPerSecond() == 0 ? Double.POSITIVE_INFINITY : (double) settings.rowsPerSecond() / tasks;
        limiter = new RateLimiter(platform, rowsPerSecond, CATCH_UP);
    }

    /** About a second's worth. */
    int pageSize() {
        return (int) Math.max(1, Math.min(ServiceLimits.MAX_PAGE_ROWS, rowsPerSecond));
    }

    void awaitRow() {
        limiter.awaitEnd(1);
    }
}
