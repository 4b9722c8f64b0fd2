package dev.tablewalk.cli;

import dev.tablewalk.model.Entity;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rows as Storage Explorer's CSV: each property has a column, and a partner for its type. */
final class CsvLayout {
    static final List<String> SYSTEM = List.of("PartitionKey", "RowKey", "Timestamp");
    static final String TYPE = "@type";

    private final List<String> columns;
    private final boolean rawCells;

    CsvLayout(Collection<String> columns, boolean rawCells) {
        this.columns = columns.stream()
                .distinct()
                .filter(name -> !SYSTEM.contains(name))
                .toList();
        this.rawCells = rawCells;
    }

    /** The properties, in the order of their columns. */
    List<String> columns() {
        return columns;
    }

    String header() {
        return Stream.concat(SYSTEM.stream(), columns.stream().flatMap(name -> Stream.of(name, name + TYPE)))
                .map(name -> cell(name, rawCells))
                .collect(Collectors.joining(","));
    }

    String line(Entity row) {
        StringJoiner line = new StringJoiner(",").add(systemCells(row, rawCells));
        for (String name : columns) line.add(cells(row, name, rawCells));
        return line.toString();
    }

    static String systemCells(Entity row, boolean rawCells) {
        requireWholePairs(row.partitionKey(), "PartitionKey", row);
        requireWholePairs(row.rowKey(), "RowKey", row);
        return cell(row.partitionKey(), rawCells)
                + ','
                + cell(row.rowKey(), rawCells)
                + ','
                + row.timestamp().map(Cells::text).orElse("");
    }

    /** A property's value and type. */
    static String cells(Entity row, String name, boolean rawCells) {
        Object value = row.find(name).orElse(null);
        if (value == null) return ",";
        if (value instanceof String text) requireWholePairs(text, name, row);
        // A plain negative number is no formula.
        boolean number = value instanceof Number n && Double.isFinite(n.doubleValue());
        return (number ? value.toString() : cell(Cells.text(value), rawCells)) + ',' + Cells.type(value);
    }

    private static void requireWholePairs(String text, String name, Entity row) {
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            if (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE) {
                throw new IllegalArgumentException(name + " of row " + row.key()
                        + " holds half a surrogate pair, which CSV cannot carry; use JSON Lines");
            }
            i += Character.charCount(c);
        }
    }

    private static String cell(String text, boolean raw) {
        return quote(raw ? text : Cells.guard(text));
    }

    static String join(List<String> cells) {
        return cells.stream().map(CsvLayout::quote).collect(Collectors.joining(","));
    }

    /** Semicolons and tabs are quoted too: a spreadsheet in another locale would start a new cell there. */
    private static String quote(String cell) {
        boolean plain = cell.equals(cell.strip());
        for (int i = 0; plain && i < cell.length(); i++) {
            char c = cell.charAt(i);
            plain = c >= ' ' && c != ',' && c != '"' && c != ';';
        }
        return plain ? cell : '"' + cell.replace("\"", "\"\"") + '"';
    }
}
