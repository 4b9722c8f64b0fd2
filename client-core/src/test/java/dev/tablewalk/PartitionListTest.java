package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.internal.text.CursorData;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Cursor;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.Page;
import dev.tablewalk.model.ThrottledException;
import dev.tablewalk.support.Await;
import dev.tablewalk.support.Golden;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.testkit.Outage;
import dev.tablewalk.testkit.RecordedRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(EmbeddedTableExtension.class)
class PartitionListTest {
    EmbeddedTableService server;
    Table table;
    Filter some = Filter.in("PartitionKey", List.of("p17", "p03", "none", "p11", "p03", "not/legal"));
    List<Entity> expected;

    @BeforeEach
    void fill(EmbeddedTableService given) {
        server = given;
        table = TableService.fromConnectionString(server.connectionString()).table("rows");
        for (int i = 0; i < 600; i++) server.put("rows", "p%02d".formatted(i % 20), "r" + i, Map.of("N", i));
        expected = table.query().stream().filter(some::matches).toList();
    }

    void assertReadsJustThose(Supplier<List<Entity>> read) {
        long before = server.rowsExamined();
        assertThat(read.get()).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(server.rowsExamined() - before).isEqualTo(90);
    }

    @Test
    void everyWayOfReadingKeepsToThem() {
        Query<Entity> query = table.query().where(some).pageSize(7);
        assertThat(query).containsExactlyElementsOf(expected);
        assertThat(query.plan()).isEqualTo(Query.Plan.PARTITION_SCAN);
        assertThat(query.readsMoreThanItReturns()).isFalse();
        assertReadsJustThose(() -> query.stream().toList());
        assertReadsJustThose(() -> query.pageSize(100).parallelism(4).stream().toList());
        assertReadsJustThose(() -> {
            List<Entity> rows = new ArrayList<>();
            query.pageSize(100).scan().forEach(rows::add);
            return rows;
        });
        assertReadsJustThose(() -> query.split(2).stream()
                .flatMap(piece -> query.within(piece).stream())
                .flatMap(Query::stream)
                .toList());
        assertReadsJustThose(() -> query.mergePartitions(List.of("p03", "p04", "p11", "p17")).stream()
                .toList());
        assertThat(query.parallelism(4)).containsExactlyElementsOf(expected);
        assertThat(query.partitions(KeyRange.from("p1")).count()).isEqualTo(60);
        assertThat(query.partition("p04").scan().count()).isZero();
        assertThat(query.where(Filter.in("PartitionKey", List.of("p04", "p05"))))
                .isEmpty();
        server.clearRequests();
        assertThat(table.deleteAll(query.scan())).isEqualTo(90);
        assertThat(server.requests()).noneMatch(RecordedRequest::isTableScan);
    }

    @Test
    void pairsOfKeysAreAListToo() {
        Filter pairs =
                Filter.parse("(PartitionKey eq 'p01' and RowKey eq 'r1') or (PartitionKey eq 'p19' and N gt 590)");
        long before = server.rowsExamined();
        assertThat(table.query().where(pairs).map(Entity::rowKey)).containsExactly("r1", "r599");
        assertThat(server.rowsExamined() - before).isLessThanOrEqualTo(60);
        assertThat(table.query().where(some.or(Filter.eq("N", 0))).count()).isEqualTo(91);
        assertThat(table.query().where(Filter.not(some)).count()).isEqualTo(510);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 30, 50})
    void cursorsGoOnWithinAndBetweenThem(int size) {
        server.faults(Faults.seeded(size).awkwardPaging());
        for (boolean odd : List.of(false, true)) {
            Predicate<Entity> test = row -> !odd || row.getInt("N") % 3 == 0;
            Query<Entity> query = table.query().where(some).filter(test);
            Page<Entity> page = query.page(size);
            List<Entity> rows = new ArrayList<>(page.rows());
            while (page.next().isPresent()) {
                page = query.after(Cursor.parse(page.next().get().encode())).page(size);
                rows.addAll(page.rows());
            }
            assertThat(rows)
                    .containsExactlyElementsOf(expected.stream().filter(test).toList());
        }
    }

    @Test
    void tenThousandAreReadSideBySide() {
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        CountDownLatch together = new CountDownLatch(4);
        OkHttpClient counting = new OkHttpClient.Builder()
                .addInterceptor(chain -> {
                    most.accumulateAndGet(running.incrementAndGet(), Math::max);
                    together.countDown();
                    Await.until(() -> together.getCount() == 0);
                    try {
                        return chain.proceed(chain.request());
                    } finally {
                        running.decrementAndGet();
                    }
                })
                .build();
        Query<Entity> query = TableService.builder()
                .connectionString(server.connectionString())
                .httpClient(counting)
                .build()
                .table("rows")
                .query()
                .where(Filter.in(
                        "PartitionKey",
                        IntStream.range(10, 10_010).mapToObj(i -> "p" + i).toList()));
        long before = server.rowsExamined();
        assertThat(query.count()).isEqualTo(300);
        assertThat(query.scan().count()).isEqualTo(300);
        assertThat(server.rowsExamined() - before).isEqualTo(600);
        assertThat(most.get()).isBetween(4, 32);
    }

    @Test
    void cursorsOfEveryReleaseGoOn() throws Exception {
        Query<Entity> query = table.query().where(some);
        String own = query.page(40).next().orElseThrow().encode();
        for (Path file : Golden.all("list-cursor.txt", path -> Files.writeString(path, own + "\n"))) {
            assertThat(query.after(Cursor.parse(Files.readString(file).strip())))
                    .containsExactlyElementsOf(expected.subList(40, 90));
        }
        // Up to 1.1.0 the whole table was read, so the cursor held the service's own token.
        CursorData place = CursorData.decode(
                table.query().page(11 * 30).next().orElseThrow().encode());
        String older = new CursorData(
                        CursorData.decode(own).fingerprint(), 30, 0, place.partitionToken(), place.rowToken())
                .encode();
        assertThat(query.after(Cursor.parse(older))).containsExactlyElementsOf(expected.subList(30, 90));
    }

    Filter many(int partitions) {
        return Filter.in(
                "PartitionKey",
                IntStream.range(0, partitions).mapToObj("p%02d"::formatted).toList());
    }

    @Test
    void afterAnOutageTheLoopGoesOnAtOnce() {
        Table hasty = TableService.builder()
                .connectionString(server.connectionString())
                .retryPolicy(Fixtures.QUICK.withMaxAttempts(1))
                .build()
                .table("rows");
        Iterator<Entity> rows = hasty.query().where(many(20)).iterator();
        server.outage(Outage.BUSY, Duration.ofMinutes(1));
        assertThatThrownBy(rows::hasNext).isInstanceOf(ThrottledException.class);
        server.outage(Outage.BUSY, Duration.ZERO);
        assertThat(rows).toIterable().hasSize(600);
    }

    @Test
    void aCapIsNotSpentOnPagesThatSmallPartitionsCannotFill() {
        try (SimulatedPlatform time = new SimulatedPlatform()) {
            Query<Entity> query = Fixtures.connect(server)
                    .platform(time)
                    .build()
                    .table("rows")
                    .query()
                    .where(Filter.in(
                            "PartitionKey",
                            IntStream.range(0, 50).mapToObj(i -> "none" + i).toList()))
                    .maxRowsPerSecond(1000);
            long start = time.nanoTime();
            assertThat(query.count() + query.scan().count()).isZero();
            assertThat(Duration.ofNanos(time.nanoTime() - start)).isLessThan(Duration.ofSeconds(5));
        }
    }

    @Test
    void largeRowsAreNotFetchedFarAhead() {
        for (int i = 0; i < 60; i++) server.put("large", "p%02d".formatted(i), "r", Map.of("Bytes", new byte[60_000]));
        List<String> started = new CopyOnWriteArrayList<>();
        TableService service = TableService.builder()
                .connectionString(server.connectionString())
                .taskDecorator(task -> {
                    started.add("a read");
                    return task;
                })
                .build();
        Iterator<Entity> rows = service.table("large")
                .query()
                .where(many(60))
                .maxBufferedBytes(600_000)
                .iterator();
        for (int i = 0; i < 30; i++) rows.next();
        assertThat(started).hasSizeLessThanOrEqualTo(40);
    }
}
