package dev.tablewalk;

import static dev.tablewalk.Fixtures.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.model.AuthenticationException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableBeingDeletedException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.ThrottledException;
import dev.tablewalk.model.Write;
import dev.tablewalk.support.Await;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(EmbeddedTableExtension.class)
class HonestErrorsTest {
    EmbeddedTableService server;
    Table table;

    @BeforeEach
    void connect(EmbeddedTableService server) {
        this.server = server;
        server.put("rows", "p", "counter", Map.of("N", 5));
        table = Fixtures.connect(server).build().table("rows");
    }

    void loseOneReply() {
        server.faults(Faults.none().lostReplies(1).atMost(1));
    }

    @Test
    void anInsertWhoseReplyWasLostIsNoConflict() {
        loseOneReply();
        OutcomeUnknownException failure =
                catchThrowableOfType(OutcomeUnknownException.class, () -> table.insert(row("p", "r")));
        assertThat(failure.attempts()).isEqualTo(2);
        assertThat(failure.status()).isEqualTo(409);
        assertThat(failure.requestId()).isPresent();
        assertThat(table.get("p", "r")).isPresent();
    }

    @Test
    void aCounterIsNeverRaisedTwice() {
        loseOneReply();
        assertThatThrownBy(() -> table.update(
                        "p",
                        "counter",
                        row -> row.toBuilder().set("N", row.getInt("N") + 1).build()))
                .isInstanceOf(OutcomeUnknownException.class);
        assertThat(table.get("p", "counter").orElseThrow().getInt("N")).isEqualTo(6);
    }

    @Test
    void aBatchWhoseReplyWasLostOrCutIsNoRollback() {
        loseOneReply();
        assertThatThrownBy(() -> table.transact(List.of(Write.insert(row("p", "1")), Write.insert(row("p", "2")))))
                .isInstanceOf(OutcomeUnknownException.class);
        server.faults(Faults.none().cutBodies(1).atMost(1));
        assertThatThrownBy(() -> table.transact(List.of(Write.insert(row("p", "3")))))
                .isInstanceOf(OutcomeUnknownException.class);
        assertThat(table.query().count()).isEqualTo(4);
    }

    @Test
    void writesThatCanBeRepeatedSucceed() {
        loseOneReply();
        table.upsert(row("p", "r"));
        Entity stored = table.get("p", "r").orElseThrow();
        loseOneReply();
        table.delete(stored);
        assertThat(table.get("p", "r")).isEmpty();
        loseOneReply();
        table.delete();
        assertThat(table.exists()).isFalse();
        loseOneReply();
        table.createIfMissing();
        assertThat(table.exists()).isTrue();
    }

    @Test
    void okHttpResendsNothingByItself() {
        Table once = Fixtures.connect(server)
                .httpClient(new OkHttpClient())
                .retryPolicy(RetryPolicy.none())
                .build()
                .table("rows");
        // The read leaves a pooled connection, on which OkHttp would retry.
        Entity stored = once.get("p", "counter").orElseThrow();
        loseOneReply();
        assertThatThrownBy(() -> once.delete(stored)).isInstanceOf(OutcomeUnknownException.class);
        assertThat(server.requestCount()).isEqualTo(2);
    }

    @Test
    void aCallersOwnResendCannotTurnIntoAConflict() {
        OkHttpClient resending = new OkHttpClient.Builder()
                .addInterceptor(chain -> {
                    chain.proceed(chain.request()).close();
                    return chain.proceed(chain.request());
                })
                .build();
        assertThatThrownBy(() -> Fixtures.connect(server)
                        .httpClient(resending)
                        .build()
                        .table("rows")
                        .insert(row("p", "r")))
                .isInstanceOf(OutcomeUnknownException.class);
    }

    @Test
    void aRefusalLeavesNoDoubt() {
        server.faults(Faults.none().throttling(1).atMost(2));
        assertThat(catchThrowableOfType(EntityExistsException.class, () -> table.insert(row("p", "counter")))
                        .attempts())
                .isEqualTo(3);
        server.faults(Faults.none().cutBodies(1).atMost(1));
        assertThatThrownBy(() -> table.insert(row("p", "counter"))).isInstanceOf(EntityExistsException.class);
        server.faults(Faults.none().throttling(1));
        assertThatThrownBy(() -> table.insert(row("p", "r"))).isInstanceOf(ThrottledException.class);
    }

    @Test
    void aWriteThatNeverLeftLeavesNoDoubt() {
        server.close();
        TableException failure = catchThrowableOfType(TableException.class, () -> table.insert(row("p", "r")));
        assertThat(failure).isExactlyInstanceOf(TableException.class).hasMessageContaining("could not be made");
        assertThat(failure.code()).isEqualTo("ConnectionFailed");
    }

    @Test
    void theDeadlineCutsOffAStalledServer() {
        server.faults(Faults.none().latency(Duration.ofMinutes(10)));
        Table hurried = Fixtures.connect(server)
                .retryPolicy(RetryPolicy.defaults().withDeadline(Duration.ofSeconds(1)))
                .build()
                .table("rows");
        assertThatThrownBy(() -> hurried.query().first())
                .hasMessageContaining("deadline of 1000 ms")
                .hasMessageFindingMatch("within \\d{3,4} ms");
        assertThatThrownBy(() -> hurried.upsert(row("p", "r"))).isInstanceOf(OutcomeUnknownException.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @Timeout(30)
    void anInterruptStopsABackOffOrARead(boolean backingOff) throws Exception {
        Duration forever = Duration.ofMinutes(10);
        server.faults(backingOff ? Faults.none().throttling(1) : Faults.none().latency(forever));
        Table patient = Fixtures.connect(server)
                .retryPolicy(
                        RetryPolicy.defaults().withBackoff(forever, forever).withDeadline(Duration.ofHours(1)))
                .build()
                .table("rows");
        FutureTask<String> task =
                new FutureTask<>(() -> catchThrowableOfType(TableException.class, () -> patient.get("p", "r"))
                                .code() + " " + Thread.currentThread().isInterrupted());
        Thread thread = new Thread(task);
        thread.start();
        Await.until(
                () -> server.requestCount() > 0 && (!backingOff || thread.getState() == Thread.State.TIMED_WAITING));
        thread.interrupt();
        assertThat(task.get()).isEqualTo("Interrupted true");
    }

    @Test
    void aWrongClockIsNamedAsTheCause() {
        server.faults(Faults.none().clockOffset(Duration.ofMinutes(20)));
        assertThatThrownBy(table::exists)
                .isInstanceOf(AuthenticationException.class)
                .hasMessageContaining("clock is 20 minutes behind")
                .hasMessageNotContaining("account key");
    }

    @Test
    void aTableBeingDeletedDoesNotExistAndCanBeWaitedFor() {
        server.faults(Faults.none().deletionTime(Duration.ofDays(1)));
        table.delete();
        assertThatThrownBy(table::createIfMissing).isInstanceOf(TableBeingDeletedException.class);
        try (SimulatedPlatform time = new SimulatedPlatform()) {
            Table patient =
                    Fixtures.connect(server, time, Duration.ZERO).build().table("rows");
            time.schedule(TimeUnit.SECONDS.toNanos(40), server::reset);
            assertThatThrownBy(() -> patient.createIfMissing(Duration.ofSeconds(20)))
                    .isInstanceOf(TableBeingDeletedException.class);
            assertThat(patient.createIfMissing(Duration.ofMinutes(1))).isTrue();
            assertThat(time.elapsed()).isBetween(Duration.ofSeconds(40), Duration.ofSeconds(50));
        }
    }

    @Test
    void whatTheServiceWouldRefuseIsNotSent() {
        Entity.Builder big = Entity.builder("p", "r");
        for (int i = 0; i < 15; i++) big.set("S" + i, "あ".repeat(32_000));
        List<Write> many = IntStream.range(0, 101)
                .mapToObj(i -> Write.insert(row("p", "r" + i)))
                .toList();
        Map<String, Runnable> calls = Map.of(
                "holds \"/\", which keys forbid; Keys.text() escapes it", () -> table.get("p", "a/b"),
                "at most 100 writes, not 101", () -> table.transact(many),
                "Write 1 of the transaction, insert (\"q\", \"r\"), is outside",
                        () -> table.transact(List.of(many.get(0), Write.insert(row("q", "r")))),
                "same row as write 0", () -> table.transact(List.of(many.get(0), many.get(0))),
                "encoded bytes",
                        () -> table.transact(Stream.of("1", "2", "3")
                                .map(key -> Write.insert(big.key("p", key).build()))
                                .toList()),
                "has no ETag", () -> table.replace(row("p", "r")),
                "is not an ETag", () -> table.delete(row("p", "r").withEtag("x\r\nEvil: 1")),
                "Cannot select \"a,b\"", () -> table.query().select("a,b"),
                "not a legal table name", () -> Fixtures.connect(server).build().table("a/../b"));
        calls.forEach((message, call) ->
                assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message));
        assertThat(server.requestCount()).isZero();
    }

    @Test
    @Timeout(20)
    void aConflictInsideAnUpdatesFunctionIsNotItsOwn() {
        Entity stale = table.get("p", "counter").orElseThrow();
        table.upsert(stale);
        assertThatThrownBy(() -> table.update("p", "counter", row -> row.withEtag(table.replace(stale))))
                .isInstanceOf(StaleEntityException.class);
    }

    @Test
    void aClosedServiceSaysSo() {
        TableService service = Fixtures.connect(server).build();
        service.close();
        assertThatThrownBy(() -> service.table("rows").exists())
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("closed");
    }

    @Test
    void aLibraryThatIsTooOldIsNamed() {
        OkHttpClient old = new OkHttpClient.Builder()
                .addInterceptor(chain -> {
                    throw new NoSuchMethodError("okio.Okio.socket");
                })
                .build();
        assertThatThrownBy(Fixtures.connect(server).httpClient(old).build().table("rows")::exists)
                .hasMessageContaining("too old")
                .hasMessageContaining("OkHttp 4");
    }
}
