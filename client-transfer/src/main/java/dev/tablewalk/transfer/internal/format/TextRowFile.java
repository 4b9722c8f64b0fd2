package dev.tablewalk.transfer.internal.format;

import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.io.ColumnNames;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.TextFile;
import java.io.IOException;

/** A file of text in one of the formats that exports write. */
public record TextRowFile(TextFile text, RowFormat format) implements TextBackedFile {
    @Override
    public boolean hasHeader() {
        return format.hasHeader();
    }

    @Override
    public RowSource records(CellSettings cells, ColumnNames names, boolean inColumns, Notices notices)
            throws IOException {
        text.rewind();
        return format.source(text, cells, names, inColumns, notices);
    }
}
