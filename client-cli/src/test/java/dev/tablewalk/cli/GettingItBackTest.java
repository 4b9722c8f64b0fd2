package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.http.RetryPolicy;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.support.Await;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.transfer.AccountBackupJob;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An operator's bad days, with faults on and another program writing. */
@ExtendWith(EmbeddedTableExtension.class)
class GettingItBackTest extends CommandTest {
    static final int ROWS = 6000;
    final Random random = new Random(Long.getLong("kill.seed", 1));
    EmbeddedTableService server;

    @BeforeEach
    void connect(EmbeddedTableService server) {
        this.server = server;
        account = server.connectionString();
    }

    static Map<String, List<Entity>> contents(String connectionString) {
        try (TableService service = TableService.fromConnectionString(connectionString)) {
            Map<String, List<Entity>> all = new TreeMap<>();
            service.tables()
                    .forEach(table ->
                            all.put(table, service.table(table).query().stream().toList()));
            return all;
        }
    }

    /** The application writes during each run, though to a table that the run has passed: a backup is no snapshot, so only then is the night's state known. */
    @Test
    void eachNightOfAWeekRestoresIntoAnotherAccount() {
        Path backups = folder.resolve("backups");
        List<String> tables = new ArrayList<>();
        for (int i = 0; i < 12; i++) tables.add("table" + i);
        Map<String, Map<String, List<Entity>>> nights = new LinkedHashMap<>();
        Table busy = table("aBusyOne");
        busy.create();
        TableService service = TableService.fromConnectionString(account);
        for (int night = 0; night < 7; night++) {
            if (night > 0) table(tables.remove(random.nextInt(tables.size()))).delete();
            if (night > 0) tables.add("made" + night);
            for (String table : tables) {
                for (int i = 0; i < 10; i++) {
                    server.put(table, "p" + random.nextInt(3), "r" + random.nextInt(20), Map.of("Night", (long) night));
                }
                table(table).deleteIfExists("p0", "r" + random.nextInt(20));
            }
            Map<String, List<Entity>> seen = contents(account);
            server.faults(Faults.seeded(night).awkwardPaging().cutBodies(0.02).atMost(40));
            Instant time = AccountBackupJob.of(service, backups)
                    .keep(7)
                    .onTable(done -> server.put("aBusyOne", "p", "r" + random.nextInt(50), Map.of()))
                    .run()
                    .backup()
                    .time();
            server.faults(Faults.none());
            nights.put(time.toString(), seen);
        }
        ok("backup", backups, "--keep", 8);
        ok("verify", "--all-tables", backups);
        nights.forEach((time, seen) -> {
            try (EmbeddedTableService second = EmbeddedTableService.start()) {
                second.faults(Faults.seeded(1).lostReplies(0.1).atMost(2));
                ok(
                        "restore",
                        backups,
                        "--all-tables",
                        "--as-of",
                        time,
                        "--create",
                        "--target-connection-string",
                        second.connectionString());
                assertThat(contents(second.connectionString())).isEqualTo(seen);
            }
        });
        String first = nights.keySet().iterator().next();
        assertFails(run("restore", backups, "--all-tables", "--as-of", first), "Nothing was written; --create");
        assertThat(ok("restore", backups, "--all-tables", "--as-of", first, "--create", "--delete", "--yes", "--quiet")
                        .err())
                .contains("the account also has", "made6");
    }

    /** Replaces and deletes whole rows. Whichever of it and the job comes first, the row should end as it left it. */
    final class OtherWriter implements AutoCloseable {
        final Map<EntityKey, Entity> expected = new TreeMap<>();
        final AtomicInteger writes = new AtomicInteger();
        volatile boolean stopping;
        final CompletableFuture<Void> running;

        OtherWriter(Table table) {
            table.query().forEach(row -> expected.put(row.key(), row));
            Random dice = new Random(random.nextLong());
            running = CompletableFuture.runAsync(
                    () -> {
                        while (!stopping) {
                            int number = dice.nextInt(ROWS);
                            Entity row = Entity.builder("p" + number % 5, "r" + number)
                                    .set("Writer", writes.get())
                                    .build();
                            // The jobs delete in p0. Of a delete that was under way at the kill, nothing shows whose it
                            // was.
                            if (number % 5 > 0 && dice.nextInt(3) == 0) {
                                table.deleteIfExists(row.partitionKey(), row.rowKey());
                                expected.remove(row.key());
                            } else {
                                table.upsert(row);
                                expected.put(row.key(), row);
                            }
                            writes.incrementAndGet();
                        }
                    },
                    task -> new Thread(task).start());
        }

        @Override
        public void close() {
            int goal = writes.get() + 5;
            Await.until(() -> running.isDone() || writes.get() >= goal);
            stopping = true;
            running.join();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "update rows --set N=-1 --yes",
                "delete rows --partition p0 --yes",
                "import rows other.jsonl --mode upsert",
                "sync other rows --delete",
                "restore backups other --into rows --delete"
            })
    void aJobThatIsKilledAtAnyMomentIsUndone(String job) throws Exception {
        for (int i = 0; i < ROWS; i++) {
            server.put("rows", "p" + i % 5, "r" + i, Map.of("N", i, "Id", new UUID(i, i)));
            if (i % 5 > 0) server.put("other", "p" + i % 5, "r" + (i % 2 == 0 ? i : -i), Map.of("N", 0.5));
            if (i % 5 > 0 && i % 2 == 1) {
                server.put("other", "p" + i % 5, "r" + i, Map.of("N", i, "Id", new UUID(i, i)));
            }
        }
        ok("export", "other", folder.resolve("other.jsonl"));
        ok("backup", folder.resolve("backups"), "other");
        Path log = folder.resolve("job.undo");
        OtherWriter writer = new OtherWriter(TableService.builder()
                .connectionString(account)
                .retryPolicy(RetryPolicy.defaults()
                        .withMaxAttempts(20)
                        .withBackoff(Duration.ofMillis(1), Duration.ofMillis(2)))
                .build()
                .table("rows"));
        try (writer) {
            server.faults(Faults.seeded(random.nextLong()).lostReplies(0.03).latency(Duration.ofMillis(10)));
            Process process = process((Object[]) (job + " --undo-log job.undo").split(" "))
                    .start();
            long bytes = 40_000 + random.nextInt(job.startsWith("delete") ? 200_000 : 1_000_000);
            Await.until(() -> !process.isAlive() || log.toFile().length() > bytes);
            process.destroyForcibly().waitFor();
        }
        server.faults(Faults.seeded(1).lostReplies(0.03));
        Jvm.Result undone = run("undo", log, "--yes", "--json");
        assertThat(undone.exit()).as(undone.err()).isIn(0, 3);
        assertThat(number(undone.out(), "restored") + number(undone.out(), "unchanged"))
                .isPositive();
        assertThat(table("rows").query().stream().filter(row -> !row.equals(writer.expected.remove(row.key()))))
                .isEmpty();
        assertThat(writer.expected).isEmpty();
    }

    @Test
    void undoAsksFirstAndListsWhatItLeaves() {
        for (int i = 0; i < 3; i++) server.put("rows", "p", "r" + i, Map.of("N", i));
        Path log = folder.resolve("job.undo");
        ok("update", "rows", "--set", "N=9", "--dry-run", "--undo-log", log);
        assertThat(log).doesNotExist();
        ok("update", "rows", "--set", "N=9", "--yes", "--undo-log", log);
        table("rows").upsert(Entity.builder("p", "r1").set("N", 10).build());
        assertThat(run("undo", log).exit()).isEqualTo(1);
        input = "yes\n";
        Jvm.Result result = run("undo", log);
        assertThat(result.exit()).isEqualTo(3);
        assertThat(result.out()).hasLineCount(1).contains("r1", "is left");
        assertThat(table("rows").query().map(row -> row.getInt("N"))).containsExactly(0, 10, 2);
        assertFails(run("delete", "rows", "--all", "--yes", "--quiet", "--undo-log", log), "a log of its own");
        assertFails(run("undo", folder.resolve("typo")), "No such file");
    }

    @Test
    void keysChangeWhileTheApplicationRuns() {
        Application application = new Application(List.of(table("orders")), 1000);
        String[] keys = {"--partition-key", "all", "--row-key", "{RowKey:pad10}"};
        Function<String, Jvm.Result> command = line ->
                ok(Stream.concat(Stream.of(line.split(" ")), Stream.of(keys)).toArray());
        try (Application running = application.start()) {
            command.apply("sync orders rekeyed --create --delete");
            running.awaitWrites(30);
        }
        command.apply("sync orders rekeyed --delete");
        command.apply("verify orders rekeyed");
        assertThat(table("rekeyed").query().count())
                .isEqualTo(table("orders").query().count());
    }

    @Test
    void aCheckpointInATableRecordsThatAJobHasRun() throws IOException {
        Object[] load = {
            "import",
            "rows",
            file("in.csv", "PartitionKey,RowKey\np,r\n"),
            "--create",
            "--checkpoint-table",
            "migrations",
            "--checkpoint",
            "first load"
        };
        ok(load);
        assertFails(run(load), "\"first load\" in table migrations says that this job is complete");
        assertMisused(
                run("update", "rows", "--set", "N=1", "--yes", "--checkpoint-table", "migrations"),
                "--checkpoint NAME");
        assertMisused(
                run("update", "rows", "--set", "N=1", "--yes", "--checkpoint-table", "rows", "--checkpoint", "n"),
                "another table");
    }
}
