package dev.tablewalk.internal.scan;

import dev.tablewalk.model.Entity;
import java.util.List;

/**
 * Shares a loop's memory among large partitions that the service lets be read only slowly. Speed then comes from reading several at
 * once, and each must be nearly read when the reader gets to it. So the nearer a partition is, the more of it may wait in memory:
 * the shares fall evenly, from almost a whole partition to nothing, and add up to the budget. Not thread-safe.
 */
final class PartitionStagger {
    /** An account is rated for this many partitions' worth of rows, so reading more at once gains nothing. */
    private static final double MOST_AT_ONCE = 10;

    private static final double LEAST_AT_ONCE = 3;
    /** With each partition that the reader passes, the size that is expected falls to this share, unless that one was larger. */
    private static final double MEMORY = 0.8;

    /** Half-read partitions would allow 2. Less did better, since their sizes vary and small ranges take their share too. */
    private static final double SIZES_PER_BUDGET = 1.4;

    private final long budget;
    private String partition = "";
    private double partitionBytes;
    private double expectedBytes = 1;

    PartitionStagger(long budget) {
        this.budget = budget;
    }

    /** Notes a page that the reader has taken. */
    void handedOut(List<Entity> rows, long bytes) {
        if (rows.isEmpty()) return;
        String last = rows.get(rows.size() - 1).partitionKey();
        if (!last.equals(partition)) {
            partition = last;
            partitionBytes = 0;
            expectedBytes *= MEMORY;
        }
        partitionBytes += (double) bytes;
        expectedBytes = Math.max(expectedBytes, partitionBytes);
    }

    /** The bytes that may wait of the partition that is this many after the first unfinished one. */
    double share(int ahead) {
        double atOnce = Math.max(LEAST_AT_ONCE, Math.min(MOST_AT_ONCE, SIZES_PER_BUDGET * budget / expectedBytes));
        return 2.0 * budget / (atOnce - 1) * (1 - ahead / atOnce);
    }
}
