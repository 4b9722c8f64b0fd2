package dev.tablewalk.testkit;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.testkit.internal.disk.DiskStorage;
import dev.tablewalk.testkit.internal.http.HttpServer;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.odata.RequestHandler;
import dev.tablewalk.testkit.internal.store.Account;
import dev.tablewalk.testkit.internal.store.MemoryTable;
import dev.tablewalk.testkit.internal.store.Storage;
import dev.tablewalk.testkit.internal.store.StorageLimits;
import dev.tablewalk.testkit.internal.store.StoredKey;
import dev.tablewalk.testkit.internal.store.StoredRow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A Table service in this process, on 127.0.0.1, with its data in memory. It checks signatures and limits as Azure
 * Storage is documented to, and misbehaves on request. Thread-safe; its threads do not keep the JVM alive.
 *
 * <pre>{@code
 * try (EmbeddedTableService server = EmbeddedTableService.start()) {
 *     server.faults(Faults.seeded(1).awkwardPaging().throttling(0.1));
 *     TableService service = TableService.fromConnectionString(server.connectionString());
 * }
 * }</pre>
 */
public final class EmbeddedTableService implements AutoCloseable {
    private final Storage storage;
    private final Account account;
    private final RequestHandler handler;
    private final HttpServer server;

    private EmbeddedTableService(Storage storage, int port, boolean cosmos) throws IOException {
        this.storage = storage;
        account = new Account(storage, cosmos);
        handler = new RequestHandler(account);
        server = new HttpServer(port);
    }

    /** Starts on a free port. */
    public static EmbeddedTableService start() {
        return start(0);
    }

    /** Starts on the given port. On 10002, {@code UseDevelopmentStorage=true} reaches it. */
    public static EmbeddedTableService start(int port) {
        return start(name -> new MemoryTable(), port, false);
    }

    /**
     * Starts on a free port, and behaves as Cosmos DB for Table is known to: results in no order, and its tokens, errors, limits and names. The
     * {@link #connectionString()} then ends in {@code Dialect=Cosmos}, which other clients do not know.
     */
    public static EmbeddedTableService startCosmos() {
        return start(name -> new MemoryTable(), 0, true);
    }

    /**
     * Starts with the tables in this folder, which is made if it is missing. Each write is there before it is acknowledged, and a batch whole or not at all, even if the process is
     * killed. This needs {@code org.xerial:sqlite-jdbc} among your dependencies.
     *
     * @throws IllegalStateException if another service is using the folder, or its data is damaged
     */
    public static EmbeddedTableService start(int port, Path folder) {
        Storage storage = new DiskStorage(folder);
        try {
            return start(storage, port, false);
        } catch (RuntimeException e) {
            storage.close();
            throw e;
        }
    }

    private static EmbeddedTableService start(Storage storage, int port, boolean cosmos) {
        try {
            EmbeddedTableService service = new EmbeddedTableService(storage, port, cosmos);
            service.server.start(service.handler);
            return service;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot listen on 127.0.0.1:" + port + ": " + e.getMessage(), e);
        }
    }

    /** The base URL, with the account name as its path. */
    public String endpoint() {
        return "http://127.0.0.1:" + server.port() + "/" + Account.NAME;
    }

    /** Works with any Table client. Its key is the published emulator key. */
    public String connectionString() {
        return "DefaultEndpointsProtocol=http;AccountName=" + Account.NAME + ";AccountKey=" + Account.KEY
                + ";TableEndpoint=" + endpoint() + (account.isCosmos() ? ";Dialect=Cosmos" : "");
    }

    /** Replaces the faults, from the next request on. */
    public void faults(Faults faults) {
        handler.inject(faults.plan());
    }

    /**
     * Stores a row without HTTP, creating the table if need be: the quick way to a large table. Values are String,
     * Integer, Long, Double, Boolean, Instant, UUID or byte[]. It is also the way to seed a {@code $Metrics} table.
     *
     * @throws IllegalArgumentException if the service would refuse the row
     */
    public void put(String table, String partitionKey, String rowKey, Map<String, ?> properties) {
        StoredKey key = new StoredKey(partitionKey, rowKey);
        Map<String, Object> values = new LinkedHashMap<>(properties);
        values.keySet().removeAll(Set.of("PartitionKey", "RowKey", "Timestamp"));
        values.replaceAll(
                (name, value) -> value instanceof Instant time ? time.minusNanos(time.getNano() % 100) : value);
        try {
            StorageLimits.checkEntity(key, values);
            StoredRow row = new StoredRow(key, account.nextTimestamp(), values);
            account.createIfMissing(table).write(rows -> {
                rows.put(row);
                return row;
            });
        } catch (ServiceError error) {
            throw new IllegalArgumentException(error.getMessage(), error);
        }
    }

    /** Requests received since the start or the last {@link #reset()}, refused ones included. */
    public long requestCount() {
        return handler.requestCount();
    }

    /** Those of the {@link #requestCount() requests} that were refused with 503, or with 429 as Cosmos DB. */
    public long throttledCount() {
        return handler.throttledCount();
    }

    /** The rows that queries have looked at since the start or the last {@link #reset()}, whether or not they matched. */
    public long rowsExamined() {
        return account.rowsExamined().sum();
    }

    /**
     * The requests that were answered since the start, or since {@link #clearRequests()} or {@link #reset()}, in order. One whose reply
     * was lost is among them.
     *
     * @throws IllegalStateException if there were over 100,000, since the record is then not whole
     */
    public List<RecordedRequest> requests() {
        return handler.log().entries().stream().map(RecordedRequest::new).toList();
    }

    /** Starts the record of {@link #requests()} afresh, as after a test's set-up. */
    public void clearRequests() {
        handler.log().clear();
    }

    /** Deletes every row. The tables stay, with their access policies and the records of their indexes. */
    public void clearRows() {
        account.clearRows();
    }

    void resetKeepingTables() {
        handler.reset();
        clearRows();
    }

    /** Makes the service fail in this way from now on, for this long. It returns at once. A length of zero ends an outage. */
    public void outage(Outage kind, Duration length) {
        if (length.isNegative()) {
            throw new IllegalArgumentException("An outage cannot have a negative length: " + length);
        }
        handler.startOutage(
                switch (kind) {
                    case DISCONNECT -> RequestHandler.Failing.DISCONNECT;
                    case BUSY -> RequestHandler.Failing.BUSY;
                    case SILENCE -> RequestHandler.Failing.SILENCE;
                },
                length);
        if (kind == Outage.DISCONNECT && !length.isZero()) closeIdleConnections();
    }

    /** Closes every connection that has no request under way, as a load balancer may at any time. */
    public void closeIdleConnections() {
        try {
            server.closeIdleConnections();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes capacity and outages follow this clock, so that a test can move time itself. Any outage ends. */
    public void useClock(InstantSource clock) {
        handler.useClock(requireNonNull(clock));
    }

    /** Connections that are open now, for tests that look for leaks. */
    public int openConnections() {
        return server.openConnections();
    }

    /** Drops all tables, the service properties, the faults, any outage, and the record and counts of requests. */
    public void reset() {
        handler.reset();
        account.clear();
    }

    @Override
    public void close() {
        try (storage) {
            server.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
