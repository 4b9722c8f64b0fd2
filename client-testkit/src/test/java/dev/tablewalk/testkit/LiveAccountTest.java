package dev.tablewalk.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.http.policy.FixedDelayOptions;
import com.azure.core.http.policy.RetryOptions;
import com.azure.data.tables.TableClient;
import com.azure.data.tables.TableClientBuilder;
import com.azure.data.tables.models.ListEntitiesOptions;
import com.azure.data.tables.models.TableEntity;
import com.azure.data.tables.models.TableTransactionAction;
import com.azure.data.tables.models.TableTransactionActionType;
import dev.tablewalk.support.Await;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Capacity, outages and dropped connections, as Microsoft's client meets them. */
@ExtendWith(EmbeddedTableExtension.class)
class LiveAccountTest {
    volatile Instant now = Instant.EPOCH;
    EmbeddedTableService server;
    TableClient table;

    @BeforeEach
    void connect(EmbeddedTableService server) {
        this.server = server;
        server.useClock(() -> now);
        for (int i = 0; i < 300; i++) server.put("rows", "p" + i / 100, "%03d".formatted(i), Map.of("N", i));
        table = new TableClientBuilder()
                .connectionString(server.connectionString())
                .tableName("rows")
                .retryOptions(new RetryOptions(new FixedDelayOptions(0, Duration.ZERO)))
                .buildClient();
    }

    long count(String filter) {
        return table.listEntities(new ListEntitiesOptions().setFilter(filter), null, null).stream()
                .count();
    }

    void assertBusy(Runnable request) {
        assertThatThrownBy(request::run).hasMessageContaining("503").hasMessageContaining("ServerBusy");
    }

    @Test
    void aPartitionPaysForRowsExaminedAndRecoversWithTime() {
        server.faults(Faults.none().capacity(1000, 50));
        assertThat(count("PartitionKey eq 'p0' and N eq 7")).isEqualTo(1);
        assertBusy(() -> table.getEntity("p0", "001"));
        table.getEntity("p1", "101");
        now = now.plusMillis(990);
        assertBusy(() -> table.getEntity("p0", "001"));
        now = now.plusMillis(20);
        table.getEntity("p0", "001");
        assertThat(server.throttledCount()).isEqualTo(2);
    }

    @Test
    void aWindowSavesNothingUpAndCountsWhatItRefuses() {
        server.faults(Faults.none().capacityInWindows(1000, 4));
        now = now.plusMillis(5000);
        for (int i = 0; i < 4; i++) table.getEntity("p0", "001");
        now = now.plusMillis(900);
        for (int i = 0; i < 5; i++) assertBusy(() -> table.getEntity("p0", "001"));
        table.getEntity("p1", "101");
        // The five refusals take half of the next window, and no more.
        now = now.plusMillis(100);
        for (int i = 0; i < 2; i++) table.getEntity("p0", "001");
        assertBusy(() -> table.getEntity("p0", "001"));
    }

    @Test
    void theAccountPaysForEachWriteOfABatchAndARefusedOneIsNotApplied() {
        server.faults(Faults.none().capacity(10, 1000));
        table.submitTransaction(IntStream.range(0, 10)
                .mapToObj(i ->
                        new TableTransactionAction(TableTransactionActionType.CREATE, new TableEntity("q", "" + i)))
                .toList());
        assertBusy(() -> table.createEntity(new TableEntity("r", "1")));
        server.faults(Faults.none());
        assertThat(count("PartitionKey ge 'q'")).isEqualTo(10);
    }

    @ParameterizedTest
    @EnumSource(names = {"DISCONNECT", "BUSY"})
    void anOutageAppliesNothingAndEnds(Outage kind) {
        server.outage(kind, Duration.ofMinutes(1));
        assertThatThrownBy(() -> table.createEntity(new TableEntity("q", "1")));
        now = now.plusSeconds(60);
        assertThat(count("PartitionKey eq 'q'")).isZero();
    }

    @Test
    void silenceHoldsARequestUntilTheOutageEnds() {
        server.outage(Outage.SILENCE, Duration.ofMinutes(1));
        CompletableFuture<?> request = CompletableFuture.runAsync(() -> table.createEntity(new TableEntity("q", "1")));
        Await.until(() -> server.requestCount() == 1);
        assertThat(request).isNotDone();
        now = now.plusSeconds(60);
        assertThatThrownBy(request::join);
        assertThat(count("PartitionKey eq 'q'")).isZero();
    }

    @Test
    void idleConnectionsAreClosed() {
        table.getEntity("p0", "001");
        assertThat(server.openConnections()).isEqualTo(1);
        server.closeIdleConnections();
        assertThat(server.openConnections()).isZero();
    }

    @Test
    void largeRowsComeInOneFullPage() {
        Map<String, Object> large =
                IntStream.range(0, 15).boxed().collect(Collectors.toMap(i -> "B" + i, i -> new byte[65_536]));
        for (int i = 0; i < 20; i++) server.put("rows", "large", "" + i, large);
        assertThat(count("PartitionKey eq 'large'")).isEqualTo(20);
        assertThat(server.requestCount()).isEqualTo(1);
    }
}
