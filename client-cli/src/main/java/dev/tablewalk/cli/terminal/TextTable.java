package dev.tablewalk.cli.terminal;

import dev.tablewalk.model.Entity;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prints rows in aligned columns, a page at a time. A later page that needs more or wider columns gets a new header. In a
 * terminal the widest columns are cut until all fit; if that would leave too little of them, the rows are printed vertically.
 */
public final class TextTable {
    private static final int MAX_WIDTH = 48;
    private static final int MIN_WIDTH = 12;
    private static final int GAP = 2;

    private final Terminal terminal;
    private final boolean wide;
    private final int lineWidth;
    private final Map<String, Integer> widths = new LinkedHashMap<>();
    private boolean started;
    private @Nullable VerticalRows vertical;

    /** The columns come first, and any others that the rows have follow. */
    public TextTable(Terminal terminal, List<String> columns, boolean wide) {
        this.terminal = terminal;
        this.wide = wide;
        lineWidth = wide ? Integer.MAX_VALUE : terminal.width();
        columns.forEach(name -> widths.put(name, TextWidth.of(Words.printable(name))));
    }

    /** For a table's rows, with these properties or all. */
    public static TextTable ofRows(Terminal terminal, List<String> selected, boolean wide) {
        List<String> first = selected.isEmpty() ? TableLimits.SYSTEM_PROPERTIES : List.of("PartitionKey", "RowKey");
        return new TextTable(
                terminal, Stream.concat(first.stream(), selected.stream()).toList(), wide);
    }

    public void print(List<Entity> rows) {
        printValues(rows.stream().map(VerticalRows::valuesOf).toList());
    }

    public void printValues(List<Map<String, Object>> rows) {
        if (rows.isEmpty()) return;
        Map<String, Integer> before = Map.copyOf(widths);
        List<Map<String, String>> lines = rows.stream().map(this::cells).toList();
        lines.forEach(line -> line.forEach((name, cell) ->
                widths.merge(name, Math.max(TextWidth.of(Words.printable(name)), TextWidth.of(cell)), Math::max)));
        int cap = widestThatFits();
        if (vertical == null && cap < MIN_WIDTH) {
            if (started) terminal.println("");
            terminal.note("The columns do not fit, so each row is a block. Select fewer, or give --wide.");
            vertical = new VerticalRows(terminal, lineWidth);
        }
        if (vertical != null) {
            rows.forEach(vertical::printValues);
            return;
        }
        if (!started || !widths.equals(before)) {
            if (started) terminal.println("");
            line(Words::printable, cap);
            line(name -> "-".repeat(Math.min(cap, widths.getOrDefault(name, 0))), cap);
            started = true;
        }
        lines.forEach(line -> line(name -> line.getOrDefault(name, ""), cap));
    }

    /** The most that any column may take. */
    private int widestThatFits() {
        int cap = Math.min(lineWidth, Math.max(MIN_WIDTH, Collections.max(widths.values())));
        while (cap >= MIN_WIDTH && lineLength(cap) > lineWidth) cap--;
        return cap;
    }

    private long lineLength(int cap) {
        return widths.values().stream()
                        .mapToLong(width -> Math.min(cap, width) + GAP)
                        .sum()
                - GAP;
    }

    private Map<String, String> cells(Map<String, Object> row) {
        Map<String, String> cells = new LinkedHashMap<>();
        row.forEach((name, value) -> {
            boolean whole = wide || TableLimits.SYSTEM_PROPERTIES.contains(name);
            cells.put(name, TextWidth.fit(Words.value(value), whole ? Integer.MAX_VALUE : MAX_WIDTH));
        });
        if (!widths.containsKey("Timestamp")) cells.remove("Timestamp");
        return cells;
    }

    private void line(UnaryOperator<String> cell, int cap) {
        StringJoiner line = new StringJoiner(" ".repeat(GAP));
        widths.forEach(
                (name, width) -> line.add(TextWidth.pad(TextWidth.fit(cell.apply(name), cap), Math.min(cap, width))));
        terminal.println(line.toString().stripTrailing());
    }
}
