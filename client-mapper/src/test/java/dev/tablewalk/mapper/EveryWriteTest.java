package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.EntityJson;
import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.UpdateResult;
import dev.tablewalk.model.Write;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Every way to write, over a network that loses requests and replies, beside a rival that edits and deletes the same rows and
 * sometimes writes our own result. The network sees what became of each attempt, and that is compared with what was reported.
 * -Dsimulation.requests=1000000 runs the long form, and -Dsimulation.seed another sequence.
 */
@ExtendWith(EmbeddedTableExtension.class)
class EveryWriteTest {
    static final int ROWS = 24;

    @Stamped
    record Stamp(
            @PartitionKey String p,
            @RowKey String r,
            String op,
            @ETag String etag) {}

    record Plain(
            @PartitionKey String p,
            @RowKey String r,
            String op,
            String absent,
            @ETag String etag) {}

    record Copied(
            @PartitionKey String p,
            @RowKey String r,
            @CopyKey("byOp") String op,
            @ETag String etag) {}

    /** What a way to write promises. */
    enum Promise {
        ONCE,
        /** It may also go by the row's content, so a rival that wrote our result stands in for us. */
        ONCE_BY_CONTENT,
        /** Sending it again is harmless, or cannot be avoided: an upsert, or an insert without a stamp. */
        AT_LEAST_ONCE
    }

    final Random dice = new Random(Long.getLong("simulation.seed", 1));
    final Map<String, Long> tally = new TreeMap<>();

    /** For the present operation, by row key. */
    final Map<String, Integer> applied = new ConcurrentHashMap<>();

    final Set<String> imitated = ConcurrentHashMap.newKeySet();
    final Map<String, RuntimeException> failures = new ConcurrentHashMap<>();
    final AtomicLong requests = new AtomicLong();
    volatile String op;
    EmbeddedTableService server;
    Table direct;
    Table table;

    @Test
    @Timeout(value = 60, unit = TimeUnit.MINUTES)
    void nothingIsLostDoubledOrMisreported(EmbeddedTableService service) {
        server = service;
        RetryPolicy quick = RetryPolicy.defaults().withBackoff(Duration.ofMillis(1), Duration.ofMillis(2));
        TableService.Builder client = TableService.builder()
                .connectionString(server.connectionString())
                .retryPolicy(quick);
        direct = client.build().table("rows");
        direct.create();
        table = client.httpClient(
                        new OkHttpClient.Builder().addInterceptor(this::network).build())
                .build()
                .table("rows");
        server.faults(Faults.seeded(dice.nextLong()).awkwardPaging());
        List<Runnable> ways = ways();
        for (int round = 0;
                round < ways.size() || requests.get() < Long.getLong("simulation.requests", 4000);
                round++) {
            op = "op" + round;
            Stream.of(applied.keySet(), imitated, failures.keySet()).forEach(Set::clear);
            server.clearRows();
            server.clearRequests();
            for (int i = 0; i < ROWS; i++) server.put("rows", "p", "r" + i, Map.of("Op", "seed"));
            ways.get(round % ways.size()).run();
        }
        System.out.println(requests + " requests: " + tally);
        assertThat(tally).containsKeys("applied", "refused", "unknown");
    }

    /** Attempts take turns, so the rival acts between any two of them. */
    synchronized Response network(Interceptor.Chain chain) throws IOException {
        requests.incrementAndGet();
        List<Entity> rows = rowsIn(chain.request());
        int fate = dice.nextInt(20);
        rival(rows);
        if (fate == 0) return StampedTest.timedOut(chain);
        if (fate == 1) return StampedTest.timedOut(chain).newBuilder().code(503).build();
        try (Response reply = chain.proceed(chain.request())) {
            ResponseBody body = reply.peekBody(Long.MAX_VALUE);
            if (reply.isSuccessful() && !reply.peekBody(Long.MAX_VALUE).string().contains("HTTP/1.1 4")) {
                rows.forEach(row -> applied.merge(row.rowKey(), 1, Integer::sum));
            }
            rival(rows);
            return fate < 5
                    ? StampedTest.timedOut(chain)
                    : reply.newBuilder().body(body).build();
        }
    }

    /** The rows that a request writes for the present operation, without copies. */
    List<Entity> rowsIn(okhttp3.Request request) throws IOException {
        okio.Buffer body = new okio.Buffer();
        if (request.body() != null) request.body().writeTo(body);
        return body.readUtf8()
                .lines()
                .filter(line -> line.startsWith("{"))
                .map(EntityJson::read)
                .filter(row ->
                        row.rowKey().startsWith("r") && row.getString("Op").equals(op))
                .toList();
    }

    void rival(List<Entity> ours) {
        while (!ours.isEmpty() && dice.nextInt(5) == 0) {
            Entity row = ours.get(dice.nextInt(ours.size()));
            switch (dice.nextInt(4)) {
                case 0 -> direct.deleteIfExists("p", row.rowKey());
                case 1 -> {
                    server.put(
                            "rows",
                            "p",
                            row.rowKey(),
                            row.toBuilder().remove("TablewalkStamps").build().properties());
                    imitated.add(row.rowKey());
                }
                default ->
                    catchThrowable(() -> direct.merge(Entity.builder("p", row.rowKey())
                            .set("Edit", dice.nextInt())
                            .etag("*")
                            .build()));
            }
        }
    }

    Entity raw(String key) {
        return Entity.builder("p", key).set("Op", op).build();
    }

    Entity changed(Entity row) {
        // The count makes the function one that does not leave its own result alone.
        return row.toBuilder()
                .set("Op", op)
                .set("Times", row.find("Times", int.class).orElse(0) + 1)
                .build();
    }

    String etag(String key) {
        return direct.get("p", key).flatMap(Entity::etag).orElse("W/\"datetime'2001-01-01T00%3A00%3A00Z'\"");
    }

    List<Runnable> ways() {
        MappedTable<Stamp> stamps = MappedTable.of(table, Stamp.class);
        MappedTable<Plain> plain = MappedTable.of(table, Plain.class);
        MappedTable<Copied> copied = MappedTable.of(table, Copied.class);
        BiConsumer<EntityKey, RuntimeException> failed =
                (key, cause) -> assertThat(failures.put(key.rowKey(), cause)).isNull();
        return List.of(
                () -> singly(Promise.AT_LEAST_ONCE, key -> table.insert(raw(key))),
                () -> singly(Promise.AT_LEAST_ONCE, key -> table.upsert(raw(key))),
                () -> singly(Promise.ONCE, key -> table.replace(raw(key).withEtag(etag(key)))),
                () -> singly(Promise.ONCE, key -> table.update("p", key, this::changed)),
                () -> singly(
                        Promise.ONCE,
                        key -> table.transact(List.of(
                                Write.merge(raw(key).withEtag(etag(key))),
                                Write.upsert(
                                        Entity.builder("p", "log").set("Op", op).build())))),
                () -> singly(Promise.ONCE, key -> stamps.insert(new Stamp("p", key, op, null))),
                () -> singly(Promise.ONCE, key -> stamps.replace(new Stamp("p", key, op, etag(key)))),
                () -> singly(Promise.ONCE, key -> stamps.compute("p", key, old -> new Stamp("p", key, op, null))),
                () -> singly(
                        Promise.ONCE,
                        key -> stamps.patch("p", key)
                                .set(Field.of(Stamp::op), op)
                                .ifMatch(etag(key))
                                .run()),
                () -> singly(
                        Promise.ONCE,
                        key -> stamps.transact(List.of(
                                MappedWrite.insert(new Stamp("p", key, op, null)),
                                MappedWrite.insert(new Stamp("p", "log" + key, op, null))))),
                () -> singly(Promise.ONCE, key -> copied.update("p", key, old -> new Copied("p", key, op, null))),
                () -> singly(Promise.AT_LEAST_ONCE, key -> plain.upsert(new Plain("p", key, op, null, null))),
                () -> rawBulk(Promise.AT_LEAST_ONCE, key -> Write.insert(raw(key))),
                () -> rawBulk(Promise.ONCE, key -> Write.replace(raw(key).withEtag(etag(key)))),
                () -> mappedBulk(
                        Promise.ONCE, stamps, Stamp::r, key -> MappedWrite.insert(new Stamp("p", key, op, null))),
                () -> mappedBulk(
                        Promise.ONCE, stamps, Stamp::r, key -> MappedWrite.replace(new Stamp("p", key, op, etag(key)))),
                () -> mappedBulk(
                        Promise.AT_LEAST_ONCE,
                        plain,
                        Plain::r,
                        key -> MappedWrite.upsert(new Plain("p", key, op, null, null))),
                () -> mappedBulk(
                        Promise.AT_LEAST_ONCE,
                        copied,
                        Copied::r,
                        key -> MappedWrite.upsert(new Copied("p", key, op, null))),
                () -> updated(table.updateAll(table.query().scan(), this::changed, failed)),
                () -> updated(stamps.updateAll(
                        stamps.query().scan(),
                        old -> new Stamp("p", old.r(), old.op().equals(op) ? op + "twice" : op, null),
                        failed)),
                () -> deleted(table.deleteAll(table.query().scan())),
                () -> deleted(copied.deleteAll(copied.query().scan())));
    }

    /** Half of them are keys of rows that exist. */
    List<String> keys() {
        return IntStream.range(ROWS / 2, ROWS + ROWS / 2).mapToObj(i -> "r" + i).toList();
    }

    void singly(Promise promise, Consumer<String> write) {
        for (String key : keys()) {
            Optional.ofNullable(catchThrowableOfType(TableException.class, () -> write.accept(key)))
                    .ifPresent(failure -> failures.put(key, failure));
            compare(promise, key);
        }
    }

    void rawBulk(Promise promise, Function<String, Write> write) {
        try (BulkWriter out = table.bulk()
                .onFailure(failure -> failures.put(failure.write().entity().rowKey(), failure.cause()))
                .build()) {
            keys().forEach(key -> out.write(write.apply(key)));
            out.flush();
            assertThat(List.of(out.written(), out.failed()))
                    .containsExactly((long) ROWS - failures.size(), (long) failures.size());
        }
        keys().forEach(key -> compare(promise, key));
    }

    <T> void mappedBulk(
            Promise promise,
            MappedTable<T> objects,
            Function<T, String> keyOf,
            Function<String, MappedWrite<T>> write) {
        try (MappedBulkWriter<T> out =
                objects.bulkWriter((object, cause) -> failures.put(keyOf.apply(object), cause))) {
            keys().forEach(key -> out.write(write.apply(key)));
            out.flush();
            assertThat(List.of(out.written(), out.failed()))
                    .containsExactly((long) ROWS - failures.size(), (long) failures.size());
        }
        keys().forEach(key -> compare(promise, key));
    }

    void updated(UpdateResult result) {
        assertThat(result.changed() + result.unchanged() + result.gone() + result.failed())
                .isEqualTo(result.read())
                .isEqualTo(ROWS);
        assertThat(result.changed())
                .as(op)
                .isLessThanOrEqualTo(Stream.concat(applied.keySet().stream(), imitated.stream())
                        .distinct()
                        .count());
        for (Entity row : direct.query()) {
            String key = row.rowKey();
            if (!imitated.contains(key)) {
                assertThat(row.getString("Op")).as("%s %s", op, key).doesNotEndWith("twice");
            }
            compare(Promise.ONCE_BY_CONTENT, key);
        }
        assertThat(applied.values()).as(op).allMatch(times -> times == 1);
    }

    void deleted(long rows) {
        assertThat(rows).as(op).isEqualTo(ROWS);
        assertThat(direct.query()).isEmpty();
        tally.merge("deleted", rows, Long::sum);
    }

    void compare(Promise promise, String key) {
        RuntimeException failure = failures.get(key);
        int times = applied.getOrDefault(key, 0);
        String verdict =
                failure == null ? "applied" : failure instanceof OutcomeUnknownException ? "unknown" : "refused";
        int least = failure == null && !(promise == Promise.ONCE_BY_CONTENT && imitated.contains(key)) ? 1 : 0;
        int most = verdict.equals("refused") ? 0 : promise == Promise.AT_LEAST_ONCE ? Integer.MAX_VALUE : 1;
        assertThat(times)
                .as("%s %s, reported as %s: %s", op, key, verdict, failure)
                .isBetween(least, most);
        tally.merge(verdict, 1L, Long::sum);
    }
}
