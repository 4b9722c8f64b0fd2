package dev.tablewalk.mapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.admin.TableSas;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(EmbeddedTableExtension.class)
class StampedTest {
    /** Each call adds its own mark, so the row shows exactly which calls were applied, and how often. */
    @Stamped
    record Log(
            @PartitionKey String id,
            @RowKey String part,
            String marks,
            @ETag String etag) {
        Log plus(String mark) {
            return new Log(id, part, marks + mark, etag);
        }
    }

    EmbeddedTableService server;
    Table direct;
    MappedTable<Log> rival;

    @BeforeEach
    void connect(EmbeddedTableService server) {
        this.server = server;
        direct = TableService.fromConnectionString(server.connectionString()).table("logs");
        direct.create();
        rival = MappedTable.of(direct, Log.class);
    }

    MappedTable<Log> through(int attempts, Interceptor network) {
        return MappedTable.of(
                TableService.builder()
                        .connectionString(server.connectionString())
                        .retryPolicy(RetryPolicy.defaults()
                                .withMaxAttempts(attempts)
                                .withBackoff(Duration.ofMillis(1), Duration.ofMillis(2)))
                        .httpClient(new OkHttpClient.Builder()
                                .addInterceptor(network)
                                .build())
                        .build()
                        .table("logs"),
                Log.class);
    }

    /** What a proxy answers when it has given up waiting, whatever becomes of the request. */
    static Response timedOut(Interceptor.Chain chain) {
        return new Response.Builder()
                .request(chain.request())
                .protocol(okhttp3.Protocol.HTTP_1_1)
                .code(504)
                .message("")
                .build();
    }

    String marks(String id, String part) {
        return rival.get(id, part).map(Log::marks).orElse("");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void noVerdictIsEverWrong(long seed) {
        Random random = new Random(seed);
        Deque<Runnable> late = new ArrayDeque<>();
        AtomicReference<String> row = new AtomicReference<>();
        Runnable others = () -> {
            while (random.nextInt(3) == 0) {
                switch (random.nextInt(4)) {
                    case 0 ->
                        rival.compute(
                                row.get(),
                                "a",
                                old -> old.map(log -> log.plus("r")).orElse(new Log(row.get(), "a", "r", null)));
                    case 1 ->
                        direct.upsertMerge(Entity.builder(row.get(), "a")
                                .set("Foreign", random.nextInt())
                                .build());
                    default -> Optional.ofNullable(late.poll()).ifPresent(Runnable::run);
                }
            }
        };
        OkHttpClient plain = new OkHttpClient();
        MappedTable<Log> logs = through(1 + (int) seed % 2, chain -> {
            others.run();
            int fate = chain.request().method().equals("GET") ? 9 : random.nextInt(5);
            if (fate > 1) return chain.proceed(chain.request());
            if (fate == 0) {
                chain.proceed(chain.request()).close();
            } else {
                okhttp3.Request copy = detached(chain.request());
                late.add(() -> send(plain, copy));
            }
            others.run();
            return timedOut(chain);
        });

        Map<String, String> verdicts = new LinkedHashMap<>();
        for (int call = 0; call < 500; call++) {
            String id = "row" + call / 10;
            String mark = "<" + call + ">";
            row.set(id);
            Optional<Log> seen = rival.get(id, "a");
            try {
                switch (seen.isEmpty() ? 4 + random.nextInt(2) : random.nextInt(5)) {
                    case 0 -> logs.replace(seen.get().plus(mark));
                    case 1 ->
                        logs.patch(id, "a")
                                .set(Field.of(Log::marks), seen.get().marks() + mark)
                                .ifMatch(seen.get().etag())
                                .run();
                    case 2 ->
                        logs.transact(List.of(
                                MappedWrite.insert(new Log(id, mark, mark, null)),
                                MappedWrite.replace(seen.get().plus(mark))));
                    case 3 -> logs.update(id, "a", log -> log.plus(mark));
                    case 4 ->
                        logs.compute(
                                id,
                                "a",
                                old -> old.orElse(new Log(id, "a", "", null)).plus(mark));
                    default -> logs.insert(new Log(id, "a", mark, null));
                }
                verdicts.put(id + mark, "applied");
            } catch (StaleEntityException | EntityExistsException e) {
                verdicts.put(id + mark, "refused");
            } catch (OutcomeUnknownException e) {
                verdicts.put(id + mark, "unknown");
            }
        }
        late.forEach(Runnable::run);

        verdicts.forEach((call, verdict) -> {
            String[] parts = call.split("(?=<)");
            int times = String.valueOf(marks(parts[0], "a")).split(parts[1], -1).length - 1;
            assertThat(times)
                    .as(call + " " + verdict)
                    .isBetween(verdict.equals("applied") ? 1 : 0, verdict.equals("refused") ? 0 : 1);
        });
        assertThat(verdicts.values()).contains("applied", "refused", "unknown");
        assertThat(Collections.frequency(verdicts.values(), "unknown")).isLessThan(60);
    }

    /** A request that can be sent later, by another client. */
    okhttp3.Request detached(okhttp3.Request request) throws IOException {
        okio.Buffer body = new okio.Buffer();
        request.body().writeTo(body);
        String signature = TableService.fromConnectionString(server.connectionString())
                .table("logs")
                .sas(TableSas.of("raud", Instant.now().plusSeconds(600)));
        return new okhttp3.Request.Builder()
                .url(request.url() + "?" + signature)
                .headers(request.headers())
                .header("x-ms-date", "Tue, 01 Sep 2020 12:00:00 GMT")
                .method(request.method(), okhttp3.RequestBody.create(body.readByteArray()))
                .build();
    }

    static void send(OkHttpClient http, okhttp3.Request request) {
        try (Response response = http.newCall(request).execute()) {
            assertThat(response.code()).isIn(202, 204, 409, 412);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void twoWritersWhoLoseAFifthOfTheirRepliesNearlyAlwaysKnow() {
        rival.insert(new Log("c", "a", "", null));
        server.faults(Faults.seeded(1).lostReplies(0.2));
        AtomicInteger unknown = new AtomicInteger();
        Runnable writer = () -> {
            MappedTable<Log> own = MappedTable.of(
                    TableService.fromConnectionString(server.connectionString()).table("logs"), Log.class);
            for (int i = 0; i < 250; i++) {
                try {
                    own.update("c", "a", log -> log.plus("x"));
                } catch (OutcomeUnknownException e) {
                    unknown.incrementAndGet();
                }
            }
        };
        CompletableFuture<Void> other = CompletableFuture.runAsync(writer);
        writer.run();
        other.join();

        assertThat(marks("c", "a").length()).isBetween(500 - unknown.get(), 500);
        assertThat(unknown).hasValueLessThan(10);
    }

    @Test
    void oldStampsThatAnotherProgramWritesBackProveNothing() {
        rival.insert(new Log("c", "a", "", null));
        Entity copy = direct.get("c", "a").orElseThrow();
        AtomicBoolean first = new AtomicBoolean(true);
        MappedTable<Log> logs = through(1, chain -> {
            if (chain.request().method().equals("GET") || !first.getAndSet(false)) {
                return chain.proceed(chain.request());
            }
            chain.proceed(chain.request()).close();
            direct.upsertMerge(copy.toBuilder().remove("Marks").build());
            rival.update("c", "a", log -> log.plus("r"));
            return timedOut(chain);
        });

        assertThatThrownBy(() -> logs.update("c", "a", log -> log.plus("x")))
                .isInstanceOf(OutcomeUnknownException.class);
        assertThat(marks("c", "a")).isEqualTo("xr");
    }

    @Test
    void withoutFaultsItCostsNoRequestAndKeepsTheHistory() {
        String etag = rival.insert(new Log("c", "a", "", null));
        etag = rival.replace(new Log("c", "a", "1", etag));
        rival.patch("c", "a").set(Field.of(Log::marks), "2").ifMatch(etag).run();
        rival.update("c", "a", log -> log.plus("3"));

        assertThat(server.requestCount()).isEqualTo(1 + 3 + 2);
        assertThat(direct.get("c", "a")
                        .orElseThrow()
                        .getString("TablewalkStamps")
                        .split(" "))
                .hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void thePresentEtagIsGivenOnlyIfNobodyHasMergedSince(boolean merged) {
        rival.insert(new Log("c", "a", "", null));
        MappedTable<Log> logs = through(1, chain -> {
            if (chain.request().method().equals("GET")) return chain.proceed(chain.request());
            chain.proceed(chain.request()).close();
            if (merged) {
                direct.upsertMerge(
                        Entity.builder("c", "a").set("Marks", "theirs").build());
            }
            return timedOut(chain);
        });
        Log written = logs.update("c", "a", log -> log.plus("ours"));

        assertThat(catchThrowable(() -> rival.replace(written)) instanceof StaleEntityException)
                .isEqualTo(merged);
    }

    @Stamped
    record Counter(
            @PartitionKey String id,
            @RowKey String part,
            @Index long count) {}

    /** A delete counts as done once its row is gone. But a ticket that is gone may have been taken by the very commit that is in doubt. */
    @Test
    void aCommitIsNotRepeatedWhenTheDeleteOfItsTicketGetsNoAnswerEither() {
        MappedTable<Counter> counters = MappedTable.of(direct, Counter.class);
        counters.createIfMissing();
        counters.insert(new Counter("a", "a", 0));
        AtomicInteger faults = new AtomicInteger();
        Table faulty = through(3, chain -> {
                    Request request = chain.request();
                    if (request.url().encodedPath().endsWith("$batch") && faults.compareAndSet(0, 1)) {
                        chain.proceed(request).close();
                        return timedOut(chain);
                    }
                    return request.method().equals("DELETE") && faults.compareAndSet(1, 2)
                            ? timedOut(chain)
                            : chain.proceed(request);
                })
                .table();
        MappedTable.of(faulty, Counter.class).inTransaction("a", tx -> {
            tx.put(new Counter("a", "a", tx.get("a").orElseThrow().count() + 1));
            return null;
        });
        assertThat(faults).hasValue(2);
        assertThat(counters.get("a", "a").orElseThrow().count()).isEqualTo(1);
    }

    record Tally(@PartitionKey String id, @RowKey String part, long count) {}

    @ParameterizedTest
    @ValueSource(strings = {"compute", "inTransaction"})
    void evenWithoutAStampAFunctionsNewRowIsNotInsertedAgainOnceItWasConsumed(String how) {
        AtomicInteger consumed = new AtomicInteger();
        Table faulty = through(3, chain -> {
                    Response reply = chain.proceed(chain.request());
                    if (!direct.deleteIfExists("a", "a") || consumed.incrementAndGet() > 1) return reply;
                    reply.close();
                    return timedOut(chain);
                })
                .table();
        MappedTable<Tally> tallies = MappedTable.of(faulty, Tally.class);
        Tally first = new Tally("a", "a", 1);

        assertThatThrownBy(() -> {
                    if (how.equals("compute")) {
                        tallies.compute("a", "a", old -> first);
                    } else {
                        tallies.inTransaction("a", tx -> {
                            tx.put(first);
                            return null;
                        });
                    }
                })
                .isInstanceOf(OutcomeUnknownException.class);
        assertThat(consumed).hasValue(1);
    }
}
