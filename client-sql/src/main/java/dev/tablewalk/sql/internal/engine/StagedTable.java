package dev.tablewalk.sql.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.spi.Texts;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** Rows on their way into DuckDB. It gains a column whenever a row has a new property. One thread at a time may use it. */
public final class StagedTable {
    /** Every row takes room in every column, so the work would grow with the square of a table whose rows each have names of their own. */
    private static final int MOST_COLUMNS = 1000;

    /** The appender keeps rows outside DuckDB's cap on memory until it is flushed. */
    private static final long FLUSH_BYTES = 32L << 20;

    private final Database database;
    private final String name;
    private final Map<String, StagedColumn> columns = new LinkedHashMap<>();
    private @Nullable Object[] values = new Object[0];
    private @Nullable DuckDBAppender appender;
    private long rows;
    private long bytes;
    private long flushedBytes;

    /** The name needs no quotes. */
    public StagedTable(Database database, String name) {
        this.database = database;
        this.name = name;
        declare("PartitionKey", "");
        declare("RowKey", "");
        declare("Timestamp", Instant.EPOCH);
    }

    public String name() {
        return name;
    }

    public long rows() {
        return rows;
    }

    /** About the size of all rows. */
    public long bytes() {
        return bytes;
    }

    /** Makes sure of a column, even if no row has it. An example gives it a type. */
    public void declare(String property, @Nullable Object example) {
        StagedColumn column = column(property);
        if (example != null && column.slots.isEmpty()) slot(column, example);
    }

    /** Throws an IllegalArgumentException for a row that DuckDB cannot hold. */
    public void add(Entity row) {
        put(row, "PartitionKey", row.partitionKey());
        put(row, "RowKey", row.rowKey());
        row.timestamp().ifPresent(time -> put(row, "Timestamp", time));
        row.forEach((property, value) -> put(row, property, value));
        try {
            if (appender == null) appender = database.appender(name);
            appender.beginRow();
            for (Object value : values) append(appender, value);
            appender.endRow();
        } catch (SQLException e) {
            throw database.failed(e);
        }
        Arrays.fill(values, null);
        rows++;
        if (bytes - flushedBytes > FLUSH_BYTES) flush();
    }

    private void put(Entity row, String property, Object value) {
        StagedColumn column = column(property);
        int slot = slot(column, value);
        column.note(value);
        values[slot] = value;
        bytes += 8;
        if (value instanceof Instant time) values[slot + 1] = time.getNano() % 1000;
        if (value instanceof byte[] binary) bytes += binary.length;
        if (value instanceof String text) {
            bytes += text.length();
            if (Texts.hasLoneSurrogate(text)) {
                throw new IllegalArgumentException(Texts.printable(property, 255) + " of row " + row.key()
                        + " holds half a surrogate pair, which UTF-8 cannot carry");
            }
        }
    }

    private StagedColumn column(String property) {
        StagedColumn column = columns.get(property);
        if (column != null) return column;
        if (columns.size() == MOST_COLUMNS) {
            throw new IllegalArgumentException(
                    "The rows have over " + MOST_COLUMNS + " different properties, so select the ones that you need");
        }
        return columns.computeIfAbsent(property, StagedColumn::new);
    }

    private int slot(StagedColumn column, Object value) {
        EdmType type = EdmType.of(value).orElseThrow();
        Integer slot = column.slots.get(type);
        if (slot != null) return slot;
        flush();
        int first = values.length;
        for (String slotType : StagedColumn.slotTypes(type)) {
            String definition = "s" + values.length + " " + slotType;
            database.execute(
                    values.length == 0
                            ? "CREATE TABLE " + name + " (" + definition + ")"
                            : "ALTER TABLE " + name + " ADD COLUMN " + definition);
            values = Arrays.copyOf(values, values.length + 1);
        }
        column.slots.put(type, first);
        return first;
    }

    private static void append(DuckDBAppender out, @Nullable Object value) throws SQLException {
        if (value == null) {
            out.appendNull();
        } else if (value instanceof String text) {
            out.append(text);
        } else if (value instanceof Integer number) {
            out.append(number.intValue());
        } else if (value instanceof Long number) {
            out.append(number.longValue());
        } else if (value instanceof Double number) {
            out.append(number.doubleValue());
        } else if (value instanceof Instant time) {
            out.appendEpochMicros(time.getEpochSecond() * 1_000_000 + time.getNano() / 1000);
        } else if (value instanceof Boolean flag) {
            out.append(flag.booleanValue());
        } else if (value instanceof UUID id) {
            out.append(id);
        } else {
            out.append((byte[]) value);
        }
    }

    /** Makes the rows visible to statements. */
    public void flush() {
        flushedBytes = bytes;
        if (appender == null) return;
        // Closing alone would swallow a failure.
        try (DuckDBAppender open = appender) {
            appender = null;
            open.flush();
        } catch (SQLException e) {
            throw database.failed(e);
        }
    }

    /**
     * The columns by the names that they get in DuckDB, which ignores case: the service's own first, and then by name. Of properties that differ only in
     * case, the one that comes first in {@code preferred} keeps its name, and each other gets a number, as in {@code name@2}.
     */
    public Map<String, StagedColumn> named(List<String> preferred) {
        List<String> sorted = Stream.concat(
                        Limits.SYSTEM_PROPERTIES.stream(),
                        columns.keySet().stream().sorted())
                .distinct()
                .toList();
        Map<String, List<String>> twins = sorted.stream().collect(Collectors.groupingBy(StagedTable::folded));
        Map<String, StagedColumn> named = new LinkedHashMap<>();
        for (String property : sorted) {
            List<String> alike = requireNonNull(twins.get(folded(property)));
            String keeper =
                    preferred.stream().filter(alike::contains).findFirst().orElse(alike.get(0));
            named.put(
                    property.equals(keeper) ? property : property + "@" + (alike.indexOf(property) + 1),
                    columns.get(property));
        }
        return named;
    }

    /** DuckDB ignores the case of ASCII letters alone. */
    public static String folded(String name) {
        char[] letters = name.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            if (letters[i] >= 'A' && letters[i] <= 'Z') letters[i] = Character.toLowerCase(letters[i]);
        }
        return new String(letters);
    }
}
