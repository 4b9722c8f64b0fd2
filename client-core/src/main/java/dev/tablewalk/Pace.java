package dev.tablewalk;

import dev.tablewalk.internal.transport.Threads;
import java.time.Duration;

/** Keeps to a number of rows a second, by making each request wait for its share of the time. Thread-safe. */
final class Pace {
    static final long UNLIMITED = Long.MAX_VALUE;

    private final double nanosPerRow;
    private long freeAt = System.nanoTime();

    Pace(long rowsPerSecond) {
        nanosPerRow = rowsPerSecond == UNLIMITED ? 0 : 1e9 / rowsPerSecond;
    }

    void await(int rows) {
        if (nanosPerRow > 0) Threads.sleep(Duration.ofNanos(reserve(rows)));
    }

    private synchronized long reserve(int rows) {
        long now = System.nanoTime();
        long wait = Math.max(0, freeAt - now);
        freeAt = now + wait + (long) (rows * nanosPerRow);
        return wait;
    }
}
