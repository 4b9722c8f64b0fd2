package dev.tablewalk.transfer.internal.io;

import dev.tablewalk.model.Entity;

/** What became of one record of a file. */
public sealed interface ParsedRow extends FileRecord {

    record Good(long line, Entity entity) implements ParsedRow {}

    /**
     * A record that cannot be taken.
     *
     * @param column the one at fault, or empty
     * @param source the record's text, for the rejects file
     */
    record Bad(long line, String column, JobProblem problem, String source) implements ParsedRow {}
}
