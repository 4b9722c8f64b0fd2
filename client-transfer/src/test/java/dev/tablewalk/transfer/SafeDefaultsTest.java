package dev.tablewalk.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tablewalk.TableService;
import dev.tablewalk.admin.AccountSas;
import dev.tablewalk.http.Credential;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Filter;
import dev.tablewalk.support.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ordinary slips and nightly repeats do no harm. */
class SafeDefaultsTest extends JobTest {
    Path state() {
        return folder.resolve("state");
    }

    @Test
    void anExportWithLastNightsCheckpointHoldsTonightsRows() {
        ExportJob nightly = ExportJob.of(source, folder.resolve("out.jsonl")).checkpoint(state());
        fill(source, 2);
        nightly.run();
        fill(source, 5);
        assertRefused(nightly, TransferReason.FILE_EXISTS);
        assertThat(nightly.skipIfComplete().run()).matches(result -> result.alreadyComplete() && result.rows() == 0);
        assertThat(nightly.overwrite(true).run().rows()).isEqualTo(5);
        assertThat(ExportJob.of(source, folder.resolve("next.jsonl"))
                        .checkpoint(state())
                        .run()
                        .rows())
                .isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tuesday.jsonl", "tuesday/monday.jsonl"})
    void aKilledDatedExportDoesNotBlockTheNextNight(String next) throws IOException {
        fill(source, 5);
        Files.createDirectory(folder.resolve("tuesday"));
        assertThatThrownBy(ExportJob.of(source, folder.resolve("monday.jsonl"))
                        .checkpoint(state())
                        .cancelWhen(() -> true)::run)
                .isInstanceOf(CancellationException.class);

        ExportJob.Result result = ExportJob.of(source, folder.resolve(next))
                .checkpoint(state())
                .listener(listener)
                .run();

        assertThat(result.rows()).isEqualTo(5);
        assertThat(result.runningSince()).isEmpty();
        assertThat(notices.get(TransferReason.ABANDONED)).contains("monday.jsonl.partial");
    }

    @Test
    void anExportDoesNotReplaceAnotherJobsCheckpoint() {
        fill(source, 1);
        CopyJob.of(source, target).checkpoint(state()).run();
        assertRefused(
                ExportJob.of(source, folder.resolve("out.jsonl")).checkpoint(state()), TransferReason.BAD_CHECKPOINT);
    }

    @Test
    void aResumedJobSaysSinceWhenItHasBeenRunning() {
        fill(source, 5);
        ExportJob job = ExportJob.of(source, folder.resolve("out.jsonl"))
                .checkpoint(state())
                .listener(listener);
        Instant before = Instant.now().minusMillis(1);
        assertThatThrownBy(job.cancelWhen(() -> true)::run).isInstanceOf(CancellationException.class);
        Instant after = Instant.now();

        Instant since = job.run().runningSince().orElseThrow();

        assertThat(since).isBetween(before, after);
        assertThat(notices.get(TransferReason.RESUMED)).contains(since.toString());
    }

    @Test
    void aFinishedCopyImportOrUpdateIsRefusedUnlessToldWhatToDo() throws IOException {
        fill(source, 3);
        CopyJob copy = CopyJob.of(source, target).checkpoint(folder.resolve("copy"));
        ImportJob load =
                importOf("in.csv", "PartitionKey,RowKey\nx,1\nx,bad/key\n").checkpoint(folder.resolve("import"));
        UpdateJob update = UpdateJob.of(source).set("A", 1).checkpoint(folder.resolve("update"));
        for (TransferJob<?, ?> job : List.of(copy, load, update)) {
            job.run();
            assertRefused(job, TransferReason.ALREADY_COMPLETE, "skipIfComplete()");
        }
        assertThat(copy.skipIfComplete().run()).matches(result -> result.alreadyComplete() && result.rows() == 0);
        assertThat(load.skipIfComplete().run())
                .matches(result -> result.alreadyComplete() && result.written() == 0 && result.rejectedBefore() == 1);
        assertThat(update.skipIfComplete().run()).matches(result -> result.alreadyComplete() && result.read() == 0);
        assertThat(copy.checkpoint(folder.resolve("copy"), true).run().rows()).isEqualTo(3);
    }

    List<TransferJob<?, ?>> destructiveJobs(RowSelection rows) {
        return List.of(
                DeleteJob.of(target, rows),
                DeleteJob.of(target, rows).dryRun(true),
                UpdateJob.of(target).set("A", 1).rows(rows),
                UpdateJob.of(target).set("A", 1).rows(rows).dryRun((before, after) -> {}),
                SyncJob.of(source, target).delete(true).rows(rows),
                SyncJob.of(BackupJob.of(source, folder).run().backup(), target).rows(rows));
    }

    @Test
    void aSlipStopsEachDestructiveJobBeforeItsFirstWrite() {
        fill(source, 3);
        fill(target, 9);
        server.clearRequests();
        for (String filter : List.of("not (n eq 1)", "not (N eq '1')", "N ge 0 or Colour eq 'red'")) {
            destructiveJobs(RowSelection.all().filter(filter))
                    .forEach(job -> assertRefused(job, TransferReason.DOUBTFUL_COLUMN, "allowColumn"));
        }
        RowSelection all = RowSelection.all().filter("N ge 0");
        for (RowSelection rows : List.of(
                all.partitionPrefix(""),
                all.rowPrefix(""),
                all.partitionFrom(""),
                all.rowUntil(""),
                all.partition(""))) {
            destructiveJobs(rows).forEach(job -> assertRefused(job, TransferReason.EMPTY_BOUND, "unset"));
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        target.deleteAll(all.partitionPrefix("").query(target).scan()));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> all.filter("N = 1"))
                .withMessageContaining("write eq");
        assertThat(server.requests()).allMatch(request -> request.method().equals("GET"));
    }

    @Test
    void aColumnThatOneSideOrOneRowHasIsNoSlip() {
        fill(source, 300);
        fill(target, 300);
        target.insert(row("z", "z", "Hold", true));
        for (TransferJob<?, ?> job : destructiveJobs(RowSelection.all().filter("Hold eq false"))) job.run();
        assertThat(target.query().count()).isEqualTo(301);
    }

    @Test
    void anUpdateChecksTheColumnsThatItChanges() {
        fill(source, 300);
        source.insert(row("z", "z", "Status", "old"));
        UpdateJob job = UpdateJob.of(source);
        for (UpdateJob slip : List.of(
                job.set("status", "new"),
                job.rename("N", "status"),
                job.remove("n"),
                job.cast("M", EdmType.INT64),
                job.rename("n", "Status"))) {
            assertRefused(slip, TransferReason.DOUBTFUL_COLUMN, "No row has a property");
        }
        assertThat(source.query()).allMatch(row -> row.names().size() == 1);

        assertThat(job.rename("Status", "status").run().changed()).isOne();
        assertThat(job.rename("Status", "status").run().changed()).isZero();
        assertThat(job.set("n", 1).allowColumn("n").run().changed()).isEqualTo(301);
    }

    @Test
    void theScopeAndTheCutoffAreToldFirst() {
        DeleteJob.of(source, RowSelection.all().partitionPrefix("eu").olderThan(Period.ofMonths(6)))
                .listener(listener)
                .run();
        assertThat(notices.get(TransferReason.SCOPE))
                .contains(
                        source.uri().toString(),
                        "starts with \"eu\"",
                        "before " + LocalDate.now(ZoneOffset.UTC).minusMonths(6));
    }

    @Test
    void aSyncDoesNotEmptyItsTargetUnasked() {
        fill(target, 150);
        SyncJob job = SyncJob.of(source, target).delete(true);
        assertRefused(job, TransferReason.WOULD_EMPTY, "has no rows", "allowEmptying");
        assertRefused(
                SyncJob.of(BackupJob.of(source, folder).run().backup(), target).delete(true),
                TransferReason.WOULD_EMPTY);
        source.insert(row("another", "table"));
        assertRefused(job, TransferReason.WOULD_EMPTY, "none of the target's keys");
        assertThat(target.query().count()).isEqualTo(150);

        assertThat(job.rows(RowSelection.all().partition("p0")).run().deleted()).isEqualTo(50);
        assertThat(job.allowEmptying(true).run().deleted()).isEqualTo(100);
    }

    @Test
    void aVerifyChoosesRowsAsASyncDoes() {
        fill(source, 6);
        RowSelection old = RowSelection.all()
                .filter(Filter.le(
                        "Timestamp",
                        source.query().stream()
                                .map(row -> row.timestamp().orElseThrow())
                                .max(Comparator.naturalOrder())
                                .orElseThrow()));
        source.insert(row("later", "row"));
        SyncJob.of(source, target).rows(old).run();
        assertThat(VerifyJob.of(source, target).rows(old).run())
                .matches(result -> result.equal() == 6 && result.different() == 0);

        ExportJob.of(source, folder.resolve("all.jsonl")).run();
        assertThat(VerifyJob.of(source, folder.resolve("all.jsonl"))
                        .rows(RowSelection.all().partition("p0").filter("N gt 0"))
                        .run())
                .matches(result -> result.equal() == 1 && result.different() == 0);
    }

    @Test
    void aSecondImportKeepsTheRejectsOfTheFirst() throws IOException {
        importOf("in.csv", "PartitionKey,RowKey\np,bad/first\n").run();
        importOf("in.csv", "PartitionKey,RowKey\np,bad/second\n").run();
        importOf("in.csv", "PartitionKey,RowKey\np,good\n").run();
        assertThat(folder.resolve("rejects.1.csv")).content().contains("bad/first");
        assertThat(folder.resolve("rejects.2.csv")).content().contains("bad/second");
        assertThat(folder.resolve("rejects.csv")).doesNotExist();
    }

    @Test
    void rowsThatAzureStorageEncryptedKeepTheirKeysAndNames() {
        source.insert(row("p", "r", "Secret", new byte[] {1}, "Plain", 1, "_ClientEncryptionMetadata1", "{}"));
        CopyJob copy = CopyJob.of(source, target);
        assertRefused(
                copy.template(RowTemplate.none().rowKey("x{RowKey}")), TransferReason.ENCRYPTED_ROWS, "decrypted");
        assertRefused(copy.template(RowTemplate.none().rename("Secret", "Hidden")), TransferReason.ENCRYPTED_ROWS);
        assertThat(UpdateJob.of(source).rename("Secret", "Hidden").run().failed())
                .isOne();
        assertThat(target.query()).isEmpty();
        assertThat(copy.template(RowTemplate.none().rename("Plain", "Clear"))
                        .run()
                        .rows())
                .isOne();
    }

    /** Removing the lock file lets a second run in, as a file system does that does not share locks. */
    @ParameterizedTest
    @CsvSource({"1,7", "7,1", "1,1"})
    void backupsThatOverlapWithoutLocksLeaveOneThatRestores(int firstKeeps, int secondKeeps) throws Exception {
        assumeTrue(source.dialect() == Dialect.STORAGE, "It knows the name of the lock");
        fill(source, 3);
        Path backups = folder.resolve("backups");
        BackupJob.of(source, backups).run();
        AtomicBoolean first = new AtomicBoolean(true);
        TransferListener overlapping = new TransferListener() {
            @Override
            public void onProgress(Progress progress) {
                if (!first.getAndSet(false)) return;
                try {
                    Files.delete(backups.resolve("source.tablewalk-lock"));
                    assertThat(Jvm.run(Jvm.command(
                                            List.of(),
                                            OtherMachine.class,
                                            server.connectionString(),
                                            backups.toString(),
                                            "" + secondKeeps))
                                    .exit())
                            .isZero();
                } catch (IOException | InterruptedException e) {
                    throw new AssertionError(e);
                }
            }
        };

        assertRefused(
                BackupJob.of(source, backups).keep(firstKeeps).listener(overlapping),
                TransferReason.IN_USE,
                "meanwhile");

        assertThat(Backup.list(backups))
                .isNotEmpty()
                .allSatisfy(
                        backup -> assertThat(VerifyJob.of(source, backup).run().different())
                                .isZero());
    }

    public static final class OtherMachine {
        public static void main(String[] args) {
            BackupJob.of(TableService.fromConnectionString(args[0]).table("source"), Path.of(args[1]))
                    .keep(Integer.parseInt(args[2]))
                    .run();
        }
    }

    @Test
    void aDamagedBackupDoesNotCountAsOneOfThoseKept() throws IOException {
        fill(source, 3);
        Backup good = BackupJob.of(source, folder).run().backup();
        Files.delete(
                BackupJob.of(source, folder).full(true).run().backup().path().resolve("rows.jsonl.gz"));
        BackupJob.of(source, folder).full(true).keep(2).run();
        assertThat(good.contents().rows()).isEqualTo(3);
    }

    /** The embedded service ignores case, so a proxy gives the second table another name there. */
    @Test
    void cosmosTablesThatDifferInCaseAreKeptApart() {
        assumeTrue(source.dialect() == Dialect.STORAGE, "It makes its own Cosmos DB");
        server.put("upper", "p", "upper", Map.of());
        server.put("orders", "p", "lower", Map.of());
        String sas = service.sas(AccountSas.of("rl", "sco", Instant.now().plusSeconds(600)));
        TableService cosmos = TableService.builder()
                .endpoint(server.endpoint())
                .credential(Credential.sas(sas))
                .dialect(Dialect.COSMOS)
                .httpClient(new OkHttpClient.Builder()
                        .addInterceptor(chain -> chain.proceed(chain.request()
                                .newBuilder()
                                .url(chain.request().url().toString().replace("/Orders", "/upper"))
                                .build()))
                        .build())
                .build();
        for (String name : List.of("Orders", "orders")) {
            BackupJob.of(cosmos.table(name), folder).keep(1).run();
        }

        assertThat(Backup.list(folder)).extracting(Backup::table).containsExactlyInAnyOrder("Orders", "orders");
        SyncJob.of(Backup.latest(folder, "Orders"), target).run();
        assertThat(target.query()).containsExactly(row("p", "upper"));
        assertThatThrownBy(() -> Backup.latest(folder, "ORDERS")).isInstanceOf(TransferException.class);
    }

    @Test
    void aNewColumnIsComparedWithTheRowsOfAllListedPartitions() {
        source.insert(row("a", "1"));
        source.insert(row("b", "1", "Status", "old"));
        assertRefused(
                UpdateJob.of(source)
                        .rows(RowSelection.all().filter(Filter.in("PartitionKey", List.of("a", "b"))))
                        .set("status", "new"),
                TransferReason.DOUBTFUL_COLUMN);
        assertThat(source.query()).noneMatch(row -> row.has("status"));
    }

    @Test
    void aFolderIsNamedAsOne() {
        assertRefused(ImportJob.of(folder, target), TransferReason.BAD_FILE, "is a folder");
    }
}
