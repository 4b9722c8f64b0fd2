package dev.tablewalk.sql.internal.engine;

import static java.util.Objects.requireNonNull;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a SELECT, fetched as they are read. It works around two habits of DuckDB's driver. That ends a result without a word when it fails half way, so
 * the rows are counted first. And it copies a whole vector of rows onto the heap, and crashes the JVM if they do not fit, so large rows come in smaller parts.
 */
public final class RowStream implements AutoCloseable {
    private static final long PART_BYTES = 8L << 20;

    private final Database database;
    private final List<ResultColumn> columns;
    private final List<String> parts;
    private final long size;
    private int nextPart;
    private @Nullable PreparedStatement statement;
    private @Nullable ResultSet rows;
    private long read;

    public RowStream(Database database, String select) {
        this.database = database;
        // Names of our own, since a column called rowid would hide DuckDB's.
        List<String> names = IntStream.range(
                        0, ResultColumn.of(database, select).size())
                .mapToObj(i -> "c" + i)
                .toList();
        String all = "FROM (" + select + ") t(" + String.join(", ", names) + ")";
        columns = ResultColumn.of(database, all);
        String weight = columns.stream()
                .filter(column -> column.type().matches("VARCHAR|BLOB"))
                .map(column -> ", coalesce(" + (column.type().equals("BLOB") ? "octet_length(" : "strlen(")
                        + column.name() + "), 0)")
                .collect(Collectors.joining("", "list_sum([0", "])"));
        List<Long> totals = database.list(
                        "SELECT count(*), max(" + weight + ")::BIGINT " + all,
                        row -> List.of(row.getLong(1), row.getLong(2)))
                .get(0);
        size = totals.get(0);
        parts = totals.get(1) * Database.VECTOR_ROWS <= PART_BYTES ? List.of(all) : inParts(all, weight);
    }

    private List<String> inParts(String all, String weight) {
        database.execute("CREATE TABLE _large AS " + all);
        return database.list(
                "SELECT min(id), max(id) FROM (SELECT id, sum(weight) OVER (ORDER BY id) // " + PART_BYTES
                        + " AS part FROM (SELECT rowid AS id, " + weight
                        + " AS weight FROM _large)) GROUP BY part ORDER BY 1",
                row -> "FROM _large WHERE rowid BETWEEN " + row.getLong(1) + " AND " + row.getLong(2));
    }

    public long size() {
        return size;
    }

    public void rewind() {
        close();
        nextPart = 0;
        read = 0;
    }

    public boolean next() {
        if (read == size) return false;
        try {
            while (rows == null || !rows.next()) {
                if (nextPart == parts.size()) {
                    throw new SqlProblem("DuckDB stopped after " + read + " of " + size + " rows");
                }
                close();
                statement = database.prepare(parts.get(nextPart++), List.of());
                rows = statement.executeQuery();
            }
        } catch (SQLException e) {
            throw database.failed(e);
        }
        read++;
        return true;
    }

    /** The value at this place, counted from zero. A time without a zone is a LocalDateTime, and one with a zone an Instant. */
    public @Nullable Object value(int column) {
        ResultSet rows = requireNonNull(this.rows);
        try {
            Object value = switch (columns.get(column).type()) {
                case "BLOB" -> rows.getBytes(column + 1);
                // The driver's own class for these goes through the machine's time zone, and moves the hour that summer
                // time skips.
                case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" ->
                    rows.getObject(column + 1, LocalDateTime.class);
                default -> rows.getObject(column + 1);
            };
            if (rows.wasNull()) return null;
            if (value instanceof Byte || value instanceof Short) return ((Number) value).intValue();
            if (value instanceof Float number) return number.doubleValue();
            return value instanceof OffsetDateTime time ? time.toInstant() : value;
        } catch (SQLException e) {
            throw database.failed(e);
        }
    }

    @Override
    public void close() {
        rows = null;
        try {
            if (statement != null) statement.close();
        } catch (SQLException e) {
            throw SqlProblem.of(e);
        }
    }
}
