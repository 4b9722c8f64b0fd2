package dev.tablewalk.cli;

import dev.tablewalk.model.Entity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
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

    String header() {
        return join(Stream.concat(SYSTEM.stream(), columns.stream().flatMap(name -> Stream.of(name, name + TYPE)))
                .map(this::text)
                .toList());
    }

    String line(Entity row) {
        List<String> cells = new ArrayList<>(List.of(
                text(row.partitionKey()),
                text(row.rowKey()),
                row.timestamp().map(Cells::text).orElse("")));
        for (String name : columns) {
            Object value = row.find(name).orElse(null);
            if (value instanceof String text
                    && text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
                throw new IllegalArgumentException(name + " of row " + row.key()
                        + " holds half a surrogate pair, which CSV cannot carry; use JSON Lines");
            }
            // A plain negative number is no formula.
            boolean number = value instanceof Number n && Double.isFinite(n.doubleValue());
            cells.add(value == null ? "" : number ? value.toString() : text(Cells.text(value)));
            cells.add(value == null ? "" : Cells.type(value));
        }
        return join(cells);
    }

    private String text(String cell) {
        return rawCells ? cell : Cells.guard(cell);
    }

    /** Semicolons and tabs are quoted too: a spreadsheet in another locale would start a new cell there. */
    static String join(List<String> cells) {
        StringJoiner line = new StringJoiner(",");
        for (String cell : cells) {
            boolean plain = cell.chars().noneMatch(c -> c == ',' || c == '"' || c == ';' || c < ' ')
                    && cell.equals(cell.strip());
            line.add(plain ? cell : '"' + cell.replace("\"", "\"\"") + '"');
        }
        return line.toString();
    }
}
