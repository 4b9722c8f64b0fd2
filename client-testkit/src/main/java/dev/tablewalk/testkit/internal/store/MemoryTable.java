package dev.tablewalk.testkit.internal.store;

import java.util.Iterator;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A table on the heap. */
public final class MemoryTable implements Storage.TableData, Rows {
    private final NavigableMap<StoredKey, StoredRow> rows = new TreeMap<>();
    private final ReadWriteLock lock = new ReentrantReadWriteLock();

    @Override
    public <T> T read(Function<Rows, T> reader) {
        return locked(lock.readLock(), reader);
    }

    @Override
    public <T> T write(Function<Rows, T> writer) {
        return locked(lock.writeLock(), writer);
    }

    private <T> T locked(Lock held, Function<Rows, T> action) {
        held.lock();
        try {
            return action.apply(this);
        } finally {
            held.unlock();
        }
    }

    @Override
    public @Nullable StoredRow get(StoredKey key) {
        return rows.get(key);
    }

    @Override
    public void put(StoredRow row) {
        rows.put(row.key(), row);
    }

    @Override
    public void remove(StoredKey key) {
        rows.remove(key);
    }

    @Override
    public Iterator<StoredRow> in(KeyInterval interval, boolean backwards) {
        NavigableMap<StoredKey, StoredRow> range = interval.in(rows);
        return (backwards ? range.descendingMap() : range).values().iterator();
    }

    @Override
    public void clear(@Nullable String keptPartition) {
        rows.keySet().removeIf(key -> !key.partition().equals(keptPartition));
    }
}
