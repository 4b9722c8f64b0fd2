package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.TableException;
import dev.tablewalk.support.KeyShape;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.testkit.Outage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelLoopTest {
    static final int ROWS = WholeTablePropertiesTest.ROWS;

    @Property(tries = 42, seed = "1")
    void itGivesWhatASequentialLoopGives(@ForAll KeyShape shape, @ForAll long seed) {
        Random random = new Random(seed);
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            Query<Entity> query = WholeTablePropertiesTest.seed(server, shape, seed, false)
                    .query()
                    .pageSize(5 + random.nextInt(60));
            if (random.nextBoolean()) {
                query = query.where(Filter.gt("N", random.nextBoolean() ? 100 : ROWS - 20))
                        .select("Other");
            }
            if (random.nextInt(3) == 0) query = query.filter(row -> row.key().hashCode() % 3 != 0);
            if (random.nextInt(3) == 0) query = query.limit(10 + random.nextInt(ROWS));
            if (random.nextInt(3) == 0) query = query.maxBufferedBytes(random.nextInt(200_000) + 20_000);
            if (random.nextInt(3) == 0) query = query.after(query.page(3).next().orElseThrow());
            Query<Entity> parallel = query.parallelism(2 + random.nextInt(31));

            assertThat(parallel.stream().toList()).isEqualTo(query.stream().toList());
        }
    }

    @Property(tries = 14, seed = "2")
    void eachLastingRowComesOnceAndInOrderWhileOthersWriteAndRequestsFail(@ForAll KeyShape shape, @ForAll long seed) {
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            Table table = WholeTablePropertiesTest.seed(server, shape, seed, false);
            List<EntityKey> keys = table.query().map(Entity::key).stream().toList();
            Random random = new Random(seed);
            AtomicBoolean reading = new AtomicBoolean(true);
            CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
                for (int i = 0; i < 100_000 && reading.get(); i++) {
                    EntityKey near = keys.get(random.nextInt(ROWS));
                    String partition = near.partitionKey() + (random.nextBoolean() ? "" : "+");
                    table.upsert(Fixtures.row(partition, near.rowKey() + "+"));
                    if (random.nextBoolean()) table.deleteIfExists(partition, near.rowKey() + "+");
                    if (i % 40 == 0) server.closeIdleConnections();
                }
            });
            // Without retries, every fault reaches the loop, and its reader asks again.
            Table fragile = Fixtures.connect(server)
                    .retryPolicy(RetryPolicy.none())
                    .build()
                    .table("rows");
            Iterator<EntityKey> rows = fragile.query()
                    .pageSize(20)
                    .parallelism(16)
                    .map(Entity::key)
                    .iterator();
            List<EntityKey> seen = new ArrayList<>();
            for (boolean more = true; more; ) {
                try {
                    more = rows.hasNext() && seen.add(rows.next());
                } catch (TableException e) {
                    assertThat(e.code()).isIn("ServerBusy", "ConnectionFailed");
                }
            }
            reading.set(false);
            writer.join();
            assertThat(seen).isSorted().doesNotHaveDuplicates();
            assertThat(seen.stream().filter(key -> !key.rowKey().endsWith("+")).toList())
                    .isEqualTo(keys);
        }
    }

    /** Runs a test on 100,000 rows, with time simulated and 100 ms a request. */
    static void simulated(TriConsumer test) {
        try (EmbeddedTableService server = EmbeddedTableService.start();
                SimulatedPlatform time = new SimulatedPlatform()) {
            for (int i = 0; i < 100_000; i++) {
                server.put("rows", "%07d".formatted(i), "", i == 77_777 ? Map.of("Rare", true) : Map.of());
            }
            server.useClock(time.clock());
            test.accept(
                    server,
                    time,
                    Fixtures.connect(server, time, Duration.ofMillis(100))
                            .build()
                            .table("rows")
                            .query()
                            .parallelism(32));
        }
    }

    interface TriConsumer {
        void accept(EmbeddedTableService server, SimulatedPlatform time, Query<Entity> query);
    }

    static long requestsOf(EmbeddedTableService server, SimulatedPlatform time, Runnable reading) {
        long before = server.requestCount();
        reading.run();
        time.pause(Duration.ofMinutes(10));
        return server.requestCount() - before;
    }

    static void take(Query<Entity> query, int count) {
        Iterator<Entity> rows = query.iterator();
        for (int i = 0; i < count; i++) rows.next();
    }

    @Test
    void itIsLazyAndStopsAtItsBudgetAndItsLimit() {
        simulated((server, time, query) -> {
            assertThat(requestsOf(server, time, () -> take(query, 10))).isOne();
            assertThat(requestsOf(server, time, () -> take(query, 5001))).isBetween(10L, 40L);
            // A row weighs over 300 bytes, so 3 MB hold fewer than 10,000 beyond those that were taken.
            AtomicInteger received = new AtomicInteger();
            Table counting = Fixtures.connect(server, time, Duration.ofMillis(100))
                    .listener(attempt -> received.addAndGet(attempt.rows()))
                    .build()
                    .table("rows");
            requestsOf(server, time, () -> take(counting.query().parallelism(32).maxBufferedBytes(3_000_000), 20_000));
            assertThat(received).hasValueBetween(21_000, 30_000);
            assertThat(requestsOf(
                            server, time, () -> assertThat(query.limit(2500)).hasSize(2500)))
                    .isLessThan(5);
            assertThat(requestsOf(server, time, () -> query.page(3000))).isEqualTo(3);
        });
    }

    @Test
    void itIsFasterAndWaitsOutAnOutage() {
        simulated((server, time, query) -> {
            assertThat(query.count()).isEqualTo(100_000);
            assertThat(time.elapsed()).isLessThan(Duration.ofSeconds(3));
            int rows = 0;
            for (Entity row : query) {
                assertThat(row.partitionKey()).endsWith("" + rows);
                if (rows++ == 3000) server.outage(Outage.DISCONNECT, Duration.ofSeconds(170));
            }
            assertThat(rows).isEqualTo(100_000);
        });
    }

    @Test
    void aLoopThatWasLeftDoesNotGoOnTryingThroughAnOutage() {
        simulated((server, time, query) -> {
            try (Stream<Entity> rows = query.stream()) {
                assertThat(rows.limit(9000).count()).isEqualTo(9000);
                server.outage(Outage.BUSY, Duration.ofMinutes(5));
            }
            // Requests that had left before the stream was closed may still be arriving.
            time.pause(Duration.ofSeconds(1));
            assertThat(requestsOf(server, time, () -> {})).isZero();
            server.outage(Outage.BUSY, Duration.ZERO);

            take(query, 9000);
            server.outage(Outage.BUSY, Duration.ofMinutes(5));
            time.pause(Duration.ofSeconds(10));
            assertThat(requestsOf(server, time, () -> {})).isZero();
        });
    }

    @Test
    void aSelectiveScanOrLoopRunsInParallel() {
        simulated((server, time, query) -> {
            for (int i = 100_000; i < 400_000; i++) server.put("rows", "%07d".formatted(i), "", Map.of());
            Query<Entity> rare = query.where(Filter.eq("Rare", true));
            // One request after another takes two seconds.
            assertThat(rare.scan().count()).isOne();
            assertThat(time.elapsed()).isLessThan(Duration.ofMillis(1400));
            Duration start = time.elapsed();
            assertThat(rare.map(Entity::partitionKey)).containsExactly("0077777");
            assertThat(time.elapsed().minus(start)).isLessThan(Duration.ofMillis(1700));
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 32})
    void aSelectiveScanThatIsStoppedEveryTwoPagesEnds(int parallelism) {
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            for (int i = 0; i < 200_000; i++) {
                server.put("rows", "p", "%07d".formatted(i), i % 90_000 == 5 ? Map.of("Rare", true) : Map.of());
            }
            server.faults(Faults.none().latency(Duration.ofMillis(60)));
            Scan<Entity> scan = Fixtures.connect(server)
                    .build()
                    .table("rows")
                    .query()
                    .where(Filter.eq("Rare", true))
                    .scan()
                    .parallelism(parallelism)
                    .checkpoint(new ScanTest.Memory());
            List<String> found = new ArrayList<>();
            for (int runs = 0; ; runs++) {
                assertThat(runs).isLessThan(100);
                AtomicLong pages = new AtomicLong();
                try {
                    scan.onProgress(progress -> pages.set(progress.pages()))
                            .cancelWhen(() -> pages.get() >= 2)
                            .forEach(row -> found.add(row.rowKey()));
                    break;
                } catch (CancellationException stopped) {
                    assertThat(pages).hasValueGreaterThan(1);
                }
            }
            assertThat(found).containsExactlyInAnyOrder("0000005", "0090005", "0180005");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8})
    void aPageThatFailsOnAnotherThreadShowsItsReaderInTheTrace(int parallelism) {
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            PagingTest.seed(server, 1000, 100);
            Table table = Fixtures.connect(server).build().table("rows");
            TableException failure = catchThrowableOfType(TableException.class, () -> {
                for (Entity row : table.query().pageSize(10).parallelism(parallelism)) {
                    if (row.getInt("N") == 15) table.delete();
                }
            });
            assertThat(failure.getStackTrace())
                    .extracting(StackTraceElement::getClassName)
                    .contains(ParallelLoopTest.class.getName(), "dev.tablewalk.internal.transport.RetryLoop");
        }
    }
}
