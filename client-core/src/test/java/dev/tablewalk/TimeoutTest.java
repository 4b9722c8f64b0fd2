package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableTimeoutException;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.testkit.Outage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(EmbeddedTableExtension.class)
class TimeoutTest {
    static final Duration TIMEOUT = Duration.ofSeconds(10);

    @AutoClose
    final SimulatedPlatform time = new SimulatedPlatform();

    EmbeddedTableService server;

    /** Each request takes three simulated seconds. */
    Table table;

    @BeforeEach
    void connect(EmbeddedTableService server) {
        this.server = server;
        PagingTest.seed(server, 100, 100);
        table = Fixtures.connect(server, time, Duration.ofSeconds(3))
                .build()
                .table("rows")
                .withTimeout(TIMEOUT);
    }

    @Test
    void aPageACountAndASplitAreEachOneCall() {
        server.faults(Faults.none().emptyPages(1));
        for (Runnable call : List.<Runnable>of(
                () -> table.query().page(25),
                table.query()::first,
                table.query()::count,
                () -> table.query().split(4))) {
            Duration start = time.elapsed();
            assertThat(catchThrowableOfType(TableTimeoutException.class, call::run)
                            .code())
                    .isEqualTo("TimedOut");
            // The simulated latency cannot be cut short, as a real one is.
            assertThat(time.elapsed().minus(start)).isBetween(TIMEOUT, TIMEOUT.plusSeconds(3));
        }
    }

    @Test
    void anUpdateThatRunsOutOfTimeBeforeItsWriteLeavesNoDoubt() {
        assertThatThrownBy(() -> table.update("p00000", "00001", row -> {
                    time.pause(TIMEOUT);
                    return row;
                }))
                .isInstanceOf(TableTimeoutException.class);
        assertThat(server.requestCount()).isEqualTo(1);
        assertThat(table.get("p00000", "00001")).isPresent();
    }

    @Test
    void anUpdateThatKeepsLosingItsRaceEndsInTime() {
        assertThatThrownBy(() -> table.update("p00000", "00001", row -> {
                    server.put("rows", "p00000", "00001", Map.of());
                    return row;
                }))
                .isInstanceOfAny(StaleEntityException.class, TableTimeoutException.class);
        assertThat(time.elapsed()).isLessThan(TIMEOUT.plusSeconds(3));
    }

    @Test
    void aLoopAndAScanRunAsLongAsTheyMakeProgress() {
        assertThat(table.query().pageSize(10)).hasSize(100);
        assertThat(table.query().pageSize(10).scan().parallelism(1).count()).isEqualTo(100);
        assertThat(time.elapsed()).isGreaterThan(TIMEOUT.multipliedBy(3));
    }

    @Test
    @Timeout(30)
    void aSilentServerIsCutOffAndAWriteToItIsInDoubt() {
        server.outage(Outage.SILENCE, Duration.ofMinutes(5));
        Table hurried = TableService.fromConnectionString(server.connectionString())
                .table("rows")
                .withTimeout(Duration.ofMillis(500));
        assertThatThrownBy(hurried::exists)
                .isInstanceOf(TableTimeoutException.class)
                .hasMessageContaining("500 ms");
        assertThatThrownBy(() -> hurried.insert(Fixtures.row("p", "r")))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasCauseInstanceOf(TableTimeoutException.class);
    }
}
