package dev.tablewalk.transfer.internal.format;

import dev.tablewalk.model.Entity;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.io.ColumnNames;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A format of text that is written as well as read. */
public interface RowFormat extends InputFormat {
    /** The lines of a finished file, each with its line break. */
    interface Lines {
        /** Null after the last. */
        byte @Nullable [] next() throws IOException;
    }

    @Override
    default RowFile open(Path path, String name, @Nullable Charset encoding) throws IOException {
        return new TextRowFile(new TextFile(path, name, encoding, false), this);
    }

    /** The endings that an export may have. */
    List<String> exportEndings();

    /** Whether a file names its columns before its rows. Its values are then all text, and an export needs a second pass. */
    boolean hasHeader();

    /** {@code inColumns} says that even a row which is fine as it stands must be taken apart. */
    RowSource source(TextFile text, CellSettings cells, ColumnNames names, boolean inColumns, Notices notices)
            throws IOException;

    /** Hands over each line without its line break. {@code columns} is empty if they are not known yet. */
    RowSink sink(List<String> columns, CsvStyle style, Consumer<String> lines);

    /** A row's bytes in an export's unfinished file. Without a header, that file is the finished one. It is called from several threads. */
    byte[] stage(Entity row, CsvStyle style);

    /** The second pass, for a format with a header. The name is for messages. */
    default Lines unstage(InputStream staged, String name, Collection<String> columns, CsvStyle style) {
        throw new UnsupportedOperationException(name() + " has no second pass");
    }
}
