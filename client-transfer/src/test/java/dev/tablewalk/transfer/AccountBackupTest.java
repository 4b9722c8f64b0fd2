package dev.tablewalk.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.support.Await;
import dev.tablewalk.support.Golden;
import dev.tablewalk.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AccountBackupTest extends JobTest {
    static List<String> names(AccountBackup backup) {
        return backup.checked().tables().stream().map(Backup::table).toList();
    }

    AccountBackupJob job() {
        return AccountBackupJob.of(service, folder).listener(listener);
    }

    /** It is stopped once its first table is done. */
    void stoppedRun(AccountBackupJob job) {
        AtomicBoolean stop = new AtomicBoolean();
        assertThatThrownBy(job.onTable(table -> stop.set(true)).cancelWhen(stop::get)::run)
                .isInstanceOf(CancellationException.class);
    }

    @BeforeEach
    void seed() {
        fill(source, 5);
        fill(target, 5);
    }

    @Test
    void aRunThatWasStoppedIsNoBackupOfTheAccountAndPushesOutNone() {
        stoppedRun(job().keep(1));
        assertThatThrownBy(() -> AccountBackup.latest(folder)).hasMessageContaining("no whole backup");
        Instant whole = job().keep(1).run().backup().time();
        stoppedRun(job().keep(1));
        stoppedRun(job().keep(1));
        BackupJob.of(target, folder).keep(1).run();
        AccountBackup found = AccountBackup.latest(folder);
        assertThat(found.time()).isEqualTo(whole);
        assertThat(names(found)).containsExactly("source", "target");
        assertThat(found.hasLaterBackups()).isTrue();
        job().keep(1).run();
        assertThat(Backup.list(folder)).hasSize(2);
        assertThat(AccountBackup.times(folder)).hasSize(1);
    }

    @Test
    void aTableThatFailsLeavesNoWholeRun() throws IOException {
        Instant whole = job().run().backup().time();
        Files.writeString(Backup.latest(folder, "source").path().resolve("rows.jsonl.gz"), "damaged");
        List<String> failed = new ArrayList<>();
        assertRefused(
                job().onFailure((table, cause) -> failed.add(table)),
                TransferReason.BAD_BACKUP,
                "1 of 2 tables failed");
        assertThat(failed).containsExactly("source");
        assertThat(AccountBackup.times(folder)).containsExactly(whole);
        assertThatThrownBy(() -> AccountBackup.latest(folder).checked()).hasMessageContaining("cannot be used");
    }

    @Test
    void backupsWithoutAManifestServeUntilTheFirstRun() {
        BackupJob.of(source, folder).run();
        Instant then = BackupJob.of(target, folder).run().backup().time();
        Await.until(() -> Instant.now().isAfter(then.plusMillis(2)));
        stoppedRun(job());
        AccountBackup old = AccountBackup.latest(folder);
        assertThat(old.isRecorded()).isFalse();
        assertThat(old.time()).isEqualTo(then);
        target.delete();
        assertThat(names(job().keep(1).run().backup())).containsExactly("source");
        // Only the dropped table's is left from that time.
        assertThatThrownBy(() -> AccountBackup.asOf(folder, then)).hasMessageContaining("no whole backup");
    }

    @Test
    void whatReleasesWroteOpens() throws Exception {
        assertThat(AccountBackup.latest(Project.root().resolve("golden/1.1.0/backups"))
                        .checked()
                        .tables())
                .hasSize(1);
        for (Path golden : Golden.all(
                "account-backups", path -> AccountBackupJob.of(service, path).run())) {
            AccountBackup backup = AccountBackup.latest(golden);
            assertThat(backup.isRecorded()).isTrue();
            assertThat(names(backup)).containsExactly("source", "target");
            assertThat(VerifyJob.of(source, backup.tables().get(0)).run().equal())
                    .isEqualTo(5);
        }
    }

    @Test
    void aRestoreOfNothingNamesTheLastBackupThatHadSuchRows() {
        job().run();
        Instant last = job().run().backup().tables().get(0).time();
        source.deleteAll(source.query().partition("p1").scan());
        job().run();
        SyncJob restore = SyncJob.of(Backup.latest(folder, "source"), source).listener(listener);
        restore.run();
        assertThat(notices).doesNotContainKey(TransferReason.NOTHING_RESTORED);
        restore.rows(RowSelection.all().partition("p1")).run();
        assertThat(notices.remove(TransferReason.NOTHING_RESTORED))
                .contains("nothing was restored", "The last that has some is from " + last);
        restore.rows(RowSelection.all().partition("typo")).run();
        assertThat(notices.get(TransferReason.NOTHING_RESTORED)).contains("no other");
    }
}
