package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.InvalidCheckpointException;
import dev.tablewalk.model.UpdateResult;
import dev.tablewalk.spi.HeldCheckpoint;
import dev.tablewalk.support.Await;
import dev.tablewalk.support.Golden;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(EmbeddedTableExtension.class)
class TableCheckpointTest {
    static final Duration LEASE = Duration.ofSeconds(3);

    EmbeddedTableService server;
    Table rows;

    /** While it is set, this machine reaches no service. */
    final AtomicBoolean cutOff = new AtomicBoolean();

    @BeforeEach
    void seed(EmbeddedTableService server) {
        this.server = server;
        rows = TableService.fromConnectionString(server.connectionString()).table("rows");
        for (int i = 0; i < 1500; i++) server.put("rows", "p", "%04d".formatted(i), Map.of("N", 0));
    }

    Checkpoint checkpoint(TableService service) {
        return new TableCheckpoint(service.table("migrations"), "2024/add one", LEASE);
    }

    TableService machine() {
        return TableService.fromConnectionString(server.connectionString());
    }

    UpdateResult addOne(TableService service, Consumer<Entity> onRow) {
        Table table = service.table("rows");
        return table.updateAll(
                table.query().pageSize(100).scan().parallelism(1).checkpoint(checkpoint(service)), row -> {
                    onRow.accept(row);
                    return row.toBuilder().set("N", row.getInt("N") + 1).build();
                });
    }

    void assertEachOnce() {
        assertThat(rows.query().map(row -> row.getInt("N"))).hasSize(1500).containsOnly(1);
    }

    @Test
    void anotherMachineResumesAndAFinishedOneIsTheRecord() {
        server.faults(Faults.seeded(1).lostReplies(0.2));
        assertThatThrownBy(() -> addOne(machine(), row -> {
                    if (row.rowKey().equals("0700")) throw new IllegalStateException("stop");
                }))
                .hasMessage("stop");
        assertThat(addOne(machine(), row -> {}).runningSince()).isPresent();
        assertThatThrownBy(() -> addOne(machine(), row -> {}))
                .isInstanceOf(InvalidCheckpointException.class)
                .hasMessageContaining("complete");
        assertEachOnce();
    }

    @Test
    void aSecondRunIsRefusedWhileTheFirstLives() {
        // A lease that is long enough for the first run to be heard from on a busy machine.
        Supplier<Checkpoint> slow =
                () -> new TableCheckpoint(machine().table("migrations"), "job", Duration.ofSeconds(10));
        try (HeldCheckpoint first = slow.get().hold(rows.uri(), waiting -> {})) {
            assertThatThrownBy(() -> rows.deleteAll(rows.query().scan().checkpoint(slow.get())))
                    .hasMessageContaining("Another job is using the checkpoint \"job\" in table migrations");
            first.save("state");
        }
        assertThat(rows.query().count()).isEqualTo(1500);
    }

    @Test
    void aRunThatWasCutOffSendsNoMoreWritesOnceAnotherHasTakenOver() throws Exception {
        AtomicBoolean overtaken = new AtomicBoolean();
        AtomicInteger lateWrites = new AtomicInteger();
        AtomicInteger batches = new AtomicInteger();
        OkHttpClient network = new OkHttpClient.Builder()
                .addInterceptor(chain -> {
                    boolean writesRows = chain.request().url().encodedPath().endsWith("$batch");
                    boolean wasOvertaken = overtaken.get();
                    if (writesRows && batches.incrementAndGet() == 3) cutOff.set(true);
                    if (writesRows && wasOvertaken) lateWrites.incrementAndGet();
                    if (!cutOff.get()) return chain.proceed(chain.request());
                    return new Response.Builder()
                            .request(chain.request())
                            .protocol(okhttp3.Protocol.HTTP_1_1)
                            .code(503)
                            .message("")
                            .build();
                })
                .build();
        TableService first = TableService.builder()
                .connectionString(server.connectionString())
                .httpClient(network)
                .retryPolicy(RetryPolicy.defaults().withBackoff(Duration.ofMillis(10), Duration.ofMillis(20)))
                .build();
        CompletableFuture<UpdateResult> paused =
                CompletableFuture.supplyAsync(() -> addOne(first, row -> {}), task -> new Thread(task).start());
        Await.until(cutOff::get);
        addOne(machine(), row -> overtaken.set(true));
        cutOff.set(false);
        assertThatThrownBy(paused::join).hasStackTraceContaining("Another run has taken over");
        assertThat(lateWrites).hasValue(0);
        assertEachOnce();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 900_000, 900_001, 3_000_000})
    void aStateOfAnySizeComesBackAndLeavesNoRowsBehind(int length) {
        Checkpoint checkpoint = checkpoint(machine());
        assertThat(checkpoint.load()).isEmpty();
        String state = IntStream.range(0, length / 5 + 1)
                .mapToObj("%05d"::formatted)
                .collect(Collectors.joining())
                .substring(0, length);
        checkpoint.save(state);
        assertThat(checkpoint.load().orElseThrow().equals(state)).isTrue();
        checkpoint.save("short");
        assertThat(machine().table("migrations").query().count()).isOne();
    }

    @Test
    void damageAndTheJobsOwnTableAreRefused() {
        Checkpoint checkpoint = checkpoint(machine());
        checkpoint.save("state");
        Table table = machine().table("migrations");
        Entity head = table.query().first().orElseThrow();
        for (String name : List.of("State0", "Checksum", "Format")) {
            for (Object value : Arrays.asList(null, 2, "x", new byte[] {1})) {
                table.upsert(head.toBuilder().set(name, value).build());
                assertThatThrownBy(checkpoint::load).isInstanceOf(InvalidCheckpointException.class);
            }
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rows.deleteAll(rows.query().scan().checkpoint(Checkpoint.inTable(rows, "job"))))
                .withMessageContaining("another table");
    }

    @Test
    void theRowsOfAReleaseOpen() throws Exception {
        Table table = machine().table("migrations");
        table.create();
        for (Path golden : Golden.all("table-checkpoint.jsonl", path -> {
            checkpoint(machine()).save("tablewalk-checkpoint:state");
            Files.write(path, table.query().map(EntityJson::write));
        })) {
            Files.readAllLines(golden).forEach(line -> table.upsert(EntityJson.read(line)));
            assertThat(checkpoint(machine()).load()).contains("tablewalk-checkpoint:state");
        }
    }
}
