package dev.tablewalk.spark;

import dev.tablewalk.spi.Limits;
import dev.tablewalk.spi.Pacer;
import java.util.function.DoubleFunction;

/** One task's share of the job's rows a second. */
final class TaskRate {
    private final double rowsPerSecond;
    private final Pacer pacer;

    TaskRate(DoubleFunction<Pacer> pacers, Settings settings, int tasks) {
        rowsPerSecond =
                settings.rowsPerSecond() == 0 ? Double.POSITIVE_INFINITY : (double) settings.rowsPerSecond() / tasks;
        pacer = pacers.apply(rowsPerSecond);
    }

    /** About a second's worth. */
    int pageSize() {
        return (int) Math.max(1, Math.min(Limits.MAX_PAGE_ROWS, rowsPerSecond));
    }

    void awaitRow() {
        pacer.awaitRow();
    }
}
