package dev.tablewalk.transfer.internal.format;

import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.io.ColumnNames;
import dev.tablewalk.transfer.internal.io.Notices;
import java.io.Closeable;
import java.io.IOException;

/** A user's file that is open, for any number of passes over its records. */
public interface RowFile extends Closeable {
    /** For messages. */
    String name();

    /** Of its bytes, so that a checkpoint can tell whether the file is still the same. */
    long checksum() throws IOException;

    /** Whether it names its columns before its rows, and all its values are text. */
    default boolean hasHeader() {
        return false;
    }

    /** Whether its rows' keys are made from their content, so that a row which exists is the same row. */
    default boolean keysIdentifyRows() {
        return false;
    }

    /** Starts a pass, and ends any before it. {@code inColumns} says that even a row which is fine as it stands must be taken apart. */
    RowSource records(CellSettings cells, ColumnNames names, boolean inColumns, Notices notices) throws IOException;

    double fractionRead();

    /** Called at the end of a pass. */
    void requireUnchanged() throws IOException;
}
