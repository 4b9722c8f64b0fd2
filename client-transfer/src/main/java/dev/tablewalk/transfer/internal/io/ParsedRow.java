package dev.tablewalk.transfer.internal.io;

import dev.tablewalk.model.Entity;

/** One record of a file, with the line on which it starts. */
public sealed interface ParsedRow {
    long line();

    record Good(long line, Entity entity) implements ParsedRow {}

    /**
     * A record that cannot be taken.
     *
     * @param column the one at fault, or empty
     * @param source the record's text, for the rejects file
     */
    record Bad(long line, String column, JobProblem problem, String source) implements ParsedRow {}
}
