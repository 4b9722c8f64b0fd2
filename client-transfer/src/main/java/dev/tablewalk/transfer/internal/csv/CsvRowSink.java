package dev.tablewalk.transfer.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.model.Entity;
import dev.tablewalk.transfer.internal.format.CsvStyle;
import dev.tablewalk.transfer.internal.format.RowSink;
import dev.tablewalk.transfer.internal.io.TempFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes rows as CSV to a stream that cannot be rewritten. Not thread-safe. */
public final class CsvRowSink implements RowSink {
    private final CsvStyle style;
    private final Consumer<String> out;
    /** Null if the columns are not known, so that all rows are staged first to learn them. */
    private final @Nullable CsvLayout layout;

    private final Set<String> seen = new TreeSet<>();
    private @Nullable TempFile staged;

    /** With columns given, each line goes out at once. */
    public CsvRowSink(List<String> columns, CsvStyle style, Consumer<String> out) {
        this.style = style;
        this.out = out;
        layout = columns.isEmpty() ? null : new CsvLayout(columns, style);
        if (layout != null) out.accept(layout.header());
    }

    @Override
    public void write(Entity row) {
        if (layout != null) {
            out.accept(layout.line(row));
            return;
        }
        try {
            if (staged == null) staged = new TempFile();
            seen.addAll(row.names());
            staged.output().write(StagedCsvRows.encode(row, style));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Prints what was staged. */
    @Override
    public void finish() throws IOException {
        if (layout != null) return;
        CsvLayout whole = new CsvLayout(seen, style);
        out.accept(whole.header());
        if (staged == null) return;
        StagedCsvRows rows = new StagedCsvRows(staged.input(), "A temporary file", whole);
        for (byte[] line = rows.nextLine(); line != null; line = rows.nextLine()) {
            out.accept(new String(line, 0, line.length - 1, UTF_8));
        }
    }

    @Override
    public void close() throws IOException {
        if (staged != null) staged.close();
    }
}
