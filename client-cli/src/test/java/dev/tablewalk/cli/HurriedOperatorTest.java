package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.TableService;
import dev.tablewalk.model.Entity;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.transfer.ExportJob;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The destructive commands, with typos, unset variables and two accounts in the environment. */
@ExtendWith(EmbeddedTableExtension.class)
class HurriedOperatorTest extends CommandTest {
    EmbeddedTableService server;
    final Map<String, String> more = new HashMap<>();

    @Override
    Map<String, String> environment() {
        Map<String, String> all = new HashMap<>(super.environment());
        all.putAll(more);
        return all;
    }

    @BeforeEach
    void seed(EmbeddedTableService server) {
        this.server = server;
        name = "orders";
        connect(server.connectionString());
        for (int i = 0; i < 4; i++) {
            server.put(name, "p", "r" + i, Map.of("Status", i < 2 ? "keep" : "old", "Keep", i < 2));
        }
    }

    Object[] words(String line) {
        return Stream.of(line.split(" "))
                .map(word -> word.equals("''") ? "" : word.replace('_', ' ').replace("./", folder + "/"))
                .toArray();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            delete orders --filter not_(status_eq_'keep')                    | Did you mean Status? If you mean it, give that name to --allow-column
            delete orders --filter not_(Keep_eq_'true')                      | Write the value as in true
            update orders --set status=new                                   | Did you mean Status?
            update orders --remove Stauts                                    | Did you mean Status?
            delete orders --filter Status_=_'old'                            | --raw-filter
            delete orders --filter Note_eq_null                              | not (Note ge '')
            delete orders --older-than 6M                                    | 6mo or 6min
            delete orders --older-than 6m                                    | 6mo or 6min
            delete orders --partition-prefix '' --filter Status_eq_'old'     | Is a variable unset?
            delete orders --partition ''                                     | Is a variable unset?
            update orders --set A=1 --row-from ''                            | Is a variable unset?
            """)
    void aSlipIsRefusedEvenFromCron(String line, String message) {
        server.clearRequests();
        assertMisused(run(words(line + " --yes --quiet")), message);
        assertThat(server.requests()).allMatch(request -> request.method().equals("GET"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            update orders --set Status= --yes                         | write Status=''
            update orders --remove '' --yes                           | Is a variable unset?
            update orders --set A=1 --checkpoint '' --yes             | Is a variable unset?
            delete orders --partition-from q --partition-until a --yes | No key can meet
            delete orders --all --yes --connection-string ''          | Is a variable unset?
            copy orders other --create --partition-prefix ''          | Is a variable unset?
            sync orders other --create --row-prefix ''                | Is a variable unset?
            copy orders other --create --partition-key ''             | For an empty key, write {}
            copy orders other --create --filter status_eq_'old'       | Did you mean Status?
            sync orders other --create --filter Keep_eq_'true'        | Write the value as in true
            export orders ./all.jsonl --force --filter status_eq_'old' | Did you mean Status?
            export orders - --filter Keep_eq_'true'                   | Write the value as in true
            backup '' orders                                          | Is a variable unset?
            import orders ./all.jsonl --time-zone Paris               | like Europe/Paris
            """)
    void soIsOneThatWouldOverwriteRowsOrAFile(String line, String message) throws IOException {
        Path lastNight = file("all.jsonl", "good");
        server.clearRequests();
        assertMisused(run(words(line + " --quiet")), message);
        assertThat(server.requests()).allMatch(request -> request.method().equals("GET"));
        assertThat(lastNight).hasContent("good");
    }

    @Test
    void aCopyOrAnExportMayAskForAColumnThatNoRowHasTonight() {
        ok(words("export orders ./none.jsonl --filter Flagged_eq_true"));
        ok(words("export orders ./meant.jsonl --filter status_eq_'old' --allow-column status"));
        ok(words("copy orders other --create --filter status_eq_'old' --allow-column status"));
        ok(words("copy orders other --partition-key {RowKey} --row-key {}"));
        assertThat(table("other").query())
                .hasSize(4)
                .allMatch(row -> row.rowKey().isEmpty());
    }

    @Test
    void flagsThatNameDifferentAccountsAreRefused() {
        ok(words("backup ./backups"));
        more.put("TABLEWALK_TARGET_CONNECTION_STRING", account);
        assertMisused(
                run("drop", name, "--yes", "--account", "target", "--connection-string", account), "Leave out one");
        assertMisused(
                run(
                        "restore",
                        folder.resolve("backups"),
                        name,
                        "--account",
                        "source",
                        "--target-connection-string",
                        account),
                "Leave out one");
        assertThat(table.exists()).isTrue();
    }

    @Test
    void anEmptyVariableForTheTargetNeverMeansTheSource() {
        ok(words("backup ./backups"));
        more.put("TABLEWALK_TARGET_CONNECTION_STRING", "");
        for (String line :
                List.of("copy orders other --create", "sync orders other --create", "restore ./backups orders")) {
            assertMisused(run(words(line)), "is set, but empty");
        }
        ok(words("restore ./backups orders --account source"));
    }

    @Test
    void aRestoreDoesNotWipeAnotherTable() {
        ok(words("backup ./backups"));
        for (int i = 0; i < 150; i++) server.put("other", "q", "r" + i, Map.of());
        Jvm.Result result = run(words("restore ./backups orders --into other --delete --quiet"));
        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).contains("has none of the target's keys");
        assertThat(table("other").query()).hasSize(150);
    }

    @Test
    void cronHearsOfAFileThatHoldsOnlyItsFirstPage() throws IOException {
        file("az.json", """
                {"items": [{"PartitionKey": "a", "RowKey": "b"}], "nextMarker": {"nextpartitionkey": "1!4!Yg--"}}""");
        assertThat(ok(words("import orders ./az.json --quiet")).err()).contains("only part of its table");
    }

    @Test
    void theRuleAndTheCountThatSqlcmdPrintsAreNoRows() throws IOException {
        file("sql.csv", "PartitionKey,RowKey,Qty\n------------,------,---\na,b,1\n--,--,--\n\n(2 rows affected)\n");
        assertThat(ok(words("import fromSql ./sql.csv --create")).err()).contains("2 written");
        assertThat(table("fromSql").query()).extracting(Entity::partitionKey).containsExactly("--", "a");
    }

    @Test
    void whatIsMeantCanBeSaid() {
        assertThat(ok(words("delete orders --filter Gone_eq_true --allow-column Gone --yes"))
                        .err())
                .contains("Deleted 0 rows");
        assertThat(ok(words("delete orders --raw-filter Status_eq_'old' --yes")).err())
                .contains("Deleted 2 rows");
        assertThat(ok(words("delete orders --filter Status_eq_'old' --yes --quiet"))
                        .err())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"6mo,P6M", "P6M,P6M", "1y,P1Y", "2w,P14D", "90d,P90D"})
    void theTableTheScopeAndTheCutoffComeFirst(String age, Period period) {
        assertThat(ok(words("delete orders --partition p --yes --older-than " + age))
                        .err())
                .startsWith("Deleting from " + table.uri()
                        + ": the rows where PartitionKey is \"p\", the last write was before "
                        + LocalDate.now(ZoneOffset.UTC).minus(period));
    }

    @Test
    void whoeverIsAskedSeesTheScopeEvenWithQuiet() {
        assertThat(run(words("delete orders --partition p --quiet")).err()).contains("PartitionKey is \"p\"", "[y/N]");
    }

    @Test
    void withTwoAccountsAFlagMustSayWhichIsChanged() throws IOException {
        ok(words("backup ./backups"));
        file("in.csv", "PartitionKey,RowKey\nx,y\n");
        try (EmbeddedTableService second = EmbeddedTableService.start()) {
            more.put("TABLEWALK_TARGET_CONNECTION_STRING", second.connectionString());
            for (String line : List.of(
                    "restore ./backups orders",
                    "delete orders --all --yes",
                    "update orders --set A=1 --yes",
                    "drop orders --yes",
                    "import orders ./in.csv")) {
                assertMisused(run(words(line)), "--account target for " + second.endpoint());
            }
            assertThat(ok(words("restore ./backups orders --create --account target"))
                            .err())
                    .contains("Added 4 rows");
            ok(words("delete orders --all --yes --account source"));
            assertThat(table.query()).isEmpty();
            assertThat(TableService.fromConnectionString(second.connectionString())
                            .table(name)
                            .query())
                    .hasSize(4);
        }
        more.put("TABLEWALK_TARGET_CONNECTION_STRING", "");
        assertMisused(run(words("sync other orders --delete")), "is set, but empty");
    }

    @Test
    void aSyncFromAnEmptyTableAsks() {
        table("empty").create();
        Jvm.Result unasked = run(words("sync empty orders --delete"));
        assertThat(unasked.exit()).isOne();
        assertThat(unasked.err()).contains("has no rows", "[y/N]", "--yes");
        assertThat(table.query()).hasSize(4);
        input = "y\n";
        ok(words("sync empty orders --delete"));
        assertThat(table.query()).isEmpty();
    }

    @Test
    void anAccountWhoseRowCannotBeDeletedIsNeverCalledEqual() throws IOException {
        try (EmbeddedTableService second = EmbeddedTableService.start()) {
            more.put("TABLEWALK_TARGET_CONNECTION_STRING", second.connectionString());
            ok(words("sync --all-tables --create"));
            second.put(name, "p", "busy", Map.of());
            second.faults(Faults.none().latency(Duration.ofMillis(40)));
            ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor();
            writer.scheduleAtFixedRate(() -> second.put(name, "p", "busy", Map.of()), 0, 1, TimeUnit.MILLISECONDS);
            try {
                Jvm.Result result = run(words("sync --all-tables --delete --repeat"));
                assertThat(result.exit()).as(result.err()).isOne();
            } finally {
                writer.shutdownNow();
            }
        }
    }

    @Test
    void aNightlyJobWithLastNightsCheckpointDoesTonightsWorkOrFails() {
        String export = "export orders ./out.jsonl --force --quiet --checkpoint ./export";
        String copy = "copy orders other --create --checkpoint ./copy --json";
        ok(words(export));
        ok(words(copy));
        server.put(name, "p", "new", Map.of());

        ok(words(export));
        assertThat(folder.resolve("out.jsonl")).content().hasLineCount(5);
        assertFails(run(words(copy)), "--skip-if-complete");
        assertThat(ok(words(copy + " --skip-if-complete")).out()).contains("\"rows\":0", "\"alreadyComplete\":true");
        assertThat(ok(words(copy + " --rerun")).out()).contains("\"rows\":5");
    }

    @Test
    void aResumedExportSaysSinceWhen() {
        assertThatThrownBy(ExportJob.of(table, folder.resolve("out.jsonl"))
                        .checkpoint(folder.resolve("state"))
                        .cancelWhen(() -> true)::run)
                .isInstanceOf(CancellationException.class);
        Jvm.Result result = ok(words("export orders ./out.jsonl --checkpoint ./state --json"));
        assertThat(result.err()).contains("Exported 4 rows", "The job has been running since 2");
        assertThat(result.out()).contains("\"runningSince\":\"2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"get orders -hQx 1", "get orders -h 1", "get orders p -V", "get orders -x 1"})
    void aKeyThatStartsWithADashDoesNotPassForARequestForHelp(String line) {
        Jvm.Result result = run(words(line));
        assertMisused(result, "put -- before the keys");
        assertThat(result.out()).isEmpty();
        assertThat(ok("get", "-h").out()).contains("Usage");
    }
}
