package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.Entity;
import dev.tablewalk.support.Azurite;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.transfer.Backup;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Changing, moving and backing up tables that are in use, with default settings. */
class LiveMigrationTest extends CommandTest {
    final List<EmbeddedTableService> servers = new ArrayList<>();

    String newAccount(String kind) {
        if (kind.equals("Azurite")) return Azurite.newAccount();
        EmbeddedTableService server = EmbeddedTableService.start();
        server.faults(Faults.seeded(servers.size())
                .awkwardPaging()
                .throttling(0.02)
                .lostReplies(0.03)
                .cutBodies(0.02)
                .latency(Duration.ofMillis(2)));
        servers.add(server);
        return server.connectionString();
    }

    @AfterEach
    void stop() {
        servers.forEach(EmbeddedTableService::close);
    }

    @ParameterizedTest
    @CsvSource({"testkit,3000", "Azurite,300"})
    void aBackfillLosesNoEditAndRevivesNoRow(String kind, int rows) {
        connect(kind.equals("Azurite") ? Azurite.connectionString() : newAccount(kind));
        Application application = new Application(List.of(table), rows);
        Object[] update = {
            "update", name, "--rename", "Qty=Stock", "--cast", "Stock=Int64", "--remove", "Id", "--yes", "--json"
        };
        try (Application running = application.start()) {
            String summary = ok(update).out();
            assertThat(Stream.of("changed", "unchanged", "gone", "failed")
                            .mapToLong(count -> number(summary, count))
                            .sum())
                    .isEqualTo(number(summary, "read"));
        }
        application.assertIntactIn(table);
        assertThat(table.query())
                .filteredOn(row -> Integer.parseInt(row.rowKey()) < rows)
                .isNotEmpty()
                .allSatisfy(row -> {
                    assertThat(row.names()).containsOnly("Edits", "Stock");
                    assertThat(row.find("Stock")).contains(Long.valueOf(row.rowKey()));
                });
        assertThat(number(ok(update).out(), "changed")).isZero();
    }

    @ParameterizedTest
    @CsvSource({"testkit,200", "Azurite,25"})
    void anAccountOfTwelveTablesMovesAndVerifiesEqual(String kind, int rows) {
        account = newAccount(kind);
        String target = newAccount(kind);
        TableService source = TableService.fromConnectionString(account);
        List<Table> tables =
                IntStream.range(0, 12).mapToObj(i -> source.table("table" + i)).toList();
        Application application = new Application(tables, rows);
        CompletableFuture<Jvm.Result> move;
        try (Application running = application.start()) {
            ok("sync", "--all-tables", "--create", "--target-connection-string", target);
            running.awaitWrites(30);
            move = CompletableFuture.supplyAsync(() ->
                    ok("sync", "--all-tables", "--delete", "--repeat", "--json", "--target-connection-string", target));
            running.awaitWrites(30);
        }
        assertThat(number(move.join().out(), "deleted")).isPositive();
        // A pass may have found nothing just before the last write.
        ok("sync", "--all-tables", "--delete", "--target-connection-string", target);
        TableService moved = TableService.fromConnectionString(target);
        assertThat(ok("verify", "--all-tables", "--target-connection-string", target)
                        .err())
                .contains(
                        "Source: " + source.table("any").uri().resolve("."),
                        "Target: " + moved.table("any").uri().resolve("."))
                .doesNotContain("Eby8");
        tables.forEach(each -> application.assertIntactIn(moved.table(each.name())));
    }

    @ParameterizedTest
    @CsvSource({"testkit,500", "Azurite,60"})
    void eachDayOfAWeekRestoresExactly(String kind, int rows) {
        connect(kind.equals("Azurite") ? Azurite.connectionString() : newAccount(kind));
        Application application = new Application(List.of(table), rows);
        Path backups = folder.resolve("backups");
        Map<Instant, List<Entity>> days = new LinkedHashMap<>();
        for (int day = 0; day < 7; day++) {
            // One backup runs beside the writer. Only the next has a state that is known exactly.
            try (Application running = application.start()) {
                ok("backup", backups, name);
                running.awaitWrites(10);
            }
            assertThat(ok("backup", backups, name).err()).contains("incremental");
            days.put(Backup.latest(backups, name).time(), table.query().stream().toList());
        }
        ok("verify", name, backups);
        days.forEach((time, expected) -> {
            ok("restore", backups, name, "--as-of", time, "--into", name + "Then", "--create", "--delete");
            assertThat(table(name + "Then").query()).containsExactlyElementsOf(expected);
        });
        ok("drop", name, "--yes");
        ok("restore", backups, name, "--create");
        application.assertIntactIn(table);
    }
}
