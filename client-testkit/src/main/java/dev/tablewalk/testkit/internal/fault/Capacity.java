package dev.tablewalk.testkit.internal.fault;

/** The rows a second that the account, and each partition, can examine or write. */
public record Capacity(long accountRows, long partitionRows) {}
