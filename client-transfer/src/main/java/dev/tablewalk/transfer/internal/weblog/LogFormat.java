package dev.tablewalk.transfer.internal.weblog;

import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.format.InputFormat;
import dev.tablewalk.transfer.internal.format.RowFile;
import dev.tablewalk.transfer.internal.format.RowSource;
import dev.tablewalk.transfer.internal.format.TextBackedFile;
import dev.tablewalk.transfer.internal.io.ColumnNames;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.TextFile;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Web server logs in the W3C extended format. The server may still be writing the file. */
public final class LogFormat implements InputFormat {
    private record LogFile(TextFile text) implements TextBackedFile {
        @Override
        public boolean keysIdentifyRows() {
            return true;
        }

        @Override
        public RowSource records(CellSettings cells, ColumnNames names, boolean inColumns, Notices notices)
                throws IOException {
            text.rewind();
            return new LogSource(text, cells, names, notices);
        }
    }

    public static boolean begins(String text) {
        return text.matches("(?is)#(Software|Version|Fields):.*");
    }

    public static RowFile of(TextFile text) {
        return new LogFile(text);
    }

    @Override
    public String name() {
        return "W3C";
    }

    @Override
    public List<String> endings() {
        return List.of("log");
    }

    @Override
    public RowFile open(Path path, String name, @Nullable Charset encoding) throws IOException {
        return of(new TextFile(path, name, encoding, true));
    }
}
