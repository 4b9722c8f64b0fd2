package dev.tablewalk.cli.terminal;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import java.util.LinkedHashMap;
import java.util.Map;

/** Prints each row as a block, with a line for each property and its type. */
public final class VerticalRows {
    private static final int TYPE_WIDTH = "DateTime".length();

    private final Terminal terminal;
    private final int width;
    private boolean started;

    /** Values are cut so that no line is wider than this. */
    public VerticalRows(Terminal terminal, int width) {
        this.terminal = terminal;
        this.width = width;
    }

    static Map<String, Object> valuesOf(Entity row) {
        Map<String, Object> values = new LinkedHashMap<>();
        values.put("PartitionKey", row.partitionKey());
        values.put("RowKey", row.rowKey());
        row.timestamp().ifPresent(time -> values.put("Timestamp", time));
        row.forEach(values::put);
        return values;
    }

    public void print(Entity row) {
        printValues(valuesOf(row));
    }

    public void printValues(Map<String, Object> values) {
        int names = values.keySet().stream()
                .mapToInt(name -> TextWidth.of(TextWidth.fit(name, width / 3)))
                .max()
                .orElse(0);
        if (started) terminal.println("");
        started = true;
        values.forEach((name, value) -> terminal.println(TextWidth.pad(TextWidth.fit(name, width / 3), names) + "  "
                + TextWidth.pad(typeOf(value), TYPE_WIDTH) + "  "
                + TextWidth.fit(Words.value(value), width - names - TYPE_WIDTH - 4)));
    }

    /** An answer from SQL has a few types that no property has. */
    private static String typeOf(Object value) {
        return EdmType.of(value)
                .map(EdmType::toString)
                .orElse(value.getClass().getSimpleName())
                .replaceFirst("^(Edm\\.|Big|Local)", "");
    }
}
