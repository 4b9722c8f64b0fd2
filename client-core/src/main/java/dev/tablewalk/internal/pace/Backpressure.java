package dev.tablewalk.internal.pace;

/** What the pace allows during one round of starting requests. Not thread-safe. */
public interface Backpressure {
    /** For a job that nothing is slowing. */
    Backpressure NONE = new Backpressure() {};

    /** Whether any more requests may start. */
    default boolean hasRoom() {
        return true;
    }

    /** Says whether a request for this partition should start, and counts it if so. */
    default boolean admit(String partition) {
        return true;
    }

    /** Whether the partition's own rate is holding its requests back. */
    default boolean isSlowed(String partition) {
        return false;
    }

    /** Whether requests are queuing for the partition's rate, so that more ranges inside it would gain nothing. */
    default boolean isFull(String partition) {
        return false;
    }

    /** Whether requests are queuing for the account's rate. */
    default boolean accountIsFull() {
        return false;
    }

    /** Whether any large partition is likely to be slowed once it is read. */
    default boolean partitionsHaveLimits() {
        return false;
    }
}
