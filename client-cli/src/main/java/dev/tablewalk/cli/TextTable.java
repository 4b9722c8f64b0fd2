package dev.tablewalk.cli;

import dev.tablewalk.model.Entity;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Prints rows in aligned columns, a page at a time. A later page that needs more or wider columns gets a new header. */
final class TextTable {
    private static final int MAX_WIDTH = 48;

    private final Shell shell;
    private final boolean wide;
    private final Map<String, Integer> widths = new LinkedHashMap<>();
    private boolean started;

    TextTable(Shell shell, List<String> selected, boolean wide) {
        this.shell = shell;
        this.wide = wide;
        List<String> first = selected.isEmpty() ? CsvLayout.SYSTEM : List.of("PartitionKey", "RowKey");
        Stream.concat(first.stream(), selected.stream()).forEach(name -> widths.put(name, Cells.width(name)));
    }

    void print(List<Entity> rows) {
        if (rows.isEmpty()) return;
        Map<String, Integer> before = Map.copyOf(widths);
        List<Map<String, String>> lines = rows.stream().map(this::cells).toList();
        lines.forEach(line -> line.forEach((name, cell) ->
                widths.merge(name, Math.max(Cells.width(Cells.visible(name)), Cells.width(cell)), Math::max)));
        if (!started || !widths.equals(before)) {
            if (started) shell.println("");
            line(Cells::visible);
            line(name -> "-".repeat(widths.getOrDefault(name, 0)));
            started = true;
        }
        lines.forEach(line -> line(name -> line.getOrDefault(name, "")));
    }

    private Map<String, String> cells(Entity row) {
        Map<String, String> cells = new LinkedHashMap<>(
                Map.of("PartitionKey", Cells.visible(row.partitionKey()), "RowKey", Cells.visible(row.rowKey())));
        if (widths.containsKey("Timestamp")) {
            row.timestamp().ifPresent(time -> cells.put("Timestamp", Cells.text(time)));
        }
        row.forEach(
                (name, value) -> cells.put(name, Cells.fit(Cells.text(value), wide ? Integer.MAX_VALUE : MAX_WIDTH)));
        return cells;
    }

    private void line(UnaryOperator<String> cell) {
        StringJoiner line = new StringJoiner("  ");
        widths.forEach((name, width) -> line.add(Cells.pad(cell.apply(name), width)));
        shell.println(line.toString().stripTrailing());
    }
}
