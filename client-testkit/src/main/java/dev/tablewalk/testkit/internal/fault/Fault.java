package dev.tablewalk.testkit.internal.fault;

/** The faults that strike by chance. The public {@code Faults} describes each. */
public enum Fault {
    EMPTY_PAGE,
    SHORT_PAGE,
    PARTITION_BREAK,
    MISSING_ROW_TOKEN,
    THROTTLING,
    CUT_BODY,
    LOST_REPLY
}
