package dev.tablewalk.transfer;

/** What an import does with a row that the table has already. */
public enum ImportMode {
    /** Rejects it. */
    INSERT,
    /** Replaces the whole of it. */
    UPSERT,
    /** Sets the file's properties and keeps the others. */
    MERGE,
    /** Leaves it, and counts it as skipped. */
    SKIP
}
