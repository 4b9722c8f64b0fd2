package dev.tablewalk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.InvalidCheckpointException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.UpdateResult;
import dev.tablewalk.support.Await;
import dev.tablewalk.support.Golden;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.support.Lifespan;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An update that dies and is resumed changes each row once, or says that it cannot tell. */
@ExtendWith(EmbeddedTableExtension.class)
class ResumedUpdateTest {
    static final UnaryOperator<Entity> TIMES_100 =
            row -> row.toBuilder().set("N", row.getLong("N") * 100).build();

    EmbeddedTableService server;
    Table table;
    final AtomicReference<String> saved = new AtomicReference<>();
    final Map<String, RuntimeException> reported = new ConcurrentHashMap<>();
    final OkHttpClient http = new OkHttpClient();

    @BeforeEach
    void connect(EmbeddedTableService server) {
        this.server = server;
        table = Fixtures.connect(server).build().table("rows");
    }

    void seed(int rows, int partitions) {
        saved.set(null);
        reported.clear();
        for (int i = 0; i < rows; i++) server.put("rows", "p" + i % partitions, "r" + i, Map.of("N", 1L));
    }

    Table through(Interceptor network) {
        return Fixtures.connect(server)
                .httpClient(http.newBuilder().addInterceptor(network).build())
                .build()
                .table("rows");
    }

    Table mortal(Lifespan life) {
        return through(chain -> {
            life.step();
            try (Response reply = chain.proceed(chain.request())) {
                ResponseBody body = reply.peekBody(Long.MAX_VALUE);
                life.step();
                return reply.newBuilder().body(body).build();
            }
        });
    }

    Checkpoint checkpoint(Lifespan life) {
        return new Checkpoint() {
            @Override
            public Optional<String> load() {
                return Optional.ofNullable(saved.get());
            }

            @Override
            public void save(String state) {
                life.step();
                saved.set(state);
                life.step();
            }
        };
    }

    Scan<Entity> scan(Table of) {
        return of.query().scan().checkpoint(checkpoint(new Lifespan(Integer.MAX_VALUE)));
    }

    UpdateResult resume(UnaryOperator<Entity> change) {
        return table.updateAll(scan(table), change, (key, cause) -> reported.put(key.rowKey(), cause));
    }

    List<Long> values() {
        return table.query().map(row -> row.getLong("N")).stream().toList();
    }

    /** Returns whether the run ended by itself. */
    boolean runFor(int steps, String how) {
        Lifespan life = new Lifespan(steps);
        Table dying = mortal(life);
        Scan<Entity> scan = dying.query().pageSize(8).scan().parallelism(2).checkpoint(checkpoint(life));
        try {
            if (how.equals("copyTo")) {
                try (BulkWriter out = dying.bulk().build()) {
                    scan.copyTo(out, TIMES_100);
                }
            } else {
                dying.updateAll(how.equals("often") ? scan.checkpointEvery(Duration.ZERO) : scan, TIMES_100);
            }
        } catch (InvalidCheckpointException e) {
            assertThat(e).hasMessageContaining("complete");
        } catch (RuntimeException e) {
            if (!life.isOver()) throw e;
        }
        return !life.isOver();
    }

    @ParameterizedTest
    @ValueSource(strings = {"updateAll", "often", "copyTo"})
    void stoppedAtEveryStepItChangesEachRowOnce(String how) {
        int steps = 0;
        for (boolean ended = false; !ended; steps++) {
            seed(30, 4);
            ended = runFor(steps, how);
            // The first resumed run dies too.
            runFor(steps / 2, how);
            runFor(Integer.MAX_VALUE, how);
            assertThat(values()).as("after %d steps", steps).hasSize(30).containsOnly(100L);
        }
        assertThat(steps).isGreaterThan(16);
    }

    /** Kills a run as its only batch leaves. */
    void dieInFirstBatch(boolean applied, UnaryOperator<Entity> change) {
        AtomicReference<String> atDeath = new AtomicReference<>();
        Table dying = through(chain -> {
            if (chain.request().method().equals("GET")) return chain.proceed(chain.request());
            atDeath.set(saved.get());
            if (applied) chain.proceed(chain.request()).close();
            throw new IllegalStateException("The process is dead");
        });
        catchThrowable(() -> dying.updateAll(scan(dying), change));
        saved.set(atDeath.get());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRowThatOthersEditedSinceIsReportedAndNotGuessed(boolean applied) {
        seed(3, 1);
        dieInFirstBatch(applied, TIMES_100);
        table.upsertMerge(Fixtures.row("p0", "r1", "Edited", true));

        assertThatThrownBy(() -> table.updateAll(scan(table), TIMES_100))
                .hasCauseInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining("r1");
        assertThat(resume(TIMES_100).failed()).isOne();
        assertThat(reported).containsOnlyKeys("r1");
        assertThat(values()).containsExactly(100L, applied ? 100L : 1L, 100L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFunctionThatMarksItsRowsLeavesNoDoubt(boolean applied) {
        UnaryOperator<Entity> marking = row -> row.has("Done")
                ? row
                : TIMES_100.apply(row).toBuilder()
                        .set("Done", UUID.randomUUID())
                        .build();
        seed(2, 1);
        dieInFirstBatch(applied, marking);
        table.upsertMerge(Fixtures.row("p0", "r1", "N", 7L));

        assertThat(resume(marking).failed()).isZero();
        assertThat(values()).containsExactly(100L, applied ? 7L : 700L);
    }

    @Test
    void aFunctionThatOnlyStopsLaterIsNotTakenForOneThatMarks() {
        UnaryOperator<Entity> whileSmall = row -> row.getLong("N") < 1000 ? TIMES_100.apply(row) : row;
        seed(1, 1);
        dieInFirstBatch(true, whileSmall);
        table.upsertMerge(Fixtures.row("p0", "r0", "Edited", true));

        assertThat(resume(whileSmall).failed()).isOne();
        assertThat(values()).containsExactly(100L);
    }

    @Test
    void aLateCopyOfTheFirstAttemptIsNotChangedAgain() {
        seed(2, 1);
        dieInFirstBatch(false, TIMES_100);
        AtomicBoolean first = new AtomicBoolean(true);
        Table overtaken = through(chain -> {
            if (!chain.request().method().equals("GET") && first.getAndSet(false)) {
                table.query().forEach(row -> table.replace(TIMES_100.apply(row)));
            }
            return chain.proceed(chain.request());
        });

        overtaken.updateAll(scan(overtaken), TIMES_100);
        assertThat(values()).containsExactly(100L, 100L);
    }

    @Test
    void aSecondRunOnOneFileIsRefused(@TempDir Path folder) {
        seed(1, 1);
        Scan<Entity> scan = table.query().scan().checkpoint(Checkpoint.file(folder.resolve("state")));
        table.updateAll(scan, row -> {
            assertThatThrownBy(() -> table.updateAll(scan, TIMES_100)).hasMessageContaining("Another job is using");
            return TIMES_100.apply(row);
        });
        assertThat(values()).containsExactly(100L);
    }

    @Test
    void aRunThatWasOvertakenOnAStoreOfYourOwnStops() {
        seed(2, 1);
        AtomicBoolean first = new AtomicBoolean(true);
        assertThatThrownBy(() -> table.updateAll(scan(table), row -> {
                    if (first.getAndSet(false)) resume(TIMES_100);
                    return TIMES_100.apply(row);
                }))
                .hasMessageContaining("Another run");
        assertThat(values()).containsExactly(100L, 100L);
    }

    /** The program that is killed. It prints each row that it reports. */
    public static final class Migration {
        public static void main(String[] args) {
            Table rows = TableService.fromConnectionString(args[0]).table("rows");
            rows.updateAll(
                    rows.query().pageSize(200).scan().parallelism(4).checkpoint(Checkpoint.file(Path.of(args[1]))),
                    TIMES_100,
                    (key, cause) -> System.out.println(key.rowKey()));
        }
    }

    @Test
    void killedAtRandomBesideAWriterItChangesEachRowOnce(@TempDir Path folder) throws Exception {
        int rows = 12_000;
        seed(rows, 30);
        server.faults(Faults.none().latency(Duration.ofMillis(10)));
        Path out = folder.resolve("reported");
        ProcessBuilder migration = Jvm.command(
                        List.of(),
                        Migration.class,
                        server.connectionString(),
                        folder.resolve("state").toString())
                .redirectOutput(ProcessBuilder.Redirect.appendTo(out.toFile()))
                .redirectError(folder.resolve("errors").toFile());
        Set<String> edited = ConcurrentHashMap.newKeySet();
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (Random random = new Random(1); !done.get(); ) {
                int i = random.nextInt(rows);
                table.upsertMerge(Fixtures.row("p" + i % 30, "r" + i, "Edited", true));
                edited.add("r" + i);
            }
        });
        Random random = new Random(Long.getLong("kill.seed", 1));
        try {
            for (int kills = 0; kills < 4; kills++) {
                long until = batches() + 1 + random.nextInt(20);
                Process run = migration.start();
                Await.until(() -> batches() >= until || !run.isAlive());
                run.destroyForcibly().waitFor();
            }
            assertThat(values()).contains(1L, 100L);
            assertThat(migration.start().waitFor())
                    .as(Files.readString(folder.resolve("errors")))
                    .isZero();
        } finally {
            done.set(true);
            writer.join();
        }

        Set<String> inDoubt = Set.copyOf(Files.readAllLines(out));
        assertThat(edited).containsAll(inDoubt);
        List<Entity> all = table.query().stream().toList();
        assertThat(all.stream().filter(row -> row.getLong("N") > 100).count())
                .as("changed twice")
                .isZero();
        assertThat(all)
                .hasSize(rows)
                .allMatch(row -> row.getLong("N") == 100 || inDoubt.contains(row.rowKey()))
                .allMatch(row -> row.has("Edited") == edited.contains(row.rowKey()));
    }

    long batches() {
        return server.requests().stream()
                .filter(request -> request.status() == 202)
                .count();
    }

    /** Each release was stopped after its first page. From 1.2.0 on, the second had been listed and written too. */
    @Test
    void theCheckpointsOfEveryReleaseResume() throws Exception {
        Golden.Writer afterOnePage = path -> {
            seed(8, 1);
            AtomicInteger seen = new AtomicInteger();
            AtomicInteger batches = new AtomicInteger();
            Table dying = through(chain -> {
                if (!chain.request().method().equals("GET") && batches.incrementAndGet() == 2) {
                    Files.writeString(path, saved.get());
                }
                return chain.proceed(chain.request());
            });
            Scan<Entity> scan = dying.query()
                    .pageSize(4)
                    .scan()
                    .parallelism(1)
                    .checkpoint(checkpoint(new Lifespan(Integer.MAX_VALUE)));
            catchThrowable(() -> dying.updateAll(scan.cancelWhen(() -> seen.get() > 0), row -> {
                seen.incrementAndGet();
                LockSupport.parkNanos(50_000_000);
                return TIMES_100.apply(row);
            }));
            dying.updateAll(scan, TIMES_100);
        };
        for (Path file : Golden.all("unfinished-update.checkpoint", afterOnePage)) {
            boolean lists = file.getParent().getFileName().toString().compareTo("1.2.0") >= 0;
            seed(8, 1);
            for (int i = 0; i < (lists ? 8 : 4); i++) server.put("rows", "p0", "r" + i, Map.of("N", 100L));
            saved.set(Files.readString(file).strip());

            UpdateResult result = resume(TIMES_100);

            assertThat(values()).hasSize(8).containsOnly(100L);
            assertThat(List.of(result.changed(), result.failed())).containsExactly(lists ? 0L : 4L, 0L);
        }
    }
}
