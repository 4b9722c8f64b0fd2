package dev.tablewalk.cli;

import dev.tablewalk.model.Entity;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of a file, good and bad. What makes the rest of the file unreadable is an IllegalArgumentException. */
interface RowReader {
    /**
     * One record: an entity, or else the column at fault (which may be empty) and the cause.
     *
     * @param source the record's text, for the rejects file
     */
    record Parsed(long line, @Nullable Entity entity, String column, String cause, String source) {
        static Parsed good(long line, Entity entity) {
            return new Parsed(line, entity, "", "", "");
        }

        static Parsed bad(long line, String column, @Nullable String cause, String source) {
            return new Parsed(line, null, column, String.valueOf(cause), source);
        }
    }

    /** The next record, or null after the last. */
    @Nullable
    Parsed next() throws IOException;
}
