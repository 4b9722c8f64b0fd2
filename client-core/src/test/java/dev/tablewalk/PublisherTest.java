package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.model.Cursor;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.tck.TestEnvironment;
import org.reactivestreams.tck.flow.FlowPublisherVerification;
import org.testng.ITestResult;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;

@ExtendWith(EmbeddedTableExtension.class)
class PublisherTest {
    static final int ROWS = 3000;
    static Query<Entity> rowsForTheKit;

    EmbeddedTableService server;
    Table table;

    @BeforeEach
    void seed(EmbeddedTableService server) {
        this.server = server;
        PagingTest.seed(server, ROWS, 100);
        table = Fixtures.connect(server).build().table("rows");
    }

    /** The Reactive Streams TCK, which runs on TestNG. */
    public static class Kit extends FlowPublisherVerification<Entity> {
        public Kit() {
            super(new TestEnvironment(5000, 60), 300);
        }

        @Override
        public Flow.Publisher<Entity> createFlowPublisher(long rows) {
            return rowsForTheKit.limit(rows).publisher(Platform.SYSTEM.shared());
        }

        @Override
        public Flow.Publisher<Entity> createFailedFlowPublisher() {
            Cursor foreign = rowsForTheKit.page(1).next().orElseThrow();
            return rowsForTheKit.partition("other").after(foreign).publisher(Platform.SYSTEM.shared());
        }

        @Override
        public long maxElementsFromPublisher() {
            return ROWS;
        }
    }

    @Test
    void itPassesTheTck() {
        rowsForTheKit = table.query().pageSize(7);
        TestListenerAdapter results = new TestListenerAdapter();
        TestNG runner = new TestNG(false);
        runner.setVerbose(0);
        runner.setTestClasses(new Class<?>[] {Kit.class});
        runner.addListener(results);
        runner.run();

        assertThat(results.getFailedTests())
                .map(result -> result.getName() + ": " + result.getThrowable())
                .isEmpty();
        assertThat(results.getPassedTests()).hasSizeGreaterThan(25);
        // That one needs two billion rows.
        assertThat(results.getSkippedTests())
                .map(ITestResult::getName)
                .allMatch(name -> name.startsWith("untested_")
                        || name.endsWith("mustNotSignalOnErrorWhenPendingAboveLongMaxValue"));
    }

    static class Collector implements Flow.Subscriber<Entity> {
        final List<Entity> rows = new CopyOnWriteArrayList<>();
        final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
        final CompletableFuture<List<Entity>> end = new CompletableFuture<>();

        @Override
        public void onSubscribe(Flow.Subscription given) {
            subscription.complete(given);
            given.request(1);
        }

        @Override
        public void onNext(Entity row) {
            rows.add(row);
            subscription.join().request(1);
        }

        @Override
        public void onError(Throwable failure) {
            end.completeExceptionally(failure);
        }

        @Override
        public void onComplete() {
            end.complete(rows);
        }
    }

    @Test
    void thousandsOfEmptyPagesOnTheCallersOwnThreadOverflowNoStack() throws Exception {
        Collector collector = new Collector();
        server.faults(Faults.seeded(1).emptyPages(0.5));
        table.query()
                .pageSize(1)
                .filter(row -> row.getInt("N") == ROWS)
                .publisher(Runnable::run)
                .subscribe(collector);
        assertThat(Fixtures.numbers(collector.end.get(60, TimeUnit.SECONDS))).containsExactly(ROWS);
    }

    @Test
    void aParallelQueryIsPublishedInOrderAndAFailureEndsIt() throws Exception {
        Collector collector = new Collector();
        Flow.Publisher<Entity> rows = table.query().pageSize(50).parallelism(8).publisher(Platform.SYSTEM.shared());
        rows.subscribe(collector);
        assertThat(Fixtures.numbers(collector.end.get(60, TimeUnit.SECONDS))).isEqualTo(Fixtures.range(1, ROWS));

        table.delete();
        Collector failing = new Collector();
        rows.subscribe(failing);
        assertThatThrownBy(failing.end::join).hasCauseInstanceOf(TableNotFoundException.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8})
    void cancellingEndsTheRequestsEvenAmidEmptyPages(int parallelism) {
        try (SimulatedPlatform time = new SimulatedPlatform()) {
            Collector collector = new Collector();
            Fixtures.connect(server, time, Duration.ofMillis(100))
                    .build()
                    .table("rows")
                    .query()
                    .pageSize(2)
                    .parallelism(parallelism)
                    .filter(row -> false)
                    .publisher(time.shared())
                    .subscribe(collector);
            time.pause(Duration.ofMillis(1050));
            collector.subscription.join().cancel();
            time.settle();
            long requests = server.requestCount();
            time.pause(Duration.ofMinutes(5));

            assertThat(server.requestCount()).isEqualTo(requests).isGreaterThan(5);
            assertThat(collector.end).isNotDone();
        }
    }

    @Test
    void anExecutorThatRefusesIsReported() {
        Collector collector = new Collector();
        table.query()
                .publisher(task -> {
                    throw new RejectedExecutionException();
                })
                .subscribe(collector);
        assertThatThrownBy(collector.end::join).hasCauseInstanceOf(RejectedExecutionException.class);
    }
}
