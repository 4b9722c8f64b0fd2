package dev.tablewalk.testkit;

import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;

/** One table's rows. Readers never see half of a batch. */
final class StoredTable {
    final String name;
    private final NavigableMap<Key, Row> rows = new TreeMap<>();
    private final ReadWriteLock lock = new ReentrantReadWriteLock();

    StoredTable(String name) {
        this.name = name;
    }

    <T> T read(Function<NavigableMap<Key, Row>, T> reader) {
        return locked(lock.readLock(), reader);
    }

    <T> T write(Function<NavigableMap<Key, Row>, T> writer) {
        return locked(lock.writeLock(), writer);
    }

    private <T> T locked(Lock held, Function<NavigableMap<Key, Row>, T> action) {
        held.lock();
        try {
            return action.apply(rows);
        } finally {
            held.unlock();
        }
    }
}
