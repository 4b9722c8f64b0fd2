package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.TableException;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.testkit.Outage;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Jobs with default settings against Azure's published capacity, at 100 ms a request. Time is simulated, so these guard the
 * control's behaviour with some slack, and the benchmarks give its figures.
 */
@ExtendWith(EmbeddedTableExtension.class)
class ThrottlingTest {
    @AutoClose
    final SimulatedPlatform time = new SimulatedPlatform();

    EmbeddedTableService server;

    @BeforeEach
    void limit(EmbeddedTableService server) {
        this.server = server;
        server.put("rows", "", "", Map.of());
        server.useClock(time.clock());
        server.faults(Faults.none().azureCapacity());
    }

    Table client() {
        return Fixtures.connect(server, time, Duration.ofMillis(100)).build().table("rows");
    }

    void seed(int rows, int partitions) {
        for (int i = 0; i < rows; i++) {
            server.put("rows", "p%03d".formatted(i % partitions), "%07d".formatted(i), Map.of());
        }
    }

    void load(String name, int rows, int partitions) {
        try (BulkWriter out = client().bulk().build()) {
            for (int i = 0; i < rows; i++) out.upsert(Fixtures.row("p" + i % partitions, name + i));
        }
    }

    void together(int jobs, IntConsumer job) {
        ExecutorService pool = time.pool("jobs", jobs);
        IntStream.range(0, jobs)
                .mapToObj(i -> pool.submit(() -> job.accept(i)))
                .toList()
                .forEach(Tasks::await);
    }

    double seconds() {
        return time.elapsed().toMillis() / 1000.0;
    }

    void assertReached(double share, int rows, int capacity, double mostRefused) {
        double refused = (double) server.throttledCount() / server.requestCount();
        assertThat(rows / seconds() / capacity).isGreaterThan(share);
        assertThat(refused).isPositive().isLessThan(mostRefused);
    }

    @Test
    void aScanFindsTheAccountsLimit() {
        seed(300_000, 200);
        client().query().scan().count();
        assertReached(0.85, 300_000, 20_000, 0.15);
    }

    @Test
    void aScanKeepsManyLargePartitionsGoingToTheEnd() {
        seed(400_000, 25);
        client().query().scan().count();
        assertReached(0.8, 400_000, 20_000, 0.15);
    }

    @Test
    void aScanFindsAPartitionsLimit() {
        seed(150_000, 1);
        client().query().scan().count();
        assertReached(0.85, 150_000, 2_000, 0.13);
    }

    @Test
    void aLoopFindsAPartitionsLimit() {
        seed(150_000, 1);
        client().query().count();
        assertReached(0.85, 150_000, 2_000, 0.15);
    }

    @Test
    void aLoadFindsTheAccountsLimit() {
        load("r", 200_000, 200);
        assertReached(0.85, 200_000, 20_000, 0.15);
    }

    @Test
    void anOutageDuringATrickleDoesNotSlowALaterFlood() {
        server.faults(Faults.none());
        try (BulkWriter out = client().bulk().build()) {
            for (int i = 0; i < 150; i++) {
                out.upsert(Fixtures.row("p", "trickle" + i));
                time.pause(Duration.ofMillis(20));
            }
            server.outage(Outage.BUSY, Duration.ofSeconds(3));
            out.upsert(Fixtures.row("p", "last"));
            out.flush();
            double start = seconds();
            for (int i = 0; i < 10_000; i++) out.upsert(Fixtures.row("p", "flood" + i));
            out.flush();
            assertThat(seconds() - start).isLessThan(8);
        }
    }

    @Test
    void pacingEndsWithTheCallsTimeout() {
        seed(50_000, 1);
        server.faults(Faults.none().capacity(20_000, 300));
        for (int limit = 8; limit < 20; limit++) {
            double start = seconds();
            Query<Entity> query =
                    client().withTimeout(Duration.ofSeconds(limit)).query();
            assertThatThrownBy(query::count)
                    .isInstanceOf(TableException.class)
                    .hasMessageMatching(".*(throttling|ServerBusy).*");
            assertThat(seconds() - start).isLessThan(limit + 0.2);
        }
    }

    @Test
    void eightWritersShareAPartition() {
        together(8, job -> load("job" + job, 10_000, 1));
        assertReached(0.7, 80_000, 2_000, 0.7);
        assertThat(client().query().count()).isEqualTo(80_001);
    }

    @Test
    void fourScansShareAPartition() {
        seed(40_000, 1);
        together(4, job -> assertThat(client().query().scan().count()).isEqualTo(40_001));
        assertReached(0.65, 160_000, 2_000, 0.7);
    }

    @Test
    void aHotPartitionDoesNotHoldBackTheOthers() {
        server.faults(Faults.none().capacity(1_000_000, 500));
        try (BulkWriter out = client().bulk().build()) {
            for (int i = 0; i < 20_000; i++) out.upsert(Fixtures.row("hot", "" + i));
            for (int i = 0; i < 40_000; i++) out.upsert(Fixtures.row("cold" + i % 400, "" + i));
            // The hot rows need 40 seconds, and the cold ones less than two when all slots are theirs.
            time.pause(Duration.ofSeconds(12));
            assertThat(out.written()).isGreaterThan(40_000);
        }
    }

    @Test
    void aHotPartitionDoesNotHoldBackTheRestOfAScan() {
        for (int i = 0; i < 60_000; i++) server.put("rows", "hot", "%07d".formatted(i), Map.of());
        seed(100_000, 100);
        AtomicInteger cold = new AtomicInteger();
        AtomicReference<Double> coldDone = new AtomicReference<>();
        client().query().scan().forEach(row -> {
            if (row.partitionKey().startsWith("p") && cold.incrementAndGet() == 100_000) coldDone.set(seconds());
        });
        assertThat(coldDone.get()).isLessThan(12);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.02, 0.1, 0.3})
    void refusalsThatSlowingDownCannotCureDoNotBringAJobToACrawl(double chance) {
        seed(20_000, 200);
        server.faults(Faults.seeded(1).throttling(chance));
        client().query().pageSize(10).scan().count();
        // One request after another would take about 200 seconds divided by the chance of success.
        assertThat(seconds()).isLessThan(chance < 0.2 ? 100 : 400);
    }

    @Test
    void theRateComesBackWhenTheCapacityDoes() {
        server.faults(Faults.none().capacity(500, 500));
        time.schedule(TimeUnit.SECONDS.toNanos(20), () -> server.faults(Faults.none()));
        load("r", 110_000, 1);
        // At the old rate, the remaining rows would take 200 seconds.
        assertThat(seconds()).isLessThan(20 + 40);
    }

    @Test
    void anOrderedLoopReadsSeveralSlowPartitionsAtOnce() {
        seed(240_000, 16);

        assertThat(client().query().parallelism(32).count()).isEqualTo(240_001);
        assertThat(seconds())
                .as("one partition after another takes 104 s or more")
                .isLessThan(35);
    }
}
