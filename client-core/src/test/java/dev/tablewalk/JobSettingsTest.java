package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Pace;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.testkit.Outage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same settings mean the same on every job, however they were given. */
@ExtendWith(EmbeddedTableExtension.class)
class JobSettingsTest {
    final SimulatedPlatform time = new SimulatedPlatform();
    EmbeddedTableService server;
    Table table;

    @BeforeEach
    void connect(EmbeddedTableService server) {
        this.server = server;
        server.useClock(time.clock());
        for (int i = 0; i < 1000; i++) server.put("rows", "p" + i % 10, "r" + i, Map.of());
        table = Fixtures.connect(server, time, Duration.ofMillis(10)).build().table("rows");
    }

    @AfterEach
    void close() {
        time.close();
    }

    @ParameterizedTest
    @CsvSource({"true,outage", "false,outage", "true,capacity", "false,capacity"})
    void aTimeoutBoundsEachCallOfAJobInEitherOrder(boolean jobFirst, String trouble) {
        Duration limit = Duration.ofMillis(500);
        Table job = jobFirst
                ? table.asJob().withTimeout(limit)
                : table.withTimeout(limit).asJob();
        if (trouble.equals("outage")) server.outage(Outage.BUSY, Duration.ofSeconds(4));
        if (trouble.equals("capacity")) server.faults(Faults.none().capacity(20_000, 20));
        List<Write> batch = IntStream.range(0, 100)
                .mapToObj(i -> Write.upsert(Fixtures.row("p0", "new" + i)))
                .toList();
        int failures = 0;
        for (int call = 0; call < 4; call++) {
            Duration before = time.elapsed();
            if (catchThrowableOfType(TableException.class, () -> job.transact(batch)) != null) failures++;
            assertThat(time.elapsed().minus(before)).isLessThanOrEqualTo(limit.plusMillis(10));
        }
        assertThat(failures).isPositive();
    }

    @Test
    void aScanTakesItsQuerysParallelismEvenIfThatIsOne() {
        assertThat(table.query().pageSize(20).parallelism(1).scan().count()).isEqualTo(1000);
        assertThat(time.elapsed()).isGreaterThanOrEqualTo(Duration.ofMillis(500));
    }

    @ParameterizedTest
    @ValueSource(strings = {"loop", "parallel", "scan"})
    void aQueryKeepsToItsRateAndTellsOfItsProgress(String how) {
        List<Long> told = new CopyOnWriteArrayList<>();
        Query<Entity> query = table.query()
                .maxRowsPerSecond(100)
                .onProgress(progress -> told.add(progress.rows()))
                .parallelism(how.equals("loop") ? 1 : 4);
        assertThat(how.equals("scan") ? query.scan().count() : query.stream().count())
                .isEqualTo(1000);
        assertThat(time.elapsed()).isBetween(Duration.ofSeconds(9), Duration.ofSeconds(25));
        assertThat(told).isSorted().endsWith(1000L).hasSizeGreaterThanOrEqualTo(10);
    }

    @Test
    void aLoopIsCancelledBetweenRows() {
        List<Entity> seen = new ArrayList<>();
        assertThatThrownBy(
                        () -> table.query().cancelWhen(() -> seen.size() == 3).forEach(seen::add))
                .isInstanceOf(CancellationException.class);
        assertThat(seen).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aLoopIsCancelledWhileItWaitsOutAnOutage(int parallelism) {
        Query<Entity> query = table.query()
                .pageSize(10)
                .parallelism(parallelism)
                .cancelWhen(() -> time.elapsed().toSeconds() >= 5);
        assertThatThrownBy(() -> query.forEach(row -> server.outage(Outage.BUSY, Duration.ofMinutes(2))))
                .isInstanceOf(CancellationException.class);
        assertThat(time.elapsed()).isLessThan(Duration.ofSeconds(6));
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void progressSaysWhenTheCapHoldsAJob() {
        List<Pace> told = new CopyOnWriteArrayList<>();
        table.query()
                .maxRowsPerSecond(100)
                .onProgress(progress -> told.add(progress.pace()))
                .count();
        assertThat(told.get(8).heldBy()).isEqualTo(Pace.Limit.CAP);
        assertThat(told.get(8).rowsPerSecond()).isBetween(50L, 200L);

        time.pause(Duration.ofSeconds(10));
        told.clear();
        try (BulkWriter out = table.bulk()
                .maxRowsPerSecond(100)
                .onProgress(progress -> told.add(progress.pace()))
                .build()) {
            for (int i = 0; i < 300; i++) out.upsert(Fixtures.row("p", "new" + i));
        }
        assertThat(told).last().extracting(Pace::heldBy).isEqualTo(Pace.Limit.CAP);
    }
}
