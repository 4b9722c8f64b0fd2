package dev.tablewalk.transfer.internal.csv;

import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.spi.Texts;
import dev.tablewalk.transfer.internal.format.CsvStyle;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rows as Storage Explorer's CSV: each property has a column, and a partner for its type. */
public final class CsvLayout {

    static final String TYPE = "@type";
    /** About as many as a spreadsheet has room for, with their types. */
    static final int MAX_PROPERTIES = 8000;

    private final List<String> columns;
    private final CsvStyle style;

    public CsvLayout(Collection<String> columns, CsvStyle style) {
        this.columns = columns.stream()
                .distinct()
                .filter(name -> !Limits.SYSTEM_PROPERTIES.contains(name))
                .toList();
        this.style = style;
        if (this.columns.size() > MAX_PROPERTIES) {
            throw new JobProblem(
                    Reason.BAD_ROW,
                    "The rows have " + Display.count(this.columns.size()) + " different properties, and CSV takes "
                            + Display.count(MAX_PROPERTIES) + "; use JSON Lines");
        }
    }

    CsvStyle style() {
        return style;
    }

    /** The properties, in the order of their columns. */
    public List<String> columns() {
        return columns;
    }

    public String header() {
        return Stream.concat(
                        Limits.SYSTEM_PROPERTIES.stream(),
                        columns.stream()
                                .flatMap(name -> style.typeColumns() ? Stream.of(name, name + TYPE) : Stream.of(name)))
                .map(name -> cell(name, style.rawCells()))
                .collect(Collectors.joining(","));
    }

    public String line(Entity row) {
        StringJoiner line = new StringJoiner(",").add(systemCells(row, style.rawCells()));
        for (String name : columns) line.add(cells(row, name, style));
        return line.toString();
    }

    static String systemCells(Entity row, boolean rawCells) {
        requireWholePairs(row.partitionKey(), "PartitionKey", row);
        requireWholePairs(row.rowKey(), "RowKey", row);
        return cell(row.partitionKey(), rawCells)
                + ','
                + cell(row.rowKey(), rawCells)
                + ','
                + row.timestamp().map(Display::value).orElse("");
    }

    /** A property's value and type. */
    static String cells(Entity row, String name, CsvStyle style) {
        Object value = row.find(name).orElse(null);
        if (value == null) return style.typeColumns() ? "," : "";
        if (value instanceof String text) requireWholePairs(text, name, row);
        return valueCell(value, style.rawCells()) + (style.typeColumns() ? "," + Display.type(value) : "");
    }

    public static String valueCell(Object value, boolean raw) {
        // A plain negative number is no formula.
        boolean number = value instanceof Number n && Double.isFinite(n.doubleValue());
        return number ? value.toString() : cell(Display.value(value), raw);
    }

    private static void requireWholePairs(String text, String name, Entity row) {
        if (Texts.hasLoneSurrogate(text)) {
            throw new JobProblem(
                    Reason.BAD_ROW,
                    name + " of row " + row.key()
                            + " holds half a surrogate pair, which CSV cannot carry; use JSON Lines");
        }
    }

    private static String cell(String text, boolean raw) {
        return quote(raw ? text : FormulaGuard.add(text));
    }

    public static String join(List<String> cells) {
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
