package dev.tablewalk;

import static dev.tablewalk.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.model.Write;
import dev.tablewalk.model.WriteFailure;
import dev.tablewalk.support.Await;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(EmbeddedTableExtension.class)
class BulkWriterTest {
    @AutoClose
    final SimulatedPlatform time = new SimulatedPlatform();

    EmbeddedTableService server;
    Table table;

    @BeforeEach
    void connect(EmbeddedTableService server) {
        this.server = server;
        server.put("rows", "p", "50", Map.of());
        table = Fixtures.connect(server).build().table("rows");
    }

    BulkWriter.Builder simulatedBulk(Duration latency) {
        return Fixtures.connect(server, time, latency).build().table("rows").bulk();
    }

    static void insertHundred(BulkWriter out) {
        for (int i = 0; i < 100; i++) out.insert(row("p", "" + i));
    }

    @Test
    void shuffledRowsFillTheirBatches() {
        try (BulkWriter out = table.bulk().maxDelay(Duration.ofMinutes(1)).build()) {
            for (int i = 0; i < 2000; i++) out.upsert(row("p" + i % 10, "" + i));
        }
        assertThat(server.requestCount()).isEqualTo(20);
        assertThat(table.query().count()).isEqualTo(2001);
    }

    @Test
    void oneBadRowFailsAloneAndCannotPassUnnoticed() {
        BulkWriter out = table.bulk().build();
        insertHundred(out);
        assertThat(catchThrowableOfType(BulkWriteException.class, out::flush).failures())
                .singleElement()
                .satisfies(failure -> {
                    assertThat(failure.write().entity().rowKey()).isEqualTo("50");
                    assertThat(failure.cause()).isInstanceOf(EntityExistsException.class);
                });
        assertThat(server.requestCount()).isEqualTo(2);
        assertThatThrownBy(out::close).isInstanceOf(BulkWriteException.class).hasMessageContaining("(\"p\", \"50\")");
        assertThatThrownBy(() -> out.insert(row("p", "late"))).hasMessageContaining("closed");
        assertThat(out.written()).isEqualTo(99);
        assertThat(table.query().count()).isEqualTo(100);
    }

    @Test
    void aLostReplyIsNoConflictAndARepeatedDeleteIsDone() {
        List<WriteFailure> failures = new ArrayList<>();
        try (BulkWriter out = table.bulk().onFailure(failures::add).build()) {
            server.faults(Faults.none().lostReplies(1).atMost(1));
            for (int i = 0; i < 10; i++) out.insert(row("q", "" + i));
            out.upsert(row("q", "repeatable"));
            out.flush();
            server.faults(Faults.none().lostReplies(1).atMost(1));
            for (int i = 0; i < 10; i++) out.write(Write.deleteAnyVersion("q", "" + i));
        }
        assertThat(failures)
                .hasSize(10)
                .allMatch(failure -> failure.cause() instanceof OutcomeUnknownException
                        && failure.write().kind() == Write.Kind.INSERT);
        assertThat(table.query().partition("q").count()).isEqualTo(1);
    }

    @Test
    void aHandlerMayWriteAgainAndOneThatThrowsHidesNothing() {
        AtomicReference<BulkWriter> self = new AtomicReference<>();
        try (BulkWriter out = table.bulk()
                .maxBufferedBytes(1)
                .onFailure(failure -> self.get().upsert(row("p", "50", "Again", true)))
                .build()) {
            self.set(out);
            out.insert(row("p", "50"));
        }
        assertThat(table.get("p", "50").orElseThrow().has("Again")).isTrue();

        BulkWriter out = table.bulk()
                .onFailure(failure -> {
                    throw new IllegalStateException("handler");
                })
                .build();
        insertHundred(out);
        assertThatThrownBy(out::close)
                .isInstanceOf(BulkWriteException.class)
                .hasSuppressedException(new IllegalStateException("handler"));
    }

    @Test
    void aMissingTableStopsTheFeeding() {
        BulkWriter out = Fixtures.connect(server)
                .build()
                .table("missing")
                .bulk()
                .maxBufferedBytes(100_000)
                .build();
        assertThatThrownBy(() -> IntStream.range(0, 100_000).forEach(i -> out.insert(row("p", "" + i))))
                .hasCauseInstanceOf(TableNotFoundException.class);
        assertThat(catchThrowableOfType(BulkWriteException.class, out::close).failures())
                .hasSize((int) out.failed());
    }

    @Test
    @Timeout(30)
    void aFullBufferBlocksAndAnInterruptAccountsForEveryRow() {
        server.faults(Faults.none().latency(Duration.ofMinutes(5)));
        BulkWriter out = table.bulk().maxBufferedBytes(10_000).parallelism(2).build();
        AtomicInteger taken = new AtomicInteger();
        Thread feeder = Thread.currentThread();
        CompletableFuture.runAsync(() -> {
            Await.until(() -> server.requestCount() == 2 && feeder.getState() == Thread.State.WAITING);
            feeder.interrupt();
        });
        assertThatThrownBy(() -> {
                    while (taken.get() < 1000) {
                        out.insert(row("p" + taken, ""));
                        taken.incrementAndGet();
                    }
                })
                .hasMessageContaining("Interrupted");
        assertThat(taken.get()).isBetween(10, 40);
        List<WriteFailure> failures =
                catchThrowableOfType(BulkWriteException.class, out::close).failures();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(failures)
                .hasSize(taken.get())
                .filteredOn(failure -> failure.cause() instanceof OutcomeUnknownException)
                .hasSize(2);
    }

    @Test
    @Timeout(30)
    void aLoneRowLeavesAfterTheDelayWithoutAFlush() {
        try (BulkWriter out = simulatedBulk(Duration.ZERO).build()) {
            out.insert(row("p", "lone"));
            time.pause(Duration.ofSeconds(4));
            assertThat(out.written()).isZero();
            time.pause(Duration.ofSeconds(3));
            assertThat(table.get("p", "lone")).isPresent();
        }
    }

    @Test
    void theRateIsCapped() {
        try (BulkWriter out = simulatedBulk(Duration.ZERO).maxRowsPerSecond(100).build()) {
            for (int i = 0; i < 1000; i++) out.upsert(row("q", "" + i));
        }
        assertThat(time.elapsed()).isBetween(Duration.ofSeconds(9), Duration.ofSeconds(12));
    }

    @Test
    @Timeout(30)
    void aBusyPartitionDoesNotStarveAFlush() {
        AtomicBoolean feeding = new AtomicBoolean(true);
        try (BulkWriter out = simulatedBulk(Duration.ofSeconds(1))
                .parallelism(1)
                .maxBufferedBytes(200_000)
                .maxDelay(Duration.ofHours(1))
                .build()) {
            CompletableFuture<Void> hot = CompletableFuture.runAsync(
                    () -> IntStream.range(0, 200_000)
                            .takeWhile(i -> feeding.get())
                            .forEach(i -> out.upsert(row("hot", "" + i))),
                    time.shared());
            time.pause(Duration.ofSeconds(3));
            assertThat(out.written()).isPositive();
            out.upsert(row("cold", ""));
            out.flush();
            assertThat(hot).isNotDone();
            feeding.set(false);
            hot.join();
        }
    }

    @Test
    void deleteAllSparesARowThatNoLongerMatches() {
        for (int i = 0; i < 10; i++) server.put("rows", "q", "" + i, Map.of("Old", true));
        Scan<Entity> old = table.query().where(Filter.eq("Old", true)).scan().onProgress(read -> {
            server.put("rows", "q", "1", Map.of("Old", false));
            server.put("rows", "q", "2", Map.of("Old", true, "Touched", true));
            table.deleteIfExists("q", "3");
        });
        assertThat(table.deleteAll(old)).isEqualTo(8);
        assertThat(table.query().map(Entity::rowKey)).containsExactly("50", "1");
        assertThatThrownBy(() -> Fixtures.connect(server).build().table("other").deleteAll(old))
                .hasMessageContaining("another table");
        assertThatThrownBy(() ->
                        table.deleteAll(table.query().<Entity>as(row -> null).scan()))
                .hasMessageContaining("mapped");
    }
}
