package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tablewalk.http.Credential;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Page;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.ThrottledException;
import dev.tablewalk.model.Waiting;
import dev.tablewalk.model.WriteFailure;
import dev.tablewalk.support.Await;
import dev.tablewalk.support.Azurite;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Outage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs with default settings, while the service has a bad few minutes. Time is simulated. */
@ExtendWith(EmbeddedTableExtension.class)
@Timeout(60)
class OutageTest {
    static final Duration DEADLINE = Duration.ofMinutes(3);
    static final Duration NEARLY_TOO_LONG = Duration.ofSeconds(170);
    static final Duration FOR_EVER = Duration.ofDays(1);

    @AutoClose
    final SimulatedPlatform time = new SimulatedPlatform();

    EmbeddedTableService server;
    Table table;

    @BeforeEach
    void seed(EmbeddedTableService server) {
        this.server = server;
        PagingTest.seed(server, 1000, 100);
        server.useClock(time.clock());
        table = client().build().table("rows");
    }

    TableService.Builder client() {
        return Fixtures.connect(server, time, Duration.ZERO);
    }

    void assertGaveUpAfterOneDeadline() {
        assertThat(time.elapsed()).isBetween(DEADLINE.minusSeconds(3), DEADLINE.plusSeconds(15));
    }

    @ParameterizedTest
    @EnumSource(names = {"DISCONNECT", "BUSY"})
    void aScanWaitsSaysWhyAndFinishes(Outage kind) {
        List<Integer> seen = new ArrayList<>();
        List<Waiting> waits = new ArrayList<>();
        table.query()
                .pageSize(10)
                .scan()
                .onProgress(progress -> progress.waiting().ifPresent(waits::add))
                .forEach(row -> {
                    seen.add(row.getInt("N"));
                    // Two outages add up to more than the deadline, which starts anew with each success.
                    if (seen.size() == 100 || seen.size() == 700) server.outage(kind, NEARLY_TOO_LONG);
                });
        assertThat(seen.stream().sorted()).isEqualTo(Fixtures.range(1, 1000));
        assertThat(time.elapsed()).isGreaterThan(NEARLY_TOO_LONG.multipliedBy(2));
        assertThat(waits).hasSizeGreaterThan(20).allSatisfy(waiting -> {
            assertThat(waiting.cause().code()).isEqualTo(kind == Outage.BUSY ? "ServerBusy" : "ConnectionFailed");
            assertThat(waiting.waited().plus(waiting.remaining())).isEqualTo(DEADLINE);
        });
    }

    @Test
    void aScanThatGivesUpResumesFromItsCheckpoint() {
        List<Integer> seen = new ArrayList<>();
        Scan<Entity> scan = table.query().pageSize(10).scan().checkpoint(new ScanTest.Memory());
        assertThatThrownBy(() -> scan.forEach(row -> {
                    seen.add(row.getInt("N"));
                    if (seen.size() == 300) server.outage(Outage.BUSY, FOR_EVER);
                }))
                .isInstanceOf(ThrottledException.class)
                .hasMessageContaining("deadline of 180000 ms");
        assertGaveUpAfterOneDeadline();
        server.outage(Outage.BUSY, Duration.ZERO);
        scan.forEach(row -> seen.add(row.getInt("N")));
        assertThat(seen.stream().sorted()).isEqualTo(Fixtures.range(1, 1000));
    }

    @Test
    void everyKindOfLoopWaitsOncePastItsFirstPage() {
        for (int i = 0; i < 1100; i++) server.put("table" + i, "p", "r", Map.of());
        for (int i = 0; i < 1100; i++) server.put("many", "p" + i, "r", Map.of());
        TableService service = client().build();
        Query<Entity> small = table.query().pageSize(100);
        Map<Iterable<?>, Integer> loops = Map.of(
                small,
                1000,
                small.readAhead(false),
                1000,
                small.pageSize(16).mergePartitions(List.of("p00000", "p00001")),
                200,
                service.table("many").partitionKeys(),
                1100,
                service.tables(),
                1102);
        loops.forEach((loop, size) -> {
            Iterator<?> items = loop.iterator();
            items.next();
            server.outage(Outage.DISCONNECT, NEARLY_TOO_LONG);
            AtomicInteger count = new AtomicInteger(1);
            items.forEachRemaining(item -> count.incrementAndGet());
            assertThat(count).hasValue(size);
        });
    }

    @Test
    void aMergeWaitsOnceAnyPartitionHasAnswered() {
        AtomicInteger answers = new AtomicInteger();
        Table watched = client().listener(attempt -> {
                    if (answers.incrementAndGet() == 1) server.outage(Outage.DISCONNECT, NEARLY_TOO_LONG);
                })
                .build()
                .table("rows");
        List<String> partitions =
                IntStream.range(0, 10).mapToObj(i -> "p0000" + i).toList();

        assertThat(watched.query().mergePartitions(partitions, 2).stream().count())
                .isEqualTo(1000);
    }

    @Test
    void aLoopThatGaveUpHasAWholeDeadlineAgain() {
        Iterator<Page<Entity>> pages = table.query().pageSize(500).pages().iterator();
        pages.next();
        server.outage(Outage.BUSY, Duration.ofMinutes(5));
        assertThatThrownBy(pages::next).isInstanceOf(ThrottledException.class);
        assertThat(pages.next().rows()).hasSize(500);
    }

    @Test
    void aLoopsDeadlineRunsOnlyWhileItsReaderWaits() {
        // The third page is read ahead, and fails for longer than the deadline while the reader is busy with the
        // second.
        AtomicInteger sent = new AtomicInteger();
        Table failing = client().credential(() -> {
                    if (sent.incrementAndGet() == 3) server.outage(Outage.BUSY, Duration.ofMinutes(5));
                    return Credential.sharedKey("devstoreaccount1", Azurite.KEY);
                })
                .build()
                .table("rows");
        int rows = 0;
        for (Page<Entity> page :
                failing.query().partition("p00000").pageSize(10).pages()) {
            rows += page.rows().size();
            time.pause(Duration.ofMinutes(10));
        }
        assertThat(rows).isEqualTo(100);
    }

    @Test
    void aSingleCallGivesUpAfterItsAttempts() {
        server.outage(Outage.BUSY, FOR_EVER);
        for (ThrowableAssert.ThrowingCallable call : List.<ThrowableAssert.ThrowingCallable>of(
                () -> table.get("p", "r"),
                () -> table.query().page(5),
                table.query().iterator()::next)) {
            assertThat(catchThrowableOfType(ThrottledException.class, call).attempts())
                    .isEqualTo(8);
        }
    }

    @Test
    void aCallersOwnLimitOnAttemptsHoldsForAJob() {
        server.outage(Outage.BUSY, FOR_EVER);
        Table limited = client().retryPolicy(RetryPolicy.defaults().withMaxAttempts(8))
                .build()
                .table("rows");
        assertThat(catchThrowableOfType(
                                ThrottledException.class, limited.query().scan()::count)
                        .attempts())
                .isEqualTo(8);
    }

    @ParameterizedTest
    @EnumSource(names = {"DISCONNECT", "BUSY"})
    void aBulkLoadWaitsSaysWhyAndFinishes(Outage kind) {
        List<BulkWriter.Progress> progress = new ArrayList<>();
        try (BulkWriter out = table.bulk().onProgress(progress::add).build()) {
            for (int i = 0; i < 5000; i++) {
                if (i == 2000) server.outage(kind, NEARLY_TOO_LONG);
                out.insert(Fixtures.row("new" + i % 5, "" + i));
            }
        }
        assertThat(table.query().count()).isEqualTo(6000);
        assertThat(progress)
                .anyMatch(step -> step.waiting().isPresent() && step.pending() >= 3000)
                .last()
                .extracting(BulkWriter.Progress::written)
                .isEqualTo(5000L);
    }

    @Test
    void aWriterWhoseServerIsGoneReportsEveryRowAfterOneDeadline() {
        server.close();
        BulkWriter out = table.bulk().maxBufferedBytes(100_000_000).build();
        for (int i = 0; i < 50_000; i++) out.upsert(Fixtures.row("p" + i, ""));
        List<WriteFailure> failures =
                catchThrowableOfType(BulkWriteException.class, out::close).failures();
        assertGaveUpAfterOneDeadline();
        assertThat(failures.stream()
                        .map(failure -> failure.write().entity().key())
                        .distinct()
                        .count())
                .isEqualTo(50_000);
        assertThat(failures.stream().map(failure -> failure.cause().code()).distinct())
                .containsExactlyInAnyOrder("ConnectionFailed", "NotSent");
    }

    @Test
    void aWriterThatGaveUpTakesNoMoreAlthoughItsHandlerTookEveryFailure() {
        server.outage(Outage.BUSY, FOR_EVER);
        AtomicInteger reported = new AtomicInteger();
        AtomicInteger taken = new AtomicInteger();
        BulkWriter out = table.bulk()
                .maxBufferedBytes(100_000)
                .onFailure(failure -> reported.incrementAndGet())
                .build();
        assertThatThrownBy(() -> {
                    for (; taken.get() < 100_000; taken.incrementAndGet()) out.upsert(Fixtures.row("p", "" + taken));
                })
                .isInstanceOf(BulkWriteException.class)
                .hasMessageContaining("gave up")
                .hasMessageContaining("ServerBusy");
        assertGaveUpAfterOneDeadline();
        assertThat(reported).hasValue(taken.get());
    }

    @Test
    void timeInWhichAWriterHadNothingToSendDoesNotCount() {
        Table once = client().retryPolicy(RetryPolicy.none()).build().table("rows");
        try (BulkWriter out = once.bulk().onFailure(failure -> {}).build()) {
            server.outage(Outage.BUSY, Duration.ofSeconds(1));
            out.upsert(Fixtures.row("p", "refused"));
            out.flush();
            time.pause(Duration.ofHours(1));
            out.upsert(Fixtures.row("p", "written"));
        }
        assertThat(table.query().partition("p").map(Entity::rowKey)).containsExactly("written");
    }

    @Test
    void cancellingEndsADeleteThatIsWaiting() {
        // Its batch is not full, so it cannot leave before the outage begins.
        server.put("rows", "last", "", Map.of());
        AtomicBoolean waiting = new AtomicBoolean();
        Scan<Entity> all = table.query().scan().cancelWhen(waiting::get).onProgress(progress -> {
            if (progress.waiting().isPresent()) waiting.set(true);
            server.outage(Outage.BUSY, FOR_EVER);
        });
        assertThatThrownBy(() -> table.deleteAll(all)).isInstanceOf(CancellationException.class);
        assertThat(time.elapsed()).isLessThan(Duration.ofSeconds(30));
    }

    @Test
    void anInterruptedCloseEndsAlthoughTheHandlerWritesAgain() {
        server.outage(Outage.BUSY, FOR_EVER);
        AtomicReference<BulkWriter> self = new AtomicReference<>();
        BulkWriter out = table.bulk()
                .onFailure(failure -> self.get().write(failure.write()))
                .build();
        self.set(out);
        for (int i = 0; i < 10; i++) out.upsert(Fixtures.row("p" + i, ""));
        Thread.currentThread().interrupt();
        BulkWriteException thrown = catchThrowableOfType(BulkWriteException.class, out::close);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(thrown.failures()).hasSize(10);
    }

    @Test
    void anInterruptReachesAConsumerThatBlocksASave() {
        Thread caller = Thread.currentThread();
        Scan<Entity> scan =
                table.query().scan().checkpoint(new ScanTest.Memory()).checkpointEvery(Duration.ZERO);
        TableException thrown = catchThrowableOfType(
                TableException.class,
                () -> scan.forEach(row -> {
                    // The caller waits without a time limit only when it is trying to save.
                    Await.until(() -> caller.getState() == Thread.State.WAITING);
                    caller.interrupt();
                    Tasks.await(new CompletableFuture<>());
                }));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(thrown.code()).isEqualTo("Interrupted");
    }

    @Test
    void anInterruptEndsACopyWhoseTargetIsDown() {
        Thread caller = Thread.currentThread();
        try (EmbeddedTableService down = EmbeddedTableService.start()) {
            BulkWriter out = Fixtures.connect(down, time, Duration.ZERO)
                    .build()
                    .table("rows")
                    .bulk()
                    .build();
            AtomicInteger rows = new AtomicInteger();
            Scan<Entity> scan = Fixtures.connect(server, time, Duration.ofMillis(200))
                    .build()
                    .table("rows")
                    .query()
                    .pageSize(10)
                    .scan()
                    .checkpoint(new ScanTest.Memory())
                    .cancelWhen(() -> {
                        if (rows.getAndUpdate(count -> count > 20 ? Integer.MIN_VALUE : count) > 20) caller.interrupt();
                        return false;
                    });
            TableException thrown = catchThrowableOfType(
                    TableException.class,
                    () -> scan.copyTo(out, row -> {
                        // By then the copy has asked for the target's indexes.
                        if (rows.incrementAndGet() == 2) down.outage(Outage.BUSY, FOR_EVER);
                        return row;
                    }));
            assertThat(Thread.currentThread().isInterrupted()).isTrue();
            assertThatThrownBy(out::close).isInstanceOf(TableException.class);
            Thread.interrupted();
            assertThat(thrown.code()).isEqualTo("Interrupted");
            assertThat(time.elapsed()).isLessThan(Duration.ofSeconds(30));
        }
    }

    @Test
    void writesToOneRowWaitOnlyOnce() {
        try (BulkWriter out = table.bulk().build()) {
            for (int i = 0; i < 10; i++) out.upsert(Fixtures.row("p", "r", "N", i));
            time.pause(Duration.ofSeconds(7));
            assertThat(out.written()).isEqualTo(10);
        }
    }
}
