package dev.tablewalk.testkit.internal.disk;

import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.KeyInterval;
import dev.tablewalk.testkit.internal.store.Rows;
import dev.tablewalk.testkit.internal.store.Storage;
import dev.tablewalk.testkit.internal.store.StoredKey;
import dev.tablewalk.testkit.internal.store.StoredRow;
import java.nio.ByteBuffer;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table in the database. Its keys are UTF-16 with the high byte first, which SQLite sorts as the service does. */
final class DiskTable implements Storage.TableData, Rows {
    private final DiskStorage storage;
    private final long id;
    private final String table;
    private boolean dropped;
    private @Nullable ResultSet cursor;

    DiskTable(DiskStorage storage, long id) {
        this.storage = storage;
        this.id = id;
        table = "rows" + id;
    }

    @Override
    public <T> T read(Function<Rows, T> reader) {
        return write(reader);
    }

    @Override
    public <T> T write(Function<Rows, T> writer) {
        return storage.transact(() -> {
            if (dropped) throw new ServiceError(404, "TableNotFound", "The table specified does not exist.");
            try {
                return writer.apply(this);
            } finally {
                if (cursor != null) cursor.close();
                cursor = null;
            }
        });
    }

    @Override
    public void savePolicies(String document) {
        storage.transact(() -> storage.prepare("UPDATE tables SET policies = ? WHERE id = ?", document, id)
                .executeUpdate());
    }

    @Override
    public void drop() {
        synchronized (storage) {
            storage.transact(() -> {
                storage.define("DROP TABLE " + table);
                return storage.prepare("DELETE FROM tables WHERE id = ?", id).executeUpdate();
            });
            dropped = true;
        }
    }

    /** Not through a charset, which would replace half a surrogate pair. */
    private static byte[] bytes(String key) {
        ByteBuffer bytes = ByteBuffer.allocate(2 * key.length());
        bytes.asCharBuffer().put(key);
        return bytes.array();
    }

    private static String key(byte @Nullable [] bytes) {
        return bytes == null ? "" : ByteBuffer.wrap(bytes).asCharBuffer().toString();
    }

    @Override
    public @Nullable StoredRow get(StoredKey key) {
        try (ResultSet row = storage.prepare(
                        "SELECT ticks, json FROM " + table + " WHERE pk = ? AND rk = ?",
                        bytes(key.partition()),
                        bytes(key.row()))
                .executeQuery()) {
            return row.next() ? new StoredRow(key, row.getLong(1), row.getBytes(2)) : null;
        } catch (SQLException e) {
            throw DiskStorage.failed(e);
        }
    }

    @Override
    public void put(StoredRow row) {
        update(
                "REPLACE INTO " + table + " VALUES (?, ?, ?, ?)",
                bytes(row.key().partition()),
                bytes(row.key().row()),
                row.ticks(),
                row.json());
    }

    @Override
    public void remove(StoredKey key) {
        update("DELETE FROM " + table + " WHERE pk = ? AND rk = ?", bytes(key.partition()), bytes(key.row()));
    }

    @Override
    public void clear(@Nullable String keptPartition) {
        if (keptPartition == null) {
            update("DELETE FROM " + table);
        } else {
            update("DELETE FROM " + table + " WHERE pk <> ?", (Object) bytes(keptPartition));
        }
    }

    private void update(String sql, Object... parameters) {
        try {
            // Unlike executeUpdate, a batch does not make the driver look for generated keys after each row.
            PreparedStatement statement = storage.prepare(sql, parameters);
            statement.addBatch();
            statement.executeBatch();
        } catch (SQLException e) {
            throw DiskStorage.failed(e);
        }
    }

    @Override
    public Iterator<StoredRow> in(KeyInterval interval, boolean backwards) {
        StoredKey high = interval.high();
        Object[] bounds = Stream.concat(Stream.of(interval.low()), Stream.ofNullable(high))
                .flatMap(key -> Stream.of(key.partition(), key.row()))
                .map(DiskTable::bytes)
                .toArray();
        try {
            ResultSet rows = storage.prepare(
                            "SELECT pk, rk, ticks, json FROM " + table + " WHERE (pk, rk) >= (?, ?)"
                                    + (high == null ? "" : " AND (pk, rk) < (?, ?)")
                                    + (backwards ? " ORDER BY pk DESC, rk DESC" : " ORDER BY pk, rk"),
                            bounds)
                    .executeQuery();
            cursor = rows;
            return Stream.generate(() -> next(rows))
                    .takeWhile(Optional::isPresent)
                    .map(Optional::orElseThrow)
                    .iterator();
        } catch (SQLException e) {
            throw DiskStorage.failed(e);
        }
    }

    private static Optional<StoredRow> next(ResultSet rows) {
        try {
            return rows.next()
                    ? Optional.of(new StoredRow(
                            new StoredKey(key(rows.getBytes(1)), key(rows.getBytes(2))),
                            rows.getLong(3),
                            rows.getBytes(4)))
                    : Optional.empty();
        } catch (SQLException e) {
            throw DiskStorage.failed(e);
        }
    }
}
