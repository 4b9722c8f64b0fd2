package dev.tablewalk.transfer.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.EntityJson;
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
import java.util.List;
import java.util.function.Consumer;

/** JSON Lines. */
public final class JsonFormat implements RowFormat {
    @Override
    public String name() {
        return "JSONL";
    }

    @Override
    public List<String> endings() {
        return List.of("jsonl", "ndjson", "json");
    }

    @Override
    public List<String> exportEndings() {
        return List.of("jsonl", "ndjson");
    }

    @Override
    public boolean hasHeader() {
        return false;
    }

    @Override
    public RowSource source(TextFile text, CellSettings cells, ColumnNames names, boolean inColumns, Notices notices)
            throws IOException {
        return new JsonRowSource(text, cells, names, inColumns, notices);
    }

    @Override
    public RowSink sink(List<String> columns, CsvStyle style, Consumer<String> lines) {
        return row -> lines.accept(EntityJson.write(row));
    }

    @Override
    public byte[] stage(Entity row, CsvStyle style) {
        return (EntityJson.write(row) + "\n").getBytes(UTF_8);
    }
}
