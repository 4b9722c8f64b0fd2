package dev.tablewalk.testkit.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.testkit.internal.http.ServiceError;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** The tables of the one account. */
public final class Account {
    public static final String NAME = "devstoreaccount1";
    /** The emulator key that Microsoft publishes; it protects nothing. */
    public static final String KEY =
            "Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw==";

    private final NavigableMap<String, StoredTable> tables;
    private final Map<String, Long> deletedUntil = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final AtomicLong ticks = new AtomicLong();

    private final LongAdder rowsExamined = new LongAdder();
    private volatile AccountProperties properties = AccountProperties.DEFAULTS;

    private final Storage storage;

    private final boolean cosmos;

    public Account(Storage storage, boolean cosmos) {
        this.cosmos = cosmos;
        tables = new ConcurrentSkipListMap<>(cosmos ? Comparator.naturalOrder() : String.CASE_INSENSITIVE_ORDER);
        this.storage = storage;
        storage.tables().forEach(saved -> tables.put(saved.name(), new StoredTable(saved)));
        storage.properties().ifPresent(document -> properties = properties.with(document.getBytes(UTF_8)));
    }

    /** Whether it plays Cosmos DB for Table, and not Azure Storage. */
    public boolean isCosmos() {
        return cosmos;
    }

    private StoredTable newTable(String name) {
        return new StoredTable(new Storage.Saved(name, "", storage.create(name)));
    }

    /** Counts the rows that queries look at. */
    public LongAdder rowsExamined() {
        return rowsExamined;
    }

    public synchronized StoredTable create(String name) {
        if (!cosmos) {
            StorageLimits.checkTableName(name);
        } else if (!name.matches("[^/\\\\#?]{1,255}(?<! )")) {
            throw StorageLimits.invalidInput();
        }
        if (tables.containsKey(name)) {
            throw new ServiceError(409, "TableAlreadyExists", "The table specified already exists.");
        }
        Long until = deletedUntil.get(name);
        if (until != null && System.nanoTime() - until < 0) {
            throw new ServiceError(409, "TableBeingDeleted", "The specified table is being deleted.");
        }
        deletedUntil.remove(name);
        StoredTable table = newTable(name);
        tables.put(name, table);
        return table;
    }

    public synchronized StoredTable createIfMissing(String name) {
        if (StorageLimits.isSystemTable(name)) return tables.computeIfAbsent(name, this::newTable);
        return find(name).orElseGet(() -> create(name));
    }

    public AccountProperties properties() {
        return properties;
    }

    public synchronized void setProperties(byte[] document) {
        AccountProperties changed = properties.with(document);
        storage.saveProperties(changed.write());
        properties = changed;
    }

    public synchronized void delete(String name, Duration lingering) {
        if (StorageLimits.isSystemTable(name)) throw ServiceError.notFound();
        find(name).orElseThrow(ServiceError::notFound).drop();
        tables.remove(name);
        if (!lingering.isZero()) deletedUntil.put(name, System.nanoTime() + lingering.toNanos());
    }

    public synchronized void clear() {
        tables.values().forEach(StoredTable::drop);
        tables.clear();
        storage.saveProperties(AccountProperties.DEFAULTS.write());
        deletedUntil.clear();
        properties = AccountProperties.DEFAULTS;
    }

    public void clearRows() {
        tables.values().forEach(StoredTable::clear);
    }

    public Optional<StoredTable> find(String name) {
        return Optional.ofNullable(tables.get(name));
    }

    public StoredTable table(String name) {
        return find(name)
                .orElseThrow(() -> cosmos
                        ? ServiceError.notFound()
                        : new ServiceError(404, "TableNotFound", "The table specified does not exist."));
    }

    public Collection<StoredTable> tablesFrom(String name) {
        return tables.tailMap(name, true).values();
    }

    /** The time in 100 ns steps, never the same twice, so that every write changes its row's ETag. */
    public long nextTimestamp() {
        Instant now = Instant.now();
        long current = now.getEpochSecond() * 10_000_000 + now.getNano() / 100;
        return ticks.updateAndGet(last -> Math.max(last + 1, current));
    }
}
