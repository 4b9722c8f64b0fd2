package dev.tablewalk.sql.internal.engine;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A result that is fetched as it is read. DuckDB's driver ends such a result without a word when it fails half way, so the number of rows must be known
 * beforehand, and is checked.
 */
public final class RowStream implements AutoCloseable {
    private final Database database;
    private final PreparedStatement statement;
    private final ResultSet rows;
    private final long expected;
    private long read;

    public RowStream(Database database, String sql, long expected) {
        this.database = database;
        this.expected = expected;
        try {
            statement = database.prepare(sql, List.of());
            rows = statement.executeQuery();
        } catch (SQLException e) {
            throw database.failed(e);
        }
    }

    public boolean next() {
        if (read == expected) return false;
        try {
            if (!rows.next()) throw new SqlProblem("DuckDB stopped after " + read + " of " + expected + " rows");
        } catch (SQLException e) {
            throw database.failed(e);
        }
        read++;
        return true;
    }

    /** The value at this place, counted from zero. A time without a zone is a LocalDateTime, and one with a zone an Instant. */
    public @Nullable Object value(int column, String type) {
        try {
            Object value = switch (type) {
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
        try {
            statement.close();
        } catch (SQLException e) {
            throw SqlProblem.of(e);
        }
    }
}
