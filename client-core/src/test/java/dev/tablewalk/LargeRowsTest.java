package dev.tablewalk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.TableException;
import dev.tablewalk.support.Await;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.testkit.Outage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows and keys as large as the service allows, and inputs larger than any real one. */
@ExtendWith(EmbeddedTableExtension.class)
class LargeRowsTest {
    static Map<String, Object> properties(int kilobytes) {
        Map<String, Object> properties = new HashMap<>();
        for (int left = kilobytes; left > 0; left -= 60) {
            properties.put("B" + left, new byte[1000 * Math.min(left, 60)]);
        }
        return properties;
    }

    static Entity row(String partition, String row, int kilobytes) {
        Entity.Builder entity = Entity.builder(partition, row);
        properties(kilobytes).forEach(entity::set);
        return entity.build();
    }

    /** The client runs with default settings in a process whose heap is smaller than the data. */
    @ParameterizedTest
    @CsvSource({"loop,1,260,900", "scan,20,130,100", "scan,2,130,900", "merge,400,50,10", "merge,260,1,900"})
    void readingIsBoundedInBytes(String how, int partitions, int rowsEach, int kilobytes, EmbeddedTableService server)
            throws Exception {
        Map<String, Object> properties = properties(kilobytes);
        for (int i = 0; i < partitions * rowsEach; i++) {
            server.put("rows", "p" + i % partitions, "%06d".formatted(i), properties);
        }
        assertThat(inSmallHeap(server, how, partitions)).isEqualTo("" + partitions * rowsEach);
    }

    /** Each short string takes about 58 bytes of heap, and the heap may need twice the bound. */
    @Test
    void rowsOfManySmallPropertiesWeighMoreThanTheirText(EmbeddedTableService server) {
        Map<String, Object> properties = new HashMap<>();
        for (int i = 0; i < 252; i++) properties.put("C" + i, "v" + i);
        for (int i = 0; i < 600; i++) server.put("rows", "p", "%06d".formatted(i), properties);
        List<Integer> pageSizes = new ArrayList<>();
        Fixtures.connect(server)
                .listener(attempt -> pageSizes.add(attempt.rows()))
                .build()
                .table("rows")
                .query()
                .readAhead(false)
                .maxBufferedBytes(2_000_000)
                .forEach(row -> {});
        assertThat(pageSizes).allSatisfy(rows -> assertThat(rows * 252 * 58).isLessThan(2_000_000));
    }

    @Test
    void failuresThatNoHandlerTakesAreBoundedInBytes(EmbeddedTableService server) throws Exception {
        server.put("rows", "p", "taken", Map.of());
        assertThat(Integer.parseInt(inSmallHeap(server, "fail", 0))).isBetween(30, 80);
    }

    @ParameterizedTest
    @ValueSource(strings = {"narrow", "wide", "large"})
    void aFullBufferStaysWithinThreeTimesItsSize(String rows, EmbeddedTableService server) throws Exception {
        server.outage(Outage.SILENCE, Duration.ofMinutes(5));
        assertThat(Double.parseDouble(inSmallHeap(server, rows, 0))).isBetween(1.0, 3.0);
    }

    static String inSmallHeap(EmbeddedTableService server, String how, int partitions) throws Exception {
        Jvm.Result result = Jvm.run(Jvm.command(
                List.of("-Xmx160m", "-XX:+ExitOnOutOfMemoryError"),
                Run.class,
                server.connectionString(),
                how,
                "" + partitions));
        assertThat(result.exit()).as(result.out() + result.err()).isZero();

        return result.out().strip();
    }

    static final class Run {
        public static void main(String[] args) {
            Table table = TableService.fromConnectionString(args[0]).table("rows");
            List<String> partitions = IntStream.range(0, Integer.parseInt(args[2]))
                    .mapToObj(i -> "p" + i)
                    .toList();
            System.out.println(
                    switch (args[1]) {
                        case "loop" -> countInOrder(table.query());
                        case "scan" -> table.query().scan().parallelism(32).forEach(row -> {});
                        case "merge" -> countInOrder(table.query().mergePartitions(partitions));
                        case "fail" -> failInserts(table);
                        default -> (Object) heapOfFullBuffer(table, args[1]);
                    });
            // A writer that is full would keep the JVM alive.
            Runtime.getRuntime().halt(0);
        }

        static int countInOrder(Query<Entity> rows) {
            int count = 0;
            for (Entity row : rows) assertThat(Integer.parseInt(row.rowKey())).isEqualTo(count++);
            return count;
        }

        static int failInserts(Table table) {
            BulkWriter out = table.bulk().build();
            assertThatThrownBy(() -> IntStream.range(0, 1000).forEach(i -> out.insert(row("p", "taken", 900))))
                    .isInstanceOf(BulkWriteException.class);
            return catchThrowableOfType(BulkWriteException.class, out::close)
                    .failures()
                    .size();
        }

        static double heapOfFullBuffer(Table table, String rows) {
            long before = liveHeap();
            BulkWriter out = table.bulk().build();
            Thread feeder = Platform.threads("feeder").newThread(() -> {
                for (int i = 0; ; i++) {
                    Entity.Builder row = row("p" + i % 50, "" + i, rows.equals("large") ? 100 : 0).toBuilder();
                    for (int column = 0; column < (rows.equals("wide") ? 252 : 8); column++) {
                        row.set("C" + column, 1000 + i);
                    }
                    out.upsert(row.build());
                }
            });
            feeder.start();
            AtomicInteger looks = new AtomicInteger();
            Await.until(
                    () -> looks.updateAndGet(count -> feeder.getState() == Thread.State.WAITING ? count + 1 : 0) > 20);
            return (liveHeap() - before) / (32.0 * 1024 * 1024);
        }

        static long liveHeap() {
            System.gc();
            return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        }
    }

    @Property(tries = 15, seed = "1")
    void rowsOfMixedSizesArriveOnceWithinAnyBudget(@ForAll long seed) {
        Random random = new Random(seed);
        try (EmbeddedTableService server = EmbeddedTableService.start()) {
            for (int i = 0; i < 300; i++) {
                server.put(
                        "rows",
                        "p" + random.nextInt(5),
                        "%03d".formatted(i),
                        Map.of("N", i, "S", "x".repeat(random.nextInt(10) == 0 ? 30_000 : 5)));
            }
            server.faults(Faults.seeded(seed).awkwardPaging().cutBodies(0.03));
            Query<Entity> query = Fixtures.connect(server)
                    .build()
                    .table("rows")
                    .query()
                    .maxBufferedBytes(1 + random.nextInt(400_000));
            List<Entity> scanned = new ArrayList<>();
            query.scan().forEach(scanned::add);
            scanned.sort(Comparator.comparing(Entity::key));
            assertThat(query.stream().toList()).hasSize(300).isEqualTo(scanned);
            assertThat(Contract.pageThrough(query.mergePartitions(List.of("p0", "p1", "p2", "p3", "p4")), 70).stream()
                            .flatMap(List::stream))
                    .isEqualTo(Fixtures.range(0, 299));
        }
    }

    @Test
    void aScanOverTheLongestKeysIsReadWholeAndResumes(EmbeddedTableService server) {
        for (int i = 0; i < 600; i++) {
            server.put("rows", "営".repeat(999) + i / 300, "業".repeat(997) + "%03d".formatted(i), Map.of("N", i));
        }
        Query<Entity> query =
                Fixtures.connect(server).build().table("rows").query().pageSize(10);
        List<Integer> seen = new ArrayList<>();
        Scan<Entity> scan = query.scan().checkpoint(new ScanTest.Memory());
        server.faults(Faults.seeded(1).shortPages(0.5).latency(Duration.ofMillis(5)));
        assertThatThrownBy(() -> scan.cancelWhen(() -> seen.size() > 50).forEach(row -> seen.add(row.getInt("N"))))
                .isInstanceOf(CancellationException.class);
        scan.forEach(row -> seen.add(row.getInt("N")));
        assertThat(seen.stream().sorted()).isEqualTo(Fixtures.range(0, 599));
        assertThat(query.split(4).stream()
                        .flatMap(piece -> query.within(piece).stream())
                        .mapToLong(Query::count)
                        .sum())
                .isEqualTo(600);
    }

    @Test
    @Timeout(30)
    void aReplyOfEndlessTinyRowsIsRefused() throws IOException {
        try (ServerSocket endless = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            Platform.SYSTEM.shared().execute(() -> {
                byte[] rows = "{\"PartitionKey\":\"\",\"RowKey\":\"\",\"TableName\":\"t\"},"
                        .repeat(1000)
                        .getBytes(UTF_8);
                for (int replies = 0; replies < 10 && !endless.isClosed(); replies++) {
                    try (Socket socket = endless.accept()) {
                        socket.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n{\"value\":[".getBytes(UTF_8));
                        for (int i = 0; i < 10_000; i++) {
                            socket.getOutputStream().write(rows);
                        }
                    } catch (IOException e) {
                        // The client has had enough.
                    }
                }
            });
            TableService service = MockedService.client()
                    .endpoint("http://127.0.0.1:" + endless.getLocalPort())
                    .build();
            assertThatThrownBy(service.table("rows").query().iterator()::next)
                    .isInstanceOf(TableException.class)
                    .hasMessageContaining("smallest page");
            assertThatThrownBy(service.tables().iterator()::next)
                    .isInstanceOf(TableException.class)
                    .hasMessageContaining("is over");
        }
    }

    @Test
    void deepFiltersAreRefusedAndLongOnesAreNot() {
        Filter one = Filter.eq("N", 0);
        for (UnaryOperator<Filter> deeper : List.<UnaryOperator<Filter>>of(
                Filter::not, filter -> filter.and(one).or(one))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Stream.iterate(one, deeper).skip(20_000).findFirst())
                    .withMessageContaining("nested over");
        }
        // These sizes would take minutes if each step copied the chain.
        Filter leftward = IntStream.range(0, 500_000)
                .mapToObj(i -> Filter.eq("N", i))
                .reduce(Filter::or)
                .orElseThrow();
        Filter rightward =
                Stream.iterate(one, one::and).skip(499_999).findFirst().orElseThrow();
        assertThat(List.of(leftward.comparisonCount(), rightward.conjuncts().size()))
                .containsOnly(500_000);
        assertThat(leftward.mapComparisons(comparison -> comparison).toOData()).startsWith("(N eq 0 or N eq 1 or");
    }

    @Test
    void aMergeOfManyPartitionsMakesOneRequestForEach(EmbeddedTableService server) {
        Table table = PagingTest.seed(server, 5000, 1);
        List<String> partitions =
                IntStream.range(0, 5000).mapToObj("p%05d"::formatted).toList();
        assertThat(Fixtures.numbers(table.query().mergePartitions(partitions))).isEqualTo(Fixtures.range(1, 5000));
        assertThat(server.requestCount()).isEqualTo(5000);
    }
}
