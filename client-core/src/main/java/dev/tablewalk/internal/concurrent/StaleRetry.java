package dev.tablewalk.internal.concurrent;

import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.model.StaleEntityException;
import java.time.Duration;
import java.util.function.Supplier;

/** Repeats a read-modify-write after a short random pause whenever another writer got in first. */
public final class StaleRetry {
    private static final RetryPolicy PAUSES =
            RetryPolicy.defaults().withBackoff(Duration.ofMillis(4), Duration.ofSeconds(1));

    private StaleRetry() {}

    public static <T> T run(Platform platform, Duration deadline, Supplier<T> action) {
        long end = platform.nanoTime() + deadline.toNanos();
        for (int round = 1; ; round++) {
            try {
                return action.get();
            } catch (StaleEntityException e) {
                if (!pauseAfter(round, platform, end)) throw e;
            }
        }
    }

    /** Pauses before the next round. False if that would begin after {@code end}. */
    public static boolean pauseAfter(int round, Platform platform, long end) {
        Duration pause = PAUSES.delayAfter(round);
        if (pause.toNanos() > end - platform.nanoTime()) return false;
        platform.pause(pause);
        return true;
    }
}
