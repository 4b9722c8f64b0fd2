package dev.tablewalk.internal.pace;

/** Counts rows, and forgets them gradually. Not thread-safe. */
final class RowMeter {
    private final double memorySeconds;
    private double rows;
    private long asOf;

    RowMeter(double memorySeconds, long now) {
        this.memorySeconds = memorySeconds;
        asOf = now;
    }

    void add(int count, long now) {
        rows = rows(now) + count;
        asOf = now;
    }

    double perSecond(long now) {
        return rows(now) / memorySeconds;
    }

    /** The share of a steady rate that the meter shows, this long after it began. */
    double filled(long nanos) {
        return 1 - kept(nanos);
    }

    private double rows(long now) {
        return rows * kept(now - asOf);
    }

    private double kept(long nanos) {
        return Math.exp(-nanos / 1e9 / memorySeconds);
    }
}
