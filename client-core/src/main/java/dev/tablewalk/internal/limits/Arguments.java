package dev.tablewalk.internal.limits;

import java.time.Duration;

/** Checks on numeric settings. */
public final class Arguments {
    private Arguments() {}

    public static Duration timeout(Duration timeout) {
        if (timeout.compareTo(Duration.ofMillis(1)) < 0 || timeout.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException("A timeout must be from a millisecond to a day, not " + timeout);
        }
        return timeout;
    }

    public static long inRange(String name, long value, long min, long max) {
        if (value < min || value > max) {
            String allowed = max >= Integer.MAX_VALUE ? "at least " + min : "from " + min + " to " + max;
            throw new IllegalArgumentException(name + " must be " + allowed + ", not " + value);
        }
        return value;
    }

    public static int inRange(String name, int value, int min, int max) {
        return (int) inRange(name, (long) value, min, max);
    }
}
