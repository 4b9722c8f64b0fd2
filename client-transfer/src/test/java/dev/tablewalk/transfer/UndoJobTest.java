package dev.tablewalk.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.EntityJson;
import dev.tablewalk.TableService;
import dev.tablewalk.model.Entity;
import dev.tablewalk.support.Golden;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.transfer.internal.undolog.UndoFile;
import dev.tablewalk.transfer.internal.undolog.UndoLine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UndoJobTest extends JobTest {
    Path log;
    final List<String> left = new CopyOnWriteArrayList<>();

    @BeforeEach
    void seed() {
        log = folder.resolve("job.undo");
        samples().forEach(target::upsert);
        for (int i = 0; i < 4; i++) target.upsert(row("p", "r" + i, "N", i));
    }

    List<Entity> rows() {
        return target.query().stream().sorted(Comparator.comparing(Entity::key)).toList();
    }

    UndoJob undo() {
        left.clear();
        return UndoJob.of(log, service).onLeft((table, key, why) -> left.add(key.rowKey()));
    }

    /** The rows that were restored, unchanged and left. */
    static String counts(UndoJob job) {
        UndoJob.Result result = job.run();
        return result.restored() + " " + result.unchanged() + " " + result.left();
    }

    UpdateJob badUpdate() {
        return UpdateJob.of(target)
                .rows(RowSelection.all().partition("p"))
                .set("N", 9)
                .undoLog(log);
    }

    @ParameterizedTest
    @ValueSource(strings = {"update", "delete", "INSERT", "UPSERT", "MERGE", "SKIP", "sync", "restore"})
    void eachJobIsTakenBackWithItsTypesAlsoWhenRepliesAreLost(String kind) throws IOException {
        for (int i = 0; i < 300; i++) server.put("source", "p", "r" + i, Map.of("N", 1L));
        CopiedRowsTest.put(target, "copied", "ann");
        BackupJob.of(source, folder).run();
        Path file = folder.resolve("in.jsonl");
        ExportJob.of(source, file).run();
        List<Entity> before = rows();
        server.faults(Faults.seeded(1).lostReplies(0.3));
        TransferJob<?, ?> job = switch (kind) {
            case "update" -> UpdateJob.of(target).set("Owner", "bob").undoLog(log);
            case "delete" -> DeleteJob.of(target, RowSelection.all()).undoLog(log);
            case "sync" -> SyncJob.of(source, target).delete(true).undoLog(log);
            case "restore" ->
                SyncJob.of(Backup.latest(folder, "source"), target).delete(true).undoLog(log);
            default ->
                ImportJob.of(file, target)
                        .mode(ImportMode.valueOf(kind))
                        .rejects(folder.resolve("r.csv"))
                        .undoLog(log);
        };
        job.run();
        List<Entity> after = rows();
        assertThat(after).isNotEqualTo(before);
        String preview = counts(undo().dryRun(true));
        assertThat(rows()).isEqualTo(after);
        assertThat(counts(undo())).isEqualTo(preview).endsWith(" 0 0");
        assertThat(rows()).isEqualTo(before);
        assertThat(Files.readString(log))
                .doesNotContain(server.connectionString().replaceAll(".*AccountKey=(.{20}).*", "$1"));
    }

    @Test
    void laterEditsStayEvenIfTheyRepeatTheJobsValues() {
        badUpdate().run();
        target.upsert(row("p", "r0", "N", 10));
        target.upsert(row("p", "r1", "N", 9));
        target.deleteIfExists("p", "r2");
        assertThat(counts(undo())).isEqualTo("1 0 3");
        assertThat(left).containsExactlyInAnyOrder("r0", "r1", "r2");
        assertThat(rows())
                .filteredOn(row -> row.partitionKey().equals("p"))
                .map(row -> row.getInt("N"))
                .containsExactly(10, 9, 3);
        assertThat(counts(undo().sameValues(true))).isEqualTo("1 0 2");
        assertThat(rows())
                .filteredOn(row -> row.partitionKey().equals("p"))
                .map(row -> row.getInt("N"))
                .containsExactly(10, 1, 3);
    }

    @Test
    void aSecondUndoBringsBackNothingThatWasDeletedSince() {
        DeleteJob.of(target, RowSelection.all().partition("p")).undoLog(log).run();
        target.upsert(row("p", "r0", "N", 10));
        assertThat(counts(undo())).isEqualTo("3 0 1");
        target.deleteIfExists("p", "r0");
        target.deleteIfExists("p", "r1");
        assertThat(counts(undo())).isEqualTo("0 0 1");
        assertThat(rows())
                .filteredOn(row -> row.partitionKey().equals("p"))
                .map(Entity::rowKey)
                .containsExactly("r2", "r3");
    }

    /** As if the job had died at each byte of its log, with the writes of all whole lines applied. */
    @Test
    void aLogThatIsCutAnywhereUndoesItsWholeLines() throws IOException {
        badUpdate().run();
        byte[] whole = Files.readAllBytes(log);
        for (int length = 0; length < whole.length; length += 7) {
            Files.write(log, Arrays.copyOf(whole, length));
            long listed = Pattern.compile("\twrite\t.*\n")
                    .matcher(new String(whole, 0, length, UTF_8))
                    .results()
                    .count();
            assertThat(counts(undo().dryRun(true))).isEqualTo(listed + " 0 0");
        }
    }

    @Test
    void aWriteLeavesOnlyOnceTheLogHasItsRow() throws IOException {
        List<Boolean> logged = new CopyOnWriteArrayList<>();
        OkHttpClient watching = new OkHttpClient.Builder()
                .addInterceptor(chain -> {
                    if (!chain.request().method().equals("GET")) {
                        logged.add(Files.readString(log).contains("\"N\":3"));
                    }
                    return chain.proceed(chain.request());
                })
                .build();
        try (TableService watched = TableService.builder()
                .connectionString(server.connectionString())
                .httpClient(watching)
                .build()) {
            DeleteJob.of(
                            watched.table("target"),
                            RowSelection.all().partition("p").rowFrom("r3"))
                    .undoLog(log)
                    .run();
        }
        assertThat(logged).containsExactly(true);
    }

    @Test
    void anImportThatDiedNeverCostsARowThatWasThereBefore() throws IOException {
        List<Entity> before = rows();
        Path file = folder.resolve("same.jsonl");
        ExportJob.of(target, file).run();
        ImportJob.of(file, target)
                .mode(ImportMode.UPSERT)
                .rejects(folder.resolve("r.csv"))
                .undoLog(log)
                .run();
        Files.write(
                log,
                Files.readAllLines(log).stream()
                        .filter(line -> !line.matches("\\w+\t(applied|refused|end)\t.*"))
                        .toList());
        undo().run();
        assertThat(rows()).isEqualTo(before);
    }

    @Test
    void aStoppedJobGoesOnWithItsLogAndAFinishedLogIsRefused() throws IOException {
        List<Entity> before = rows();
        try (UndoLog unfinished = UndoLog.at(log)) {
            badUpdate().set("First", true).undoLog(unfinished).run();
        }
        Files.writeString(log, "0123\twri", StandardOpenOption.APPEND);
        badUpdate().set("Second", true).run();
        assertRefused(badUpdate().set("Third", true), TransferReason.UNDO_LOG_USED, "has ended");
        assertThat(counts(undo())).isEqualTo("4 0 0");
        assertThat(rows()).isEqualTo(before);
    }

    @Test
    void anotherAccountADamagedLogAndAnotherFileAreRefused() throws IOException {
        badUpdate().run();
        List<Entity> after = rows();
        try (EmbeddedTableService other = EmbeddedTableService.start();
                TableService wrong = TableService.fromConnectionString(other.connectionString())) {
            assertRefused(UndoJob.of(log, wrong), TransferReason.OTHER_SOURCE, "Nothing was written");
        }
        Files.writeString(log, Files.readString(log).replace("\"N\":3", "\"N\":4"));
        assertRefused(undo(), TransferReason.BAD_FILE, "damaged");
        Files.writeString(log, "precious");
        assertRefused(badUpdate().set("More", 1), TransferReason.BAD_FILE, "no undo log");
        assertRefused(badUpdate().set("More", 1).undoLog(folder.resolve("missing/log")), TransferReason.IO_FAILED);
        assertThat(log).hasContent("precious");
        assertThat(rows()).isEqualTo(after);
    }

    @Test
    void aLogOfAReleaseStillUndoes() throws Exception {
        Path file = Files.writeString(
                folder.resolve("in.jsonl"),
                EntityJson.write(row("p", "r0", "Extra", 0.5)) + "\n" + EntityJson.write(row("p", "new", "N", 7L)));
        List<Entity> before = rows();
        ImportJob.of(file, target)
                .mode(ImportMode.MERGE)
                .rejects(folder.resolve("r.csv"))
                .undoLog(log)
                .run();
        List<Entity> after = rows();
        for (Path golden : Golden.all("import.undo", path -> Files.copy(log, path))) {
            after.forEach(target::upsert);
            // The account and the ETags were those of that day.
            Files.write(
                    log,
                    Files.readAllLines(golden).stream()
                            .map(text -> UndoLine.decode(text)
                                    .filter(line -> line.kind() == UndoLine.Kind.JOB)
                                    .map(line -> new UndoLine(
                                                    line.kind(),
                                                    line.table(),
                                                    UndoFile.accountOf(target),
                                                    line.detail(),
                                                    line.row())
                                            .encode())
                                    .orElse(text))
                            .toList());
            assertThat(counts(undo().sameValues(true))).isEqualTo("2 0 0");
            assertThat(rows()).isEqualTo(before);
        }
    }

    @Test
    void everyJobThatRewritesCanKeepTheOldTimestamp() throws IOException {
        Instant old = target.get("p", "r0").orElseThrow().timestamp().orElseThrow();
        Function<String, Instant> kept =
                table -> service.table(table).get("p", "r0").orElseThrow().getInstant("Was");
        BackupJob.of(target, folder).run();
        ExportJob.of(target, folder.resolve("out.csv")).run();
        SyncJob sync =
                SyncJob.of(target, service.table("synced")).createTable(true).keepTimestamp("Was");
        sync.run();
        assertThat(sync.run().changed()).isZero();
        SyncJob.of(Backup.latest(folder, "target"), service.table("restored"))
                .createTable(true)
                .keepTimestamp("Was")
                .run();
        ImportJob.of(folder.resolve("out.csv"), service.table("imported"))
                .createTable(true)
                .rejects(folder.resolve("r.csv"))
                .keepTimestamp("Was")
                .run();
        assertThat(Stream.of("synced", "restored", "imported").map(kept)).containsOnly(old);

        badUpdate().run();
        undo().keepTimestamp("Was").run();
        assertThat(kept.apply("target")).isEqualTo(old);
        UpdateJob.of(target).set("N", 11).keepTimestamp("Was").run();
        assertThat(kept.apply("target")).isEqualTo(old);

        source.upsert(row("p", "r0", "N", 1));
        Instant written = source.get("p", "r0").orElseThrow().timestamp().orElseThrow();
        assertThat(UpdateJob.of(source).set("Other", 2).keepTimestamp("N").run().failed())
                .isOne();
        UpdateJob.of(source).set("N", 2).keepTimestamp("Was").run();
        assertThat(kept.apply("source")).isEqualTo(written);
    }

    @Test
    void theCheckpointOfAJobThatWasUndoneNoLongerCounts() {
        Path checkpoint = folder.resolve("checkpoint");
        badUpdate().checkpoint(checkpoint).run();
        undo().run();
        UpdateJob again = badUpdate().undoLog(folder.resolve("second.undo"));
        assertRefused(again.checkpoint(checkpoint).skipIfComplete(), TransferReason.BAD_CHECKPOINT, "undone");
        assertThat(again.checkpoint(checkpoint, true).run().changed()).isEqualTo(4);
    }

    @Test
    void twoJobsAreUndoneEvenAfterATryInTheWrongOrder() {
        Path later = folder.resolve("later.undo");
        badUpdate().run();
        badUpdate().set("More", 1).undoLog(later).run();
        assertThat(counts(undo())).isEqualTo("0 0 4");
        UndoJob.of(later, service).keepTimestamp("Was").run();
        assertThat(counts(undo().sameValues(true).keepTimestamp("Was"))).isEqualTo("4 0 0");
        assertThat(rows())
                .filteredOn(row -> row.partitionKey().equals("p"))
                .map(row -> row.getInt("N"))
                .containsExactly(0, 1, 2, 3);
    }

    @Test
    void aStoppedJobsLogIsRefusedToAnotherJobAndADroppedTableHoldsUpNoOther() {
        fill(source, 3);
        List<Entity> before = rows();
        try (UndoLog unfinished = UndoLog.at(log)) {
            DeleteJob.of(source, RowSelection.all()).undoLog(unfinished).run();
            badUpdate().undoLog(unfinished).run();
        }
        assertRefused(
                DeleteJob.of(target, RowSelection.all()).undoLog(log),
                TransferReason.UNDO_LOG_USED,
                "delete of source");
        source.delete();
        assertThatThrownBy(undo()::run).hasMessageContainingAll("source", "create");
        assertThat(rows()).isEqualTo(before);
    }

    @Test
    void keepingTheTimestampInAColumnOfTheSourceHidesNoDifference() {
        source.upsert(row("p", "r0", "N", 0, "Created", Instant.EPOCH));
        target.upsertMerge(row("p", "r0", "Created", Instant.EPOCH.plusSeconds(1)));
        assertThat(SyncJob.of(source, target).keepTimestamp("Created").run().changed())
                .isOne();
        assertRefused(
                SyncJob.of(source, service.table("third")).createTable(true).keepTimestamp("created"),
                TransferReason.TIMESTAMP_NAME_TAKEN);
    }
}
