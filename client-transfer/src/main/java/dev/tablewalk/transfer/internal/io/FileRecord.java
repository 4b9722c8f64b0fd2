package dev.tablewalk.transfer.internal.io;

import java.util.Map;
import java.util.function.Supplier;

/** One record of a file, with the line on which it starts. It is a finished row, or columns that are still to be made into one. */
public sealed interface FileRecord permits ParsedRow, FileRecord.Columns {
    long line();

    /**
     * Values by the file's own names, the keys and the Timestamp among them.
     *
     * @param number what {@code {line}} stands for in a key: its line, or its place in a JSON list
     * @param values each is of one of the eight types, or {@link Untyped} or {@link BinaryText}
     * @param source the record's text, for the rejects file
     * @param checked whether the service's limits are checked here. A row that a table once held is left to the service
     */
    record Columns(
            long line, long number, Map<String, Object> values, Supplier<String> source, boolean checked, Doubt doubt)
            implements FileRecord {}

    /** What the program that wrote a record leaves unsaid, and other records may settle. */
    enum Doubt {
        NONE,
        /** It writes a whole Double as it does an integer. */
        NUMBERS,
        /** It writes bytes as it does text. */
        BYTES,
        BOTH
    }

    /** A cell of a Binary column, whose spelling depends on the column's other cells. */
    record BinaryText(String text, boolean typedByFile) {}

    /** A cell's text, or a bare JSON value, whose type the file does not name. */
    record Untyped(Object value) {
        public static Object unwrap(Object value) {
            return value instanceof Untyped bare ? bare.value : value;
        }
    }
}
