package dev.tablewalk.model;

/**
 * How fast the jobs of one {@code TableService} are going together, and what keeps them from going faster.
 *
 * @param rowsPerSecond the rows read and written in about the last second
 * @param heldBy if both limits are making requests wait, this is {@link Limit#SERVICE}
 */
public record Pace(long rowsPerSecond, Limit heldBy) {
    /** What makes requests wait. */
    public enum Limit {
        /** No request has had to wait lately. */
        NONE,
        /** The service refused requests, so the jobs have slowed down. */
        SERVICE,
        /** A job's own {@code maxRowsPerSecond}. */
        CAP
    }
}
