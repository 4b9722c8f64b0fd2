package dev.tablewalk;

import static dev.tablewalk.Fixtures.numbers;
import static dev.tablewalk.Fixtures.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.internal.text.CursorData;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Cursor;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.InvalidCursorException;
import dev.tablewalk.model.Page;
import dev.tablewalk.model.TableException;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(EmbeddedTableExtension.class)
class PagingTest {
    static Table seed(EmbeddedTableService server, int rows, int perPartition) {
        for (int i = 1; i <= rows; i++) {
            server.put("rows", "p%05d".formatted((i - 1) / perPartition), "%05d".formatted(i), Map.of("N", i));
        }
        return Fixtures.connect(server).build().table("rows");
    }

    @Test
    void aMergeKeepsToItsBoundAndItsLimit(EmbeddedTableService server) {
        seed(server, 1200, 100);
        server.faults(Faults.none().latency(Duration.ofMillis(50)));
        AtomicInteger inFlight = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        OkHttpClient counting = new OkHttpClient.Builder()
                .addInterceptor(chain -> {
                    most.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
                    try {
                        return chain.proceed(chain.request());
                    } finally {
                        inFlight.decrementAndGet();
                    }
                })
                .build();
        List<String> partitions =
                IntStream.range(0, 12).mapToObj("p%05d"::formatted).toList();
        Query<Entity> query = Fixtures.connect(server)
                .httpClient(counting)
                .build()
                .table("rows")
                .query()
                .mergePartitions(partitions, 3)
                .limit(50);
        assertThat(query.plan()).isEqualTo(Query.Plan.PARTITION_SCAN);
        assertThat(numbers(query)).isEqualTo(range(1, 50));
        assertThat(server.requestCount()).isEqualTo(12);
        assertThat(most.get()).isBetween(2, 3);
    }

    @Test
    void nothingIsSentUntilReadAndEachIteratorStartsAfresh(EmbeddedTableService server) {
        Query<Entity> query = seed(server, 30, 30).query().pageSize(10);
        Iterator<Entity> first = query.iterator();
        Stream<Entity> stream = query.stream();
        assertThat(query.limit(0)).isEmpty();
        assertThat(server.requestCount()).isZero();
        assertThat(first.next()).isEqualTo(stream.findFirst().orElseThrow());
        assertThat(server.requestCount()).isEqualTo(2);
    }

    @Test
    void onePageIsReadAheadFromTheSecondOn(EmbeddedTableService server) {
        seed(server, 100, 100);
        assertThat(requestsAfterTwoPages(server, query -> query)).isEqualTo(3);
        assertThat(requestsAfterTwoPages(server, query -> query.readAhead(false)))
                .isEqualTo(2);
        assertThat(requestsAfterTwoPages(server, query -> query.limit(20))).isEqualTo(2);
    }

    private static long requestsAfterTwoPages(EmbeddedTableService server, UnaryOperator<Query<Entity>> setting) {
        try (SimulatedPlatform time = new SimulatedPlatform()) {
            long before = server.requestCount();
            Table table = Fixtures.connect(server, time, Duration.ZERO).build().table("rows");
            Iterator<Page<Entity>> pages =
                    setting.apply(table.query().pageSize(10)).pages().iterator();
            pages.next();
            pages.next();
            time.settle();
            return server.requestCount() - before;
        }
    }

    @Test
    void aListenerHearsOfEmptyPages(EmbeddedTableService server) {
        seed(server, 1, 1);
        server.faults(Faults.none().emptyPages(1).atMost(3));
        List<Integer> rows = new CopyOnWriteArrayList<>();
        Table table = Fixtures.connect(server)
                .listener(attempt -> rows.add(attempt.rows()))
                .build()
                .table("rows");
        assertThat(numbers(table.query().readAhead(false))).containsExactly(1);
        assertThat(rows).containsExactly(0, 0, 0, 1);
    }

    @Test
    void anIteratorThatFailedGoesOnWhereItWas(EmbeddedTableService server) {
        seed(server, 200, 200);
        server.faults(Faults.seeded(5).cutBodies(0.4));
        Iterator<Entity> rows = Fixtures.connect(server)
                .retryPolicy(RetryPolicy.none())
                .build()
                .table("rows")
                .query()
                .pageSize(10)
                .iterator();
        List<Integer> seen = new ArrayList<>();
        int failures = 0;
        for (boolean more = true; more; ) {
            try {
                more = rows.hasNext() && seen.add(rows.next().getInt("N"));
            } catch (TableException e) {
                failures++;
            }
        }
        assertThat(failures).isPositive();
        assertThat(seen).isEqualTo(range(1, 200));
    }

    @Test
    void rowsThatAMapperLeavesOutDoNotCount(EmbeddedTableService server) {
        Query<Entity> even = seed(server, 30, 30).query().as(row -> row.getInt("N") % 2 == 0 ? row : null);
        assertThat(Contract.pageThrough(even.limit(5), 3)).containsExactly(List.of(2, 4, 6), List.of(8, 10));
    }

    @Test
    void partitionKeysSkipBigPartitions(EmbeddedTableService server) {
        Table table = seed(server, 30_000, 10_000);
        assertThat(table.partitionKeys()).containsExactly("p00000", "p00001", "p00002");
        assertThat(server.requestCount()).isEqualTo(4);
        server.faults(Faults.seeded(1).awkwardPaging());
        assertThat(table.partitionKeys()).containsExactly("p00000", "p00001", "p00002");
    }

    @Test
    void unsortedResultsAreFollowedOrRefusedButNeverLost(EmbeddedTableService server) {
        Table unaware = seed(server, 2500, 1000);
        server.faults(Faults.seeded(1).unsorted());
        assertThatThrownBy(() -> unaware.partitionKeys().iterator().next()).hasMessageContaining("unsortedResults()");
        assertThatThrownBy(
                        () -> unaware.query().mergePartitions(List.of("p00000")).page(5))
                .hasMessageContaining("unsortedResults()");

        server.faults(Faults.seeded(1).unsorted().awkwardPaging());
        Table aware = Fixtures.connect(server).unsortedResults().build().table("rows");
        assertThat(numbers(aware.query()).stream().sorted()).isEqualTo(range(1, 2500));
        assertThat(aware.partitionKeys()).containsExactlyInAnyOrder("p00000", "p00001", "p00002");
        assertThatThrownBy(() -> aware.query().mergePartitions(List.of("a")))
                .isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void tablesAreListedAcrossPages(EmbeddedTableService server) {
        for (int i = 0; i < 1200; i++) server.put("table" + i, "p", "r", Map.of());
        server.faults(Faults.seeded(1).awkwardPaging());
        assertThat(Fixtures.connect(server).build().tables()).hasSize(1200).doesNotHaveDuplicates();
    }

    @Test
    void aCursorFitsOnlyItsOwnQuery(EmbeddedTableService server) {
        Table table = seed(server, 30, 30);
        Cursor cursor = table.query()
                .partition("p00000")
                .where(Filter.gt("N", 1))
                .where(Filter.lt("N", 9))
                .page(2)
                .next()
                .orElseThrow();
        assertThat(cursor.encode()).matches("[A-Za-z0-9_-]+");
        Filter same = Filter.lt("N", 9).and(Filter.eq("PartitionKey", "p00000")).and(Filter.gt("N", 1));
        assertThat(numbers(table.query().where(same).after(cursor))).isEqualTo(range(4, 8));
        assertThatThrownBy(() -> table.query().after(cursor).first())
                .isInstanceOf(InvalidCursorException.class)
                .hasMessageContaining("another query");
        assertThatThrownBy(() -> Fixtures.connect(server)
                        .build()
                        .table("other")
                        .query()
                        .where(same)
                        .after(cursor)
                        .first())
                .isInstanceOf(InvalidCursorException.class);
    }

    @Test
    void aDamagedOrForgedCursorCannotWidenTheFilter(EmbeddedTableService server) {
        Query<Entity> query = seed(server, 30, 10).query().partition("p00001");
        String text = query.page(2).next().orElseThrow().encode();
        for (String bad :
                List.of("", "!", text.substring(0, 20), text + "AAAA", "B" + text.substring(1), "A".repeat(100_000))) {
            assertThatThrownBy(() -> Cursor.parse(bad)).isInstanceOf(InvalidCursorException.class);
        }
        long fingerprint = CursorData.decode(text).fingerprint();
        assertThat(numbers(query.after(Cursor.parse(new CursorData(fingerprint, 0, 0, "1!0!", null).encode()))))
                .isEqualTo(range(11, 20));
        assertThatThrownBy(() -> query.after(
                                Cursor.parse(new CursorData(fingerprint, 0, 0, "1!0!&$filter=", null).encode()))
                        .first())
                .isInstanceOf(TableException.class)
                .hasMessageContaining("400");
        assertThatThrownBy(() -> Cursor.parse(new CursorData(fingerprint, -1, 0, "", null).encode()))
                .hasMessageContaining("damaged");
    }

    @Test
    void aCursorWorksInANewProcessThatEndsWithoutClosing(EmbeddedTableService server) throws Exception {
        String cursor =
                seed(server, 120, 50).query().page(25).next().orElseThrow().encode();
        Jvm.Result result = Jvm.run(Jvm.command(List.of(), NextPage.class, server.connectionString(), cursor));
        assertThat(result.out().strip()).isEqualTo(range(26, 50).toString());
    }

    static final class NextPage {
        public static void main(String[] args) {
            System.out.println(numbers(TableService.fromConnectionString(args[0])
                    .table("rows")
                    .query()
                    .pageSize(5)
                    .after(Cursor.parse(args[1]))
                    .page(25)));
        }
    }

    @Test
    void thePlanFollowsTheKeys(EmbeddedTableService server) {
        Query<Entity> all = Fixtures.connect(server).build().table("rows").query();
        assertThat(all.rowKeys(KeyRange.equalTo("r")).plan()).isEqualTo(Query.Plan.TABLE_SCAN);
        assertThat(all.where(Filter.in("PartitionKey", List.of("a", "b"))).plan())
                .isEqualTo(Query.Plan.PARTITION_SCAN);
        assertThat(all.partition("p").where(Filter.gt("N", 1)).plan()).isEqualTo(Query.Plan.PARTITION_SCAN);
        assertThat(all.partition("p").where(Filter.gt("RowKey", "a")).plan()).isEqualTo(Query.Plan.RANGE);
        assertThat(all.where(Filter.eq("PartitionKey", "p").and(Filter.eq("RowKey", "r")))
                        .plan())
                .isEqualTo(Query.Plan.POINT);
    }
}
