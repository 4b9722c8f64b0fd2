package dev.tablewalk.internal.concurrent;

import java.time.Duration;

/**
 * Keeps to a number of rows a second. Each call books a slot of time, as long as its rows take at that rate, directly
 * after the slots booked before. Thread-safe.
 */
public final class RateLimiter {
    public static final long UNLIMITED = Long.MAX_VALUE;

    private final Platform platform;
    private final double nanosPerRow;
    private final long catchUpNanos;
    private long freeAt;

    public RateLimiter(Platform platform, double rowsPerSecond) {
        this(platform, rowsPerSecond, Duration.ZERO);
    }

    /** {@code catchUp} is how much idle time may be made up for. Very short slots need some, since sleeps overshoot. */
    public RateLimiter(Platform platform, double rowsPerSecond, Duration catchUp) {
        this.platform = platform;
        nanosPerRow = rowsPerSecond >= (double) UNLIMITED ? 0 : 1e9 / rowsPerSecond;
        catchUpNanos = catchUp.toNanos();
        freeAt = platform.nanoTime();
    }

    /** Waits until the slot ends. Limiters that share one rate use this, or their first rows would all leave at once. */
    public void awaitEnd(int rows) {
        if (nanosPerRow > 0) platform.pause(Duration.ofNanos(book(rows) + length(rows)));
    }

    /** Returns the time until the slot begins, which is zero for the first call and negative while catching up. */
    public synchronized long book(int rows) {
        long now = platform.nanoTime();
        long wait = Math.max(-catchUpNanos, freeAt - now);
        freeAt = now + wait + length(rows);
        return wait;
    }

    private long length(int rows) {
        return (long) (rows * nanosPerRow);
    }
}
