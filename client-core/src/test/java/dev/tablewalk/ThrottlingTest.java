package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.Pace;
import dev.tablewalk.model.TableException;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.testkit.Outage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Jobs with default settings under a limited capacity, at 100 ms a request. Time is simulated and the jobs are short, so these guard the
 * behaviour with some slack, and the benchmarks give its figures.
 */
@ExtendWith(EmbeddedTableExtension.class)
class ThrottlingTest {
    @AutoClose
    final SimulatedPlatform time = new SimulatedPlatform();

    final AtomicInteger requests = new AtomicInteger();
    final AtomicInteger refusals = new AtomicInteger();
    EmbeddedTableService server;

    @BeforeEach
    void limit(EmbeddedTableService server) {
        this.server = server;
        server.put("rows", "", "", Map.of());
        server.clearRows();
        server.useClock(time.clock());
        server.faults(Faults.none().azureCapacity());
    }

    TableService service() {
        return Fixtures.connect(server, time, Duration.ofMillis(100))
                .listener(attempt -> {
                    requests.incrementAndGet();
                    if (attempt.throttled()) refusals.incrementAndGet();
                })
                .build();
    }

    Table client() {
        return service().table("rows");
    }

    void seed(int rows, int partitions) {
        for (int i = 0; i < rows; i++) {
            server.put("rows", "p%03d".formatted(i % partitions), "" + (1_000_000 + i), Map.of());
        }
    }

    static long load(Table table, String name, int rows, int partitions) {
        try (BulkWriter out = table.bulk().build()) {
            for (int i = 0; i < rows; i++) {
                out.upsert(Entity.builder("p" + i % partitions, name + i).build());
            }
            out.flush();
            return out.written();
        }
    }

    <T> List<T> together(int jobs, IntFunction<T> job) {
        ExecutorService pool = time.pool("jobs", jobs);
        return IntStream.range(0, jobs).mapToObj(i -> pool.submit(() -> job.apply(i))).toList().stream()
                .map(Tasks::await)
                .toList();
    }

    double seconds() {
        return time.nanoTime() / 1e9;
    }

    void assertReached(double share, int rows, int capacity, double mostRefused) {
        assertThat(rows / seconds() / capacity).as("share of the capacity").isGreaterThan(share);
        assertThat((double) refusals.get() / requests.get())
                .as("share refused")
                .isPositive()
                .isLessThan(mostRefused);
    }

    @ParameterizedTest
    @CsvSource({"scan,false", "scan,true", "filter,false", "loop,false", "load,true", "update,false"})
    void aJobLeavesRoomForAnApplication(String job, boolean inWindows) {
        int rows = job.equals("update") ? 15_000 : 30_000;
        if (!job.equals("load")) seed(rows, 50);
        server.faults(
                inWindows
                        ? Faults.none().capacityInWindows(2000, 2000)
                        : Faults.none().capacity(2000, 2000));
        Table table = client();
        Application application = new Application(server, time, 200, 10);
        try (application) {
            long done = switch (job) {
                case "scan" -> table.query().scan().count();
                case "filter" ->
                    table.query().where(Filter.ne("RowKey", "none")).scan().count();
                case "loop" -> table.query().parallelism(32).count();
                case "load" -> load(table, "r", rows, 50);
                default ->
                    table.updateAll(
                                    table.query().scan(),
                                    row -> row.toBuilder().set("N", 1).build())
                            .changed();
            };
            assertThat(done).isEqualTo(rows);
            assertReached(0.4, 30_000, 2000, 0.15);
        }
        // The first seconds are spent finding the limit.
        assertThat(application.refused(3, seconds())).isLessThan(0.1);
        assertThat(application.failed()).isZero();
    }

    @Test
    void getAllKeepsToThePace() {
        seed(1500, 50);
        server.faults(Faults.none().capacity(200, 2000));
        List<EntityKey> keys = IntStream.range(0, 1500)
                .mapToObj(i -> new EntityKey("p%03d".formatted(i % 50), "" + (1_000_000 + i)))
                .toList();
        assertThat(client().getAll(keys)).hasSize(1500);
        assertReached(0.5, 1500, 200, 0.1);
    }

    @Test
    void aJobYieldsWhenTheApplicationNeedsMore() {
        seed(18_000, 50);
        server.faults(Faults.none().capacity(2000, 2000));
        Application application = new Application(server, time, 200, 50);
        try (application) {
            time.schedule(TimeUnit.SECONDS.toNanos(4), () -> application.changeTo(1400));
            assertThat(client().query().scan().count()).isEqualTo(18_000);
        }
        assertThat(application.refused(9, seconds())).isLessThan(0.2);
        assertThat(application.failed()).isZero();
    }

    @Test
    void flatOutIsFasterThanLeavingRoom() {
        seed(30_000, 1);
        assertThat(client().query().scan().flatOut().count()).isEqualTo(30_000);
        assertReached(0.88, 30_000, 2000, 0.1);
    }

    @Test
    void aLaterJobKeepsToThePaceThatAnEarlierOneFound() {
        seed(12_000, 50);
        server.faults(Faults.none().capacity(2000, 2000));
        TableService service = service();
        List<Pace> told = new CopyOnWriteArrayList<>();
        assertThat(service.table("rows")
                        .query()
                        .scan()
                        .onProgress(now -> told.add(now.pace()))
                        .count())
                .isEqualTo(12_000);
        assertThat(told.get(0).heldBy()).isEqualTo(Pace.Limit.NONE);
        assertThat(service.pace().heldBy()).isEqualTo(Pace.Limit.SERVICE);
        assertThat(service.pace().rowsPerSecond()).isBetween(500L, 2600L);
        assertThat(told.get(told.size() - 1).heldBy()).isEqualTo(Pace.Limit.SERVICE);

        List<Long> pageSizes = new CopyOnWriteArrayList<>();
        Table same = service.table("rows");
        assertThat(same.query()
                        .partitions(KeyRange.until("p005"))
                        .scan()
                        .forEachPage(page -> pageSizes.add((long) page.size())))
                .isEqualTo(1200);
        assertThat(pageSizes.get(0))
                .as("a job that knew of no limit would ask for a full page")
                .isLessThan(1000);
    }

    @Test
    void singleCallsAndShortLoopsDoNotQueueBehindAJob() {
        seed(8000, 50);
        server.faults(Faults.none().capacity(2000, 2000));
        TableService service =
                Fixtures.connect(server, time, Duration.ofMillis(100)).build();
        Table table = service.table("rows");
        List<Double> times = new CopyOnWriteArrayList<>();
        assertThat(table.query().scan().concurrent().forEachPage(page -> {
                    if (service.pace().heldBy() != Pace.Limit.SERVICE || times.size() > 20) return;
                    double start = seconds();
                    table.get("p000", "1000000").orElseThrow();
                    table.query().partition("p001").limit(3).forEach(row -> {});
                    times.add(seconds() - start);
                }))
                .isEqualTo(8000);
        assertThat(times.stream().sorted().toList().get(times.size() / 2)).isLessThan(0.21);
    }

    @Test
    void aParallelLoopDoesNotKeepItsReaderWaiting() {
        seed(12_000, 50);
        server.faults(Faults.none().capacity(2000, 2000));
        double last = 0;
        List<EntityKey> keys = new ArrayList<>();
        for (Entity row : client().query().parallelism(32)) {
            assertThat(seconds() - last).isLessThan(3);
            last = seconds();
            keys.add(row.key());
        }
        assertThat(keys).hasSize(12_000).isSorted();
    }

    @Test
    void anOrderedLoopReadsSeveralSlowPartitionsAtOnce() {
        seed(64_000, 8);
        assertThat(client().query().parallelism(32).count()).isEqualTo(64_000);
        assertThat(seconds())
                .as("one partition after another takes 24 s or more")
                .isLessThan(18);
    }

    @Test
    void eightWritersShareAPartition() {
        assertThat(together(8, job -> load(client(), "job" + job, 3000, 1))).containsOnly(3000L);
        assertReached(0.35, 24_000, 2000, 0.35);
        server.faults(Faults.none());
        assertThat(client().query().count()).isEqualTo(24_000);
    }

    @Test
    void aHotPartitionDoesNotHoldBackTheOthers() {
        server.faults(Faults.none().capacity(1_000_000, 500));
        try (BulkWriter out = client().bulk().build()) {
            for (int i = 0; i < 6000; i++) {
                out.upsert(Entity.builder("hot", "" + i).build());
            }
            for (int i = 0; i < 10_000; i++) {
                out.upsert(Entity.builder("cold" + i % 100, "" + i).build());
            }
            // The hot rows need 12 seconds, and the cold ones less than one when all slots are theirs.
            time.pause(Duration.ofSeconds(3));
            assertThat(out.written()).isGreaterThan(10_000);
            out.flush();
            assertThat(out.written()).isEqualTo(16_000);
        }
    }

    @Test
    void aHotPartitionDoesNotHoldBackTheRestOfAScan() {
        for (int i = 0; i < 20_000; i++) server.put("rows", "hot", "" + (1_000_000 + i), Map.of());
        seed(20_000, 40);
        AtomicInteger cold = new AtomicInteger();
        AtomicReference<Double> coldDone = new AtomicReference<>();
        assertThat(client().query().scan().forEach(row -> {
                    if (row.partitionKey().startsWith("p") && cold.incrementAndGet() == 20_000) coldDone.set(seconds());
                }))
                .isEqualTo(40_000);
        assertThat(coldDone.get()).isLessThan(6);
    }

    @Test
    void anUpdateGetsItsTurnAtARowThatTheApplicationKeepsChanging() {
        seed(6000, 1);
        server.faults(Faults.none().capacity(2000, 2000));
        Table application =
                Fixtures.connect(server, time, Duration.ofMillis(5)).build().table("rows");
        Table table =
                Fixtures.connect(server, time, Duration.ofMillis(5)).build().table("rows");
        AtomicBoolean done = new AtomicBoolean();
        AtomicInteger tries = new AtomicInteger();
        Future<Integer> edits = time.pool("application", 1).submit(() -> {
            int count = 0;
            for (; !done.get(); count++) {
                application.update("p000", "1004000", row -> {
                    tries.incrementAndGet();
                    return row.toBuilder()
                            .set("Edits", row.find("Edits", int.class).orElse(0) + 1)
                            .build();
                });
                time.pause(Duration.ofMillis(40));
            }
            return count;
        });
        assertThat(table.updateAll(
                                table.query().scan(),
                                row -> row.toBuilder().set("N", 1).build())
                        .changed())
                .isEqualTo(6000);
        done.set(true);
        int made = Tasks.await(edits);
        assertThat(table.get("p000", "1004000").orElseThrow().properties())
                .containsEntry("N", 1)
                .containsEntry("Edits", made);
        assertThat(tries.get() - made).as("races that the application lost").isLessThanOrEqualTo(1);
        assertThat(seconds()).isLessThan(40);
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
            for (int i = 0; i < 5000; i++) out.upsert(Fixtures.row("p", "flood" + i));
            out.flush();
            assertThat(seconds() - start).isLessThan(4);
            assertThat(out.written()).isEqualTo(5151);
        }
    }

    @Test
    void pacingEndsWithTheCallsTimeout() {
        seed(10_000, 1);
        server.faults(Faults.none().capacity(20_000, 300));
        for (int limit = 6; limit < 9; limit++) {
            double start = seconds();
            Query<Entity> query =
                    client().withTimeout(Duration.ofSeconds(limit)).query();
            assertThatThrownBy(query::count)
                    .isInstanceOf(TableException.class)
                    .hasMessageMatching(".*(throttling|ServerBusy).*");
            assertThat(seconds() - start).isLessThan(limit + 0.2);
        }
    }

    @ParameterizedTest
    @CsvSource({"0.02,12", "0.3,120"})
    void refusalsByChanceDoNotBringAJobToACrawl(double chance, int mostSeconds) {
        seed(4000, 40);
        server.faults(Faults.seeded(1).throttling(chance));
        assertThat(client().query().pageSize(10).scan().count()).isEqualTo(4000);
        assertThat(seconds()).as("about 4 s without refusals").isLessThan(mostSeconds);
    }
}
