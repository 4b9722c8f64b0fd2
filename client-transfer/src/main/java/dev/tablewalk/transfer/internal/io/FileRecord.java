package dev.tablewalk.transfer.internal.io;

import java.util.Map;
import java.util.function.Supplier;

/** One record of a file, with the line on which it starts. It is a finished row, or columns that are still to be made into one. */
public sealed interface FileRecord permits ParsedRow, FileRecord.Columns {
    long line();

    /**
     * Values by the file's own names, the keys and the Timestamp among them.
     *
     * @param values each is of one of the eight types, or {@link Untyped}
     * @param source the record's text, for the rejects file
     * @param checked whether the service's limits are checked here. A row that a table once held is left to the service
     */
    record Columns(long line, Map<String, Object> values, Supplier<String> source, boolean checked)
            implements FileRecord {}

    /** A cell's text, or a bare JSON value, whose type the file does not name. */
    record Untyped(Object value) {
        public static Object unwrap(Object value) {
            return value instanceof Untyped bare ? bare.value : value;
        }
    }
}
