package dev.tablewalk.cli.terminal;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.model.Entity;
import dev.tablewalk.transfer.internal.io.Display;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Prints rows in aligned columns, a page at a time. A later page that needs more or wider columns gets a new header. */
public final class TextTable {
    private static final int MAX_WIDTH = 48;

    private final Terminal terminal;
    private final boolean wide;
    private final Map<String, Integer> widths = new LinkedHashMap<>();
    private boolean started;

    public TextTable(Terminal terminal, List<String> selected, boolean wide) {
        this.terminal = terminal;
        this.wide = wide;
        List<String> first = selected.isEmpty() ? ServiceLimits.SYSTEM_PROPERTIES : List.of("PartitionKey", "RowKey");
        Stream.concat(first.stream(), selected.stream()).forEach(name -> widths.put(name, TextWidth.of(name)));
    }

    public void print(List<Entity> rows) {
        if (rows.isEmpty()) return;
        Map<String, Integer> before = Map.copyOf(widths);
        List<Map<String, String>> lines = rows.stream().map(this::cells).toList();
        lines.forEach(line -> line.forEach((name, cell) ->
                widths.merge(name, Math.max(TextWidth.of(Text.forTerminal(name)), TextWidth.of(cell)), Math::max)));
        if (!started || !widths.equals(before)) {
            if (started) terminal.println("");
            line(Text::forTerminal);
            line(name -> "-".repeat(widths.getOrDefault(name, 0)));
            started = true;
        }
        lines.forEach(line -> line(name -> line.getOrDefault(name, "")));
    }

    private Map<String, String> cells(Entity row) {
        Map<String, String> cells = new LinkedHashMap<>(
                Map.of("PartitionKey", Text.forTerminal(row.partitionKey()), "RowKey", Text.forTerminal(row.rowKey())));
        if (widths.containsKey("Timestamp")) {
            row.timestamp().ifPresent(time -> cells.put("Timestamp", Display.value(time)));
        }
        row.forEach((name, value) ->
                cells.put(name, TextWidth.fit(Display.value(value), wide ? Integer.MAX_VALUE : MAX_WIDTH)));
        return cells;
    }

    private void line(UnaryOperator<String> cell) {
        StringJoiner line = new StringJoiner("  ");
        widths.forEach((name, width) -> line.add(TextWidth.pad(cell.apply(name), width)));
        terminal.println(line.toString().stripTrailing());
    }
}
