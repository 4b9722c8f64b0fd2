package dev.tablewalk.spark;

import java.io.InterruptedIOException;
import java.util.concurrent.TimeUnit;

/** One task's share of the job's rows a second. It may be less than one, which the library's own cap cannot express. */
final class Pace {
    private final double nanosPerRow;
    private long due = System.nanoTime();

    Pace(Settings settings, int tasks) {
        nanosPerRow = settings.rowsPerSecond() == 0 ? 0 : 1e9 * tasks / settings.rowsPerSecond();
    }

    /** About a second's worth. */
    int pageSize() {
        return (int) Math.max(1, Math.min(1000, 1e9 / nanosPerRow));
    }

    void row() throws InterruptedIOException {
        if (nanosPerRow == 0) return;
        long now = System.nanoTime();
        // Time spent idle earns at most a tenth of a second of catching up.
        due = Math.max(due - now, -100_000_000) + now + (long) nanosPerRow;
        try {
            TimeUnit.NANOSECONDS.sleep(due - now);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
