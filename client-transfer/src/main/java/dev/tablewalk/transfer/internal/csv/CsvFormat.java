package dev.tablewalk.transfer.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.model.Entity;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.format.CsvStyle;
import dev.tablewalk.transfer.internal.format.RowFormat;
import dev.tablewalk.transfer.internal.format.RowSink;
import dev.tablewalk.transfer.internal.format.RowSource;
import dev.tablewalk.transfer.internal.io.ColumnNames;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Storage Explorer's CSV. */
public final class CsvFormat implements RowFormat {
    @Override
    public String name() {
        return "CSV";
    }

    @Override
    public List<String> endings() {
        return List.of("csv", "tsv", "txt");
    }

    @Override
    public List<String> exportEndings() {
        return List.of("csv");
    }

    @Override
    public boolean hasHeader() {
        return true;
    }

    @Override
    public RowSource source(TextFile text, CellSettings cells, ColumnNames names, boolean inColumns, Notices notices)
            throws IOException {
        return new CsvRowSource(text, cells, names, notices);
    }

    @Override
    public RowSink sink(List<String> columns, CsvStyle style, Consumer<String> lines) {
        return new CsvRowSink(columns, style, lines);
    }

    @Override
    public byte[] stage(Entity row, CsvStyle style) {
        return StagedCsvRows.encode(row, style);
    }

    @Override
    public Lines unstage(InputStream staged, String name, Collection<String> columns, CsvStyle style) {
        CsvLayout layout = new CsvLayout(new TreeSet<>(columns), style);
        StagedCsvRows rows = new StagedCsvRows(staged, name, layout);
        AtomicBoolean first = new AtomicBoolean(true);
        return () -> first.getAndSet(false) ? (layout.header() + "\n").getBytes(UTF_8) : rows.nextLine();
    }
}
