package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.InvalidCheckpointException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.model.UpdateResult;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(EmbeddedTableExtension.class)
class UpdateAllTest {
    static final UnaryOperator<Entity> COUNT_UP =
            row -> row.toBuilder().set("N", row.getInt("N") + 1).build();

    EmbeddedTableService server;
    Table table;

    @BeforeEach
    void connect(EmbeddedTableService server) {
        this.server = server;
        table = Fixtures.connect(server).build().table("rows");
        table.create();
    }

    void seed(int rows, int partitions) {
        for (int i = 0; i < rows; i++) server.put("rows", "p" + i % partitions, "r" + i, Map.of("N", 0, "Edits", 0));
    }

    static void assertAddsUp(UpdateResult result) {
        assertThat(result.changed() + result.unchanged() + result.gone() + result.failed())
                .as("%s", result)
                .isEqualTo(result.read());
    }

    /** An application that edits and deletes rows until the job ends. Its own requests meet the faults too. */
    Set<String> besideAWriter(int rows, int partitions, Map<String, Integer> edits, Runnable job) {
        Set<String> deleted = new HashSet<>();
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            Random random = new Random(1);
            while (!done.get()) {
                int i = random.nextInt(rows);
                String key = "r" + i;
                if (deleted.contains(key)) continue;
                if (random.nextInt(4) == 0) {
                    table.deleteIfExists("p" + i % partitions, key);
                    deleted.add(key);
                } else {
                    table.merge(Entity.builder("p" + i % partitions, key)
                            .set("Edits", edits.merge(key, 1, Integer::sum))
                            .etag("*")
                            .build());
                }
            }
        });
        try {
            job.run();
        } finally {
            done.set(true);
            writer.join();
        }
        return deleted;
    }

    @ParameterizedTest
    @CsvSource({"updateAll,3", "updateAll,700", "copyTo,3"})
    void noEditIsLostAndNoRowComesBack(String how, int partitions) {
        seed(2100, partitions);
        server.faults(Faults.seeded(1)
                .awkwardPaging()
                .throttling(0.03)
                .lostReplies(0.1)
                .cutBodies(0.03)
                .latency(Duration.ofMillis(2)));
        Map<String, Integer> edits = new HashMap<>();
        Set<String> unknown = new HashSet<>();

        Set<String> deleted = besideAWriter(2100, partitions, edits, () -> {
            if (how.equals("copyTo")) {
                try (BulkWriter out = table.bulk()
                        .onFailure(
                                failure -> unknown.add(failure.write().entity().rowKey()))
                        .build()) {
                    table.query().scan().copyTo(out, COUNT_UP);
                }
            } else {
                assertAddsUp(
                        table.updateAll(table.query().scan(), COUNT_UP, (key, cause) -> unknown.add(key.rowKey())));
            }
        });

        server.faults(Faults.none());
        assertThat(deleted).isNotEmpty();
        assertThat(unknown).hasSizeLessThan(40);
        assertThat(table.query()).hasSize(2100 - deleted.size()).allSatisfy(row -> {
            assertThat(row.getInt("Edits")).isEqualTo(edits.getOrDefault(row.rowKey(), 0));
            assertThat(row.getInt("N")).isBetween(unknown.contains(row.rowKey()) ? 0 : 1, 1);
        });
    }

    @Test
    void eachRowIsCountedOnceWhateverBecomesOfIt() {
        seed(6, 1);
        Set<String> seen = new HashSet<>();
        Map<String, RuntimeException> failures = new HashMap<>();

        UpdateResult result = table.updateAll(
                table.query().where(Filter.eq("Edits", 0)).select("Edits").scan(),
                row -> {
                    boolean first = seen.add(row.rowKey());
                    switch (row.rowKey()) {
                        case "r0" -> {
                            return row;
                        }
                        case "r1" -> table.deleteIfExists("p0", "r1");
                        case "r2" -> table.upsertMerge(Fixtures.row("p0", "r2", "Edits", 1));
                        case "r3" -> throw new IllegalStateException("no good");
                        case "r4" -> {
                            if (first) table.upsertMerge(Fixtures.row("p0", "r4", "N", 10));
                        }
                        default -> {}
                    }
                    return COUNT_UP.apply(row);
                },
                (key, cause) -> failures.put(key.rowKey(), cause));

        assertThat(result).hasToString("6 read: 2 changed, 1 unchanged, 2 gone, 1 failed");
        assertThat(failures.get("r3")).hasMessage("no good");
        assertThat(Fixtures.numbers(table.query())).containsExactly(0, 0, 0, 11, 1);
    }

    /** Applies or drops the first write, lets another program edit the row, and answers as a proxy that has given up. */
    Table losingTheFirstReply(boolean applied) {
        AtomicBoolean first = new AtomicBoolean(true);
        return Fixtures.connect(server)
                .httpClient(new OkHttpClient.Builder()
                        .addInterceptor(chain -> {
                            if (chain.request().method().equals("GET") || !first.getAndSet(false)) {
                                return chain.proceed(chain.request());
                            }
                            if (applied) chain.proceed(chain.request()).close();
                            table.upsertMerge(Fixtures.row("p0", "r0", "Edits", 1));
                            return new okhttp3.Response.Builder()
                                    .request(chain.request())
                                    .protocol(okhttp3.Protocol.HTTP_1_1)
                                    .code(504)
                                    .message("")
                                    .build();
                        })
                        .build())
                .build()
                .table("rows");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anUnchangedRowClearsItsBatchButAChangedOneSpeaksForItself(boolean applied) {
        seed(3, 1);
        Table flaky = losingTheFirstReply(applied);

        List<String> unknown = new ArrayList<>();
        UpdateResult result =
                flaky.updateAll(flaky.query().scan(), COUNT_UP, (key, cause) -> unknown.add(key.rowKey()));
        assertThat(unknown).isEqualTo(applied ? List.of("r0") : List.of());
        assertThat(result.changed()).isEqualTo(3 - unknown.size());
        assertThat(Fixtures.numbers(table.query())).containsExactly(1, 1, 1);
    }

    @Test
    void oneRowThatEqualsOurResultDoesNotSpeakForItsBatch() {
        seed(100, 1);
        AtomicBoolean first = new AtomicBoolean(true);
        Table overtaken = Fixtures.connect(server)
                .httpClient(new OkHttpClient.Builder()
                        .addInterceptor(chain -> {
                            if (chain.request().method().equals("GET") || !first.getAndSet(false)) {
                                return chain.proceed(chain.request());
                            }
                            for (int i = 0; i < 100; i++) {
                                server.put("rows", "p0", "r" + i, Map.of("N", i == 7 ? 1 : 0, "Edits", i == 7 ? 0 : 1));
                            }
                            return chain.proceed(chain.request())
                                    .newBuilder()
                                    .code(504)
                                    .build();
                        })
                        .build())
                .build()
                .table("rows");
        Set<String> unknown = new HashSet<>();

        overtaken.updateAll(overtaken.query().scan(), COUNT_UP, (key, cause) -> unknown.add(key.rowKey()));

        assertThat(table.query()).allMatch(row -> row.getInt("N") == 1 || unknown.contains(row.rowKey()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRowThatCannotTellIsReportedAndNotChangedAgain(boolean applied) {
        seed(1, 1);
        Table flaky = losingTheFirstReply(applied);

        assertThat(catchThrowableOfType(
                                BulkWriteException.class,
                                () -> flaky.updateAll(flaky.query().scan(), COUNT_UP))
                        .getCause())
                .isInstanceOf(OutcomeUnknownException.class);
        assertThat(Fixtures.numbers(table.query())).containsExactly(applied ? 1 : 0);
    }

    @Test
    void aFunctionThatLeavesItsOwnResultAloneNeedsNoProof() {
        seed(1, 1);
        Table flaky = losingTheFirstReply(false);

        assertThat(flaky.updateAll(
                                flaky.query().scan(),
                                row -> row.toBuilder().set("N", 7).build())
                        .changed())
                .isOne();
        assertThat(table.get("p0", "r0").orElseThrow().properties()).isEqualTo(Map.of("N", 7, "Edits", 1));
    }

    @Test
    void aStoppedRunResumes(@TempDir Path folder) {
        seed(3000, 3);
        AtomicInteger calls = new AtomicInteger();
        Scan<Entity> scan = table.query()
                .pageSize(200)
                .scan()
                .parallelism(2)
                .checkpoint(Checkpoint.file(folder.resolve("state")))
                .checkpointEvery(Duration.ZERO);
        UnaryOperator<Entity> once = row -> row.has("Version")
                ? row
                : COUNT_UP.apply(row).toBuilder()
                        .set("Version", calls.incrementAndGet())
                        .build();
        server.faults(Faults.none().latency(Duration.ofMillis(30)));

        assertThatThrownBy(() -> table.updateAll(scan.cancelWhen(() -> calls.get() > 1000), once))
                .isInstanceOf(CancellationException.class);
        assertThatThrownBy(() -> table.deleteAll(scan)).isInstanceOf(InvalidCheckpointException.class);
        assertThat(table.updateAll(scan, once).read()).isBetween(1L, 2500L);
        assertThat(Fixtures.numbers(table.query())).hasSize(3000).containsOnly(1);
    }

    @Test
    void whatItCannotDoSafelyIsRefused() {
        seed(1, 1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> table.updateAll(table.query().scan(), row -> Fixtures.row("other", "key")))
                .withMessageContaining("cannot move");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> table.updateAll(table.query().map(row -> row).scan(), COUNT_UP))
                .withMessageContaining("mapped");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Fixtures.connect(server)
                        .build()
                        .table("other")
                        .updateAll(table.query().scan(), COUNT_UP))
                .withMessageContaining("another table");
        assertThatThrownBy(() -> table.updateAll(
                        table.query().scan(),
                        row -> {
                            table.delete();
                            return COUNT_UP.apply(row);
                        },
                        (key, cause) -> {}))
                .hasCauseInstanceOf(TableNotFoundException.class);
    }

    @ParameterizedTest
    @CsvSource({"20,1", "100,5", "1,1"})
    void staleRowsCostARequestEachAndNoMore(int period, int run) {
        Fixtures.load(table, "p", 1000);
        List<Entity> rows = table.query().stream().toList();
        List<Entity> stale =
                rows.stream().filter(row -> row.getInt("N") % period < run).toList();
        stale.forEach(row -> server.put("rows", "p", row.rowKey(), Map.of()));
        long before = server.requestCount();

        try (BulkWriter out = table.bulk().onFailure(failure -> {}).build()) {
            rows.forEach(out::replace);
            out.flush();
            assertThat(out.failed()).isEqualTo(stale.size());
        }
        assertThat(server.requestCount() - before).isLessThanOrEqualTo(stale.size() + 2 * 10);
    }

    @Test
    void manyStaleRowsDoNotMakeTheirWholeBatchGoAgainAndAgain() {
        seed(100, 1);
        AtomicLong sent = new AtomicLong();
        Table counted = Fixtures.connect(server)
                .listener(attempt -> sent.addAndGet(attempt.bytesSent()))
                .build()
                .table("rows");
        counted.updateAll(counted.query().scan(), COUNT_UP);
        long oneBatch = sent.getAndSet(0);

        AtomicInteger calls = new AtomicInteger();
        counted.updateAll(counted.query().scan(), row -> {
            if (calls.incrementAndGet() <= 100 && calls.get() % 2 == 0) {
                server.put("rows", "p0", row.rowKey(), row.properties());
            }
            return COUNT_UP.apply(row);
        });
        assertThat(table.query()).allMatch(row -> row.getInt("N") == 2);
        // Sending the rest whole after each stale row would come to 38 batches' worth.
        assertThat(sent.get()).isLessThan(16 * oneBatch);
    }
}
