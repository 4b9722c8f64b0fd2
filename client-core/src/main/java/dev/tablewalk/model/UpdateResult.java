package dev.tablewalk.model;

/** What one run of {@code updateAll} did. Changed, unchanged, gone and failed rows add up to those read. Immutable. */
public interface UpdateResult {
    /** The rows that the scan found in this run. Those before a checkpoint are not counted again. */
    long read();

    /** The rows that were written. */
    long changed();

    /** The rows that the function left as they were. They cost no write. */
    long unchanged();

    /** The rows that somebody deleted after they were read, or changed so that the query no longer takes them. */
    long gone();

    /** The rows that went to the failure handler. */
    long failed();
}
