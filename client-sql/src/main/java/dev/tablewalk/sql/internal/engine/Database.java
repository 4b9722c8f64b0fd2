package dev.tablewalk.sql.internal.engine;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.FileUtils;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** A DuckDB of its own for one job, in memory. Past its cap it spills into a folder that only this user can read, and that goes with it. */
public final class Database implements AutoCloseable {
    public static final long USUAL_MEMORY = 512L << 20;

    /** DuckDB handles this many rows at once, however large they are. */
    public static final long VECTOR_ROWS = 2048;

    /** What DuckDB's makers advise as the least for each thread. */
    private static final long MEMORY_PER_THREAD = 128L << 20;

    private static final long CANCEL_CHECK_MILLIS = 50;

    /** Reads one row of a result. */
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Path folder;
    private final Thread cleanUp;
    private final DuckDBConnection connection;
    private final BooleanSupplier cancelled;

    public Database(long memoryBytes, BooleanSupplier cancelled) {
        this.cancelled = cancelled;
        try {
            folder = Files.createTempDirectory("tablewalk-sql");
        } catch (IOException e) {
            throw new SqlProblem("Cannot make a temporary folder: " + e, e);
        }
        cleanUp = new Thread(() -> FileUtils.deleteQuietly(folder.toFile()));
        Properties settings = new Properties();
        settings.put("temp_directory", folder.toString());
        settings.put("memory_limit", memoryBytes + "B");
        settings.put(
                "threads",
                Long.toString(Math.max(
                        1, Math.min(Runtime.getRuntime().availableProcessors(), memoryBytes / MEMORY_PER_THREAD))));
        settings.put("autoinstall_known_extensions", "false");
        settings.put("autoload_known_extensions", "false");
        settings.put("jdbc_stream_results", "true");
        try {
            connection = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
        } catch (SQLException | LinkageError e) {
            FileUtils.deleteQuietly(folder.toFile());
            throw new SqlProblem(
                    "DuckDB cannot start. It unpacks a library into " + folder.getParent()
                            + ", and -Djava.io.tmpdir names another place: " + requireNonNullElse(e.getCause(), e),
                    e);
        }
        try {
            Runtime.getRuntime().addShutdownHook(cleanUp);
        } catch (IllegalStateException ending) {
            close();
            throw (CancellationException) new CancellationException("The program is ending").initCause(ending);
        }
        execute("SET TimeZone = 'UTC'");
    }

    public static String name(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    public static String text(String value) {
        return "'" + value.replace("'", "''") + "'";
    }

    /** Raises the usual cap where a few vectors of such rows would not fit under it. */
    public void allowForRowsOf(long rowBytes) {
        long needed = 8 * VECTOR_ROWS * rowBytes;
        if (needed < MEMORY_PER_THREAD) return;
        execute("SET threads = 1");
        execute("SET memory_limit = '" + Math.max(USUAL_MEMORY, needed) + "B'");
    }

    /** From here on, no statement can touch a file or the network, or undo that. */
    public void lock() {
        execute("SET enable_external_access = false");
        execute("SET lock_configuration = true");
    }

    public void execute(String sql) {
        execute(sql, List.of());
    }

    /** It may take long, so it watches for cancellation. */
    public void execute(String sql, List<? extends @Nullable Object> parameters) {
        throwIfCancelled();
        Timer watch = new Timer("tablewalk-sql-cancel", true);
        try (PreparedStatement statement = prepare(sql, parameters)) {
            watch.schedule(
                    new TimerTask() {
                        @Override
                        public void run() {
                            try {
                                if (cancelled.getAsBoolean()) statement.cancel();
                            } catch (SQLException ended) {
                                cancel();
                            }
                        }
                    },
                    CANCEL_CHECK_MILLIS,
                    CANCEL_CHECK_MILLIS);
            statement.execute();
        } catch (SQLException e) {
            throw failed(e);
        } finally {
            watch.cancel();
        }
    }

    /** For small results. */
    public <T> List<T> list(String sql, RowReader<T> reader, Object... parameters) {
        try (PreparedStatement statement = prepare(sql, List.of(parameters));
                ResultSet rows = statement.executeQuery()) {
            List<T> all = new ArrayList<>();
            while (rows.next()) all.add(reader.read(rows));
            return all;
        } catch (SQLException e) {
            throw failed(e);
        }
    }

    PreparedStatement prepare(String sql, List<? extends @Nullable Object> parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.size(); i++) statement.setObject(i + 1, parameters.get(i));
        return statement;
    }

    DuckDBAppender appender(String table) throws SQLException {
        DuckDBAppender appender = connection.createAppender("main", table);
        // A scan's threads take turns with it.
        appender.unsafeBreakThreadConfinement();
        return appender;
    }

    RuntimeException failed(SQLException e) {
        throwIfCancelled();
        return SqlProblem.of(e);
    }

    public void throwIfCancelled() {
        if (cancelled.getAsBoolean()) throw new CancellationException("The job was cancelled");
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw SqlProblem.of(e);
        } finally {
            FileUtils.deleteQuietly(folder.toFile());
            try {
                Runtime.getRuntime().removeShutdownHook(cleanUp);
            } catch (IllegalStateException ending) {
                // The hook has started, and finds nothing left to do.
            }
        }
    }
}
