package dev.tablewalk.testkit;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A Table service in this process, on 127.0.0.1, with its data in memory. It checks signatures and limits as Azure
 * Storage is documented to, and misbehaves on request. Thread-safe; its threads do not keep the JVM alive.
 */
public final class EmbeddedTableService implements AutoCloseable {
    private final Account account = new Account();
    private final AtomicLong requests = new AtomicLong();
    private final Listener listener;
    private volatile Dice dice = new Dice(Faults.none());

    private EmbeddedTableService(Listener listener) {
        this.listener = listener;
    }

    /** Starts on a free port. */
    public static EmbeddedTableService start() {
        return start(0);
    }

    /** Starts on the given port. On 10002, {@code UseDevelopmentStorage=true} reaches it. */
    public static EmbeddedTableService start(int port) {
        try {
            EmbeddedTableService service = new EmbeddedTableService(new Listener(port));
            service.listener.start(service::handle);
            return service;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot listen on 127.0.0.1:" + port + ": " + e.getMessage(), e);
        }
    }

    /** The base URL, with the account name as its path. */
    public String endpoint() {
        return "http://127.0.0.1:" + listener.port() + "/" + Account.NAME;
    }

    /** Works with any Table client. Its key is the published emulator key. */
    public String connectionString() {
        return "DefaultEndpointsProtocol=http;AccountName=" + Account.NAME + ";AccountKey=" + Account.KEY
                + ";TableEndpoint=" + endpoint();
    }

    /** Replaces the faults, from the next request on. */
    public void faults(Faults faults) {
        dice = new Dice(faults);
    }

    /**
     * Stores a row without HTTP, creating the table if need be: the quick way to a large table. Values are String,
     * Integer, Long, Double, Boolean, Instant, UUID or byte[].
     *
     * @throws IllegalArgumentException if the service would refuse the row
     */
    public void put(String table, String partitionKey, String rowKey, Map<String, ?> properties) {
        Key key = new Key(partitionKey, rowKey);
        Map<String, Object> values = new LinkedHashMap<>(properties);
        values.keySet().removeAll(Set.of("PartitionKey", "RowKey", "Timestamp"));
        values.replaceAll(
                (name, value) -> value instanceof Instant time ? time.minusNanos(time.getNano() % 100) : value);
        try {
            Rules.checkEntity(key, values);
            Row row = new Row(key, account.nextTimestamp(), values);
            account.createIfMissing(table).write(rows -> Optional.ofNullable(rows.put(key, row)));
        } catch (Refusal refusal) {
            throw new IllegalArgumentException(refusal.getMessage(), refusal);
        }
    }

    /** Requests received since the start or the last {@link #reset()}, refused ones included. */
    public long requestCount() {
        return requests.get();
    }

    /** Connections that are open now, for tests that look for leaks. */
    public int openConnections() {
        return listener.openConnections();
    }

    /** Drops all tables, the faults and the request count. */
    public void reset() {
        faults(Faults.none());
        account.clear();
        requests.set(0);
    }

    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean handle(Ask ask, OutputStream out) throws IOException, InterruptedException {
        requests.incrementAndGet();
        Dice now = dice;
        TimeUnit.NANOSECONDS.sleep(now.faults.latency.toNanos());
        Answer answer;
        try {
            if (now.strikes(now.faults.throttling)) throw new Refusal(503, "ServerBusy", "The server is busy.");
            answer = Router.route(ask, account, now);
        } catch (Refusal refusal) {
            answer = refusal.answer();
        }
        if (!ask.method.equals("GET") && answer.status < 300 && now.strikes(now.faults.lostReplies)) return false;
        answer.header("Date", Signatures.HTTP_DATE.format(now.now()))
                .header("x-ms-request-id", UUID.randomUUID().toString())
                .header("x-ms-version", "2020-12-06");
        boolean cut = answer.length() > 0 && now.strikes(now.faults.cutBodies);
        Listener.write(answer, out, cut ? now.cut(answer.length()) : Long.MAX_VALUE);
        return !cut;
    }
}
