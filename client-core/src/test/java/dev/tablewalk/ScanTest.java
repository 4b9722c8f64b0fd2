package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tablewalk.internal.scan.SavedScan;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.InvalidCheckpointException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.support.KeyShape;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(EmbeddedTableExtension.class)
class ScanTest {
    static final class Memory implements Checkpoint {
        volatile String state;

        public Optional<String> load() {
            return Optional.ofNullable(state);
        }

        public void save(String state) {
            this.state = state;
        }
    }

    @AutoClose
    final SimulatedPlatform time = new SimulatedPlatform();

    EmbeddedTableService server;
    Table table;
    Scan<Entity> scan;

    @BeforeEach
    void seed(EmbeddedTableService server) {
        this.server = server;
        table = PagingTest.seed(server, 1000, 1000);
        scan = table.query().pageSize(10).scan();
    }

    Scan<Entity> simulatedScan(Duration latency) {
        return Fixtures.connect(server, time, latency)
                .build()
                .table("rows")
                .query()
                .pageSize(10)
                .scan();
    }

    @Test
    void aTableOfOnePageCostsOneRequest() {
        assertThat(table.query().scan().parallelism(32).count()).isEqualTo(1000);
        assertThat(server.requestCount()).isEqualTo(1);
    }

    @Test
    void onePartitionIsSplitAndEveryPageIsReported() {
        List<Scan.Progress> progress = new ArrayList<>();
        scan.onProgress(progress::add).count();
        assertThat(progress)
                .hasSize((int) server.requestCount())
                .anyMatch(step -> step.ranges() > 4)
                .last()
                .extracting(Scan.Progress::rows, Scan.Progress::ranges)
                .containsExactly(1000L, 0);
    }

    @Test
    void boundsAndAFilterThatLeavesNoRoomAreHonoured() {
        assertThat(table.query()
                        .pageSize(10)
                        .rowKeys(KeyRange.between("00100", "00399"))
                        .scan()
                        .count())
                .isEqualTo(300);
        assertThat(table.query()
                        .pageSize(2)
                        .where(Filter.in("N", Fixtures.range(1, 15)))
                        .scan()
                        .count())
                .isEqualTo(15);
        assertThat(table.query()
                        .mergePartitions(List.of("p00000", "none"))
                        .scan()
                        .count())
                .isEqualTo(1000);
        assertThatThrownBy(() -> table.query().limit(5).scan()).hasMessageContaining("no limit");
    }

    @Test
    void consumersTakeTurnsUnlessConcurrent() {
        assertThat(mostAtOnce(simulatedScan(Duration.ZERO))).isEqualTo(1);
        assertThat(mostAtOnce(simulatedScan(Duration.ZERO).concurrent())).isGreaterThan(1);
    }

    int mostAtOnce(Scan<Entity> scan) {
        AtomicInteger inside = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        scan.forEachPage(page -> {
            most.accumulateAndGet(inside.incrementAndGet(), Math::max);
            time.pause(Duration.ofSeconds(1));
            inside.decrementAndGet();
        });
        return most.get();
    }

    @Test
    void aSlowConsumerHoldsBackTheReadingAndItsExceptionIsRethrown() {
        AtomicInteger pages = new AtomicInteger();
        RuntimeException mine = new IllegalStateException("mine");
        assertThatThrownBy(() -> simulatedScan(Duration.ZERO).parallelism(4).forEachPage(page -> {
                    if (pages.incrementAndGet() < 20) return;
                    time.pause(Duration.ofMinutes(1));
                    throw mine;
                }))
                .isSameAs(mine);
        assertThat(pages).hasValue(20);
        assertThat(server.requestCount()).isLessThan(30);
    }

    @Test
    void aCancelledScanResumesWithoutARepeat() {
        server.faults(Faults.none().latency(Duration.ofMillis(20)));
        List<Integer> seen = new CopyOnWriteArrayList<>();
        Scan<Entity> resumable = scan.parallelism(4).checkpoint(new Memory());
        assertThatThrownBy(
                        () -> resumable.cancelWhen(() -> seen.size() > 200).forEach(row -> seen.add(row.getInt("N"))))
                .isInstanceOf(CancellationException.class);
        assertThat(seen.size()).isLessThan(1000);
        assertThat(resumable.forEach(row -> seen.add(row.getInt("N")))).isEqualTo(1000);
        long requests = server.requestCount();
        assertThat(resumable.skipIfComplete().forEach(row -> seen.add(0))).isZero();
        assertThat(server.requestCount()).isEqualTo(requests);
        assertThat(seen.stream().sorted()).isEqualTo(Fixtures.range(1, 1000));
    }

    @Test
    @Timeout(30)
    void anInterruptStopsItAndKeepsTheFlag() {
        Thread caller = Thread.currentThread();
        time.schedule(TimeUnit.MINUTES.toNanos(1), caller::interrupt);
        assertThat(catchThrowableOfType(TableException.class, simulatedScan(Duration.ofSeconds(50))::count)
                        .code())
                .isEqualTo("Interrupted");
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void ifTheFlushFailsNothingIsSaved() {
        Memory store = new Memory();
        AtomicInteger seen = new AtomicInteger();
        Scan<Entity> resumable = scan.checkpoint(store);
        assertThatThrownBy(() -> resumable
                        .beforeCheckpoint(() -> assertThat(seen).hasValue(0))
                        .forEach(row -> seen.incrementAndGet()))
                .isInstanceOf(AssertionError.class);
        assertThat(SavedScan.decode(store.state).position().rows()).isZero();
    }

    @Test
    void aDamagedOrForeignCheckpointIsRefusedAndLeftAlone(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("scan.checkpoint");
        scan.checkpoint(Checkpoint.file(file)).forEach(row -> {});
        String good = Files.readString(file);
        assertThatThrownBy(() -> table.query()
                        .partition("x")
                        .scan()
                        .checkpoint(Checkpoint.file(file))
                        .forEach(row -> {}))
                .isInstanceOf(InvalidCheckpointException.class)
                .hasMessageContaining("another scan")
                .hasMessageContaining("scan.checkpoint");
        assertThat(file).hasContent(good);
        for (String bad : List.of("", "my notes", good.substring(0, 40), good.replace(":A", ":B"))) {
            Files.writeString(file, bad);
            assertThatThrownBy(() -> scan.checkpoint(Checkpoint.file(file)).forEach(row -> {}))
                    .hasMessageContaining("damaged");
            assertThat(file).hasContent(bad);
        }
        long requests = server.requestCount();
        assertThatThrownBy(() -> scan.checkpoint(Checkpoint.file(folder.resolve("no/such")))
                        .count())
                .hasMessageContaining("Cannot save");
        assertThat(server.requestCount()).isEqualTo(requests);
    }

    @Test
    void aFinishedCopyDoesNotPassForAnotherJob(@TempDir Path folder) {
        TableService service = Fixtures.connect(server).build();
        server.put("few", "p", "r", Map.of());
        Table few = service.table("few");
        Scan<Entity> saved = few.query().select().scan().checkpoint(Checkpoint.file(folder.resolve("copy")));
        service.table("one").create();
        try (BulkWriter one = service.table("one").bulk().build();
                BulkWriter two = service.table("two").bulk().build()) {
            assertThat(saved.copyTo(one, row -> null)).isOne();
            assertThatThrownBy(() -> saved.copyTo(two, row -> null)).hasMessageContaining("target differs");
            assertThatThrownBy(() -> few.deleteAll(saved)).isInstanceOf(InvalidCheckpointException.class);
        }
    }

    @Test
    void unsortedRowsStopItUnlessDeclared() {
        server.faults(Faults.seeded(1).unsorted());
        assertThatThrownBy(scan::count).hasMessageContaining("unsortedResults()");
        Scan<Entity> declared = Fixtures.connect(server)
                .unsortedResults()
                .build()
                .table("rows")
                .query()
                .pageSize(10)
                .scan()
                .checkpoint(new Memory());
        List<Integer> seen = new CopyOnWriteArrayList<>();
        server.faults(Faults.seeded(1).unsorted().latency(Duration.ofMillis(5)));
        assertThatThrownBy(() -> declared.cancelWhen(() -> seen.size() > 50).forEach(row -> seen.add(row.getInt("N"))))
                .isInstanceOf(CancellationException.class);
        declared.forEach(row -> seen.add(row.getInt("N")));
        assertThat(seen.stream().sorted()).isEqualTo(Fixtures.range(1, 1000));
    }

    @Test
    void piecesTileTheQueryAndTravelAsText() {
        KeyShape.SKEWED_TENANTS.generate(
                20_000,
                1,
                (partition, row) -> server.put("many", partition, row, Map.of("Odd", row.hashCode() % 2 != 0)));
        Query<Entity> query = Fixtures.connect(server)
                .build()
                .table("many")
                .query()
                .where(Filter.eq("Odd", true))
                .rowKeys(KeyRange.from("order-0000001"));
        List<Piece> pieces = query.split(6);
        assertThat(server.requestCount()).isLessThanOrEqualTo(256 + 16 * 6);
        assertThat(pieces).hasSize(6);
        assertThat(pieces.stream()
                        .flatMap(piece -> query.within(Piece.parse(piece.encode())).stream())
                        .flatMap(Query::stream)
                        .toList())
                .isEqualTo(query.stream().toList());
        assertThatThrownBy(() -> query.limit(10).within(pieces.get(0))).hasMessageContaining("no limit");
        assertThatThrownBy(() -> table.query().within(pieces.get(0))).hasMessageContaining("another query");
        assertThatThrownBy(() -> Piece.parse(pieces.get(0).encode() + "AA")).hasMessageContaining("damaged");
        assertThat(Fixtures.connect(server)
                        .unsortedResults()
                        .build()
                        .table("many")
                        .query()
                        .split(6))
                .hasSize(1);
        assertThat(table.query().partition("none").split(6)).hasSize(1);
    }

    @Test
    void theRateIsCapped() {
        assertThat(simulatedScan(Duration.ZERO).maxRowsPerSecond(20).count()).isEqualTo(1000);
        // Each request counts as a full page of 10, and the first does not wait.
        assertThat(time.elapsed()).isEqualTo(Duration.ofMillis(500 * (server.requestCount() - 1)));
    }
}
