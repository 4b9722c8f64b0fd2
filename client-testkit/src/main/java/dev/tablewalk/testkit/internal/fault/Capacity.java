package dev.tablewalk.testkit.internal.fault;

/** The rows a second that the account, and each partition, can examine or write. {@code inWindows} chooses how they are counted. */
public record Capacity(long accountRows, long partitionRows, boolean inWindows) {
    public Capacity {
        if (accountRows < 1 || partitionRows < 1) {
            throw new IllegalArgumentException(
                    "A capacity is at least one row a second, not " + Math.min(accountRows, partitionRows));
        }
    }
}
