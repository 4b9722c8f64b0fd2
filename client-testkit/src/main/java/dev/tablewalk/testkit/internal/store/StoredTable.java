package dev.tablewalk.testkit.internal.store;

import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;

/** One table's rows. Readers never see half of a batch. */
public final class StoredTable {
    private final String name;
    private final NavigableMap<StoredKey, StoredRow> rows = new TreeMap<>();
    private final ReadWriteLock lock = new ReentrantReadWriteLock();

    private volatile List<StoredPolicy> policies = List.of();

    StoredTable(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    public List<StoredPolicy> policies() {
        return policies;
    }

    public void setPolicies(List<StoredPolicy> all) {
        policies = all;
    }

    /** The records of a mapper's indexes stay, as a database's schema would. An index of no rows is as ready as it was. */
    void clear() {
        write(all -> {
            all.keySet()
                    .removeIf(key ->
                            !(name.endsWith("TablewalkIndex") && key.partition().equals("~records")));
            return all;
        });
    }

    public <T> T read(Function<NavigableMap<StoredKey, StoredRow>, T> reader) {
        return locked(lock.readLock(), reader);
    }

    public <T> T write(Function<NavigableMap<StoredKey, StoredRow>, T> writer) {
        return locked(lock.writeLock(), writer);
    }

    private <T> T locked(Lock held, Function<NavigableMap<StoredKey, StoredRow>, T> action) {
        held.lock();
        try {
            return action.apply(rows);
        } finally {
            held.unlock();
        }
    }
}
