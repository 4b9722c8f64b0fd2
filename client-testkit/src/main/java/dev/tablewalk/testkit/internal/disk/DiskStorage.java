package dev.tablewalk.testkit.internal.disk;

import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An account in one SQLite database. All use of it takes turns, on this object's monitor. */
public final class DiskStorage implements Storage {
    private static final String FILE = "tables.sqlite";
    private static final int FORMAT = 1;

    /** It marks the database as ours: "TWLK" in ASCII. */
    private static final int APPLICATION = 0x54574C4B;

    private static final int SQLITE_BUSY = 5;

    /** Work on the database. */
    interface Work<T> {
        T run() throws SQLException;
    }

    private final Connection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();

    public DiskStorage(Path folder) {
        if (Files.isRegularFile(folder)) {
            throw new IllegalStateException(folder + " is a file, and the tables need a folder");
        }
        try {
            DriverManager.getDriver("jdbc:sqlite:");
        } catch (SQLException e) {
            throw new IllegalStateException(
                    "Keeping tables in a folder needs org.xerial:sqlite-jdbc; add it to your dependencies", e);
        }
        try {
            // As a URI, since the driver would take a question mark in a path for the start of its options.
            connection = DriverManager.getConnection("jdbc:sqlite:"
                    + Files.createDirectories(folder).resolve(FILE).toUri());
        } catch (IOException | SQLException e) {
            throw new IllegalStateException("Cannot keep tables in " + folder + ": " + e, e);
        }
        try {
            setUp();
        } catch (SQLException e) {
            close();
            throw new IllegalStateException(
                    e.getErrorCode() == SQLITE_BUSY
                            ? "Another service is using " + folder + ", so this one did not start"
                            : "Cannot open " + folder.resolve(FILE) + ", and left it as it is: " + e.getMessage(),
                    e);
        }
    }

    private void setUp() throws SQLException {
        try (Statement sql = connection.createStatement()) {
            sql.execute("PRAGMA busy_timeout = 0");
            // The lock lasts as long as the connection, and goes with the process.
            sql.execute("PRAGMA locking_mode = EXCLUSIVE");
            boolean fresh = number(sql, "SELECT count(*) FROM sqlite_schema") == 0;
            if (!fresh
                    && (number(sql, "PRAGMA application_id") != APPLICATION
                            || number(sql, "PRAGMA user_version") != FORMAT)) {
                throw new SQLException("it is of another program, or of a later version of Tablewalk");
            }
            sql.execute("PRAGMA journal_mode = WAL");
            // A commit reaches the operating system at once, and the disk soon after. A power cut loses the last
            // writes, and damages nothing.
            sql.execute("PRAGMA synchronous = NORMAL");
            sql.execute("PRAGMA cache_size = -65536");
            sql.execute("PRAGMA wal_autocheckpoint = 10000");
            connection.setAutoCommit(false);
            sql.execute("PRAGMA application_id = " + APPLICATION);
            sql.execute("PRAGMA user_version = " + FORMAT);
            sql.execute(
                    "CREATE TABLE IF NOT EXISTS tables (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, policies TEXT NOT NULL)");
            sql.execute("CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)");
            connection.commit();
        }
    }

    private static long number(Statement sql, String query) throws SQLException {
        try (ResultSet result = sql.executeQuery(query)) {
            return result.next() ? result.getLong(1) : 0;
        }
    }

    /** Commits the work, or takes it back if it throws. */
    synchronized <T> T transact(Work<T> work) {
        try {
            boolean done = false;
            try {
                T result = work.run();
                connection.commit();
                done = true;
                return result;
            } finally {
                if (!done) takeBack();
            }
        } catch (SQLException e) {
            throw failed(e);
        }
    }

    private void takeBack() throws SQLException {
        // The driver spoils a statement that has failed.
        for (PreparedStatement statement : statements.values()) statement.close();
        statements.clear();
        try {
            connection.rollback();
        } catch (SQLException endedAlready) {
            // SQLite ends a transaction by itself when the disk is full. The driver does not notice, and would commit
            // each later write on its own.
            try (Statement sql = connection.createStatement()) {
                sql.execute("BEGIN");
            }
        }
    }

    static ServiceError failed(SQLException e) {
        return new ServiceError(500, "InternalError", "The service cannot use its folder: " + e.getMessage());
    }

    PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        for (int i = 0; i < parameters.length; i++) statement.setObject(i + 1, parameters[i]);
        return statement;
    }

    @Override
    public TableData create(String name) {
        return transact(() -> {
            long id;
            try (ResultSet made = prepare("INSERT INTO tables (name, policies) VALUES (?, '') RETURNING id", name)
                    .executeQuery()) {
                made.next();
                id = made.getLong(1);
            }
            define(
                    "CREATE TABLE rows" + id
                            + " (pk BLOB NOT NULL, rk BLOB NOT NULL, ticks INTEGER NOT NULL, json BLOB NOT NULL, PRIMARY KEY (pk, rk)) WITHOUT ROWID");
            return new DiskTable(this, id);
        });
    }

    /** Changes the schema. The statements that were prepared go, so that those of dropped tables do not pile up. */
    void define(String change) throws SQLException {
        for (PreparedStatement statement : statements.values()) statement.close();
        statements.clear();
        try (Statement sql = connection.createStatement()) {
            sql.execute(change);
        }
    }

    @Override
    public List<Saved> tables() {
        return transact(() -> {
            List<Saved> all = new ArrayList<>();
            try (ResultSet rows =
                    prepare("SELECT name, policies, id FROM tables").executeQuery()) {
                while (rows.next()) {
                    all.add(new Saved(rows.getString(1), rows.getString(2), new DiskTable(this, rows.getLong(3))));
                }
            }
            return all;
        });
    }

    @Override
    public Optional<String> properties() {
        return transact(() -> {
            try (ResultSet row = prepare("SELECT value FROM settings WHERE name = 'properties'")
                    .executeQuery()) {
                return row.next() ? Optional.of(row.getString(1)) : Optional.empty();
            }
        });
    }

    @Override
    public void saveProperties(String document) {
        transact(() -> prepare("REPLACE INTO settings VALUES ('properties', ?)", document)
                .executeUpdate());
    }

    @Override
    public synchronized void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
