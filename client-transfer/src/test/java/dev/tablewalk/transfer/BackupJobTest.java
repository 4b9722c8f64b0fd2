package dev.tablewalk.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tablewalk.http.Dialect;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.support.Golden;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class BackupJobTest extends JobTest {
    Backup backUp() {
        return BackupJob.of(source, folder).run().backup();
    }

    /** The rows of the golden backups: all the samples, and then one changed and one deleted. */
    void makeChain(Path root) {
        samples().forEach(source::insert);
        BackupJob.of(source, root).run();
        source.deleteIfExists("a", "bare");
        EntityKey first = samples().get(0).key();
        source.upsert(row(first.partitionKey(), first.rowKey(), "Changed", true));
        BackupJob.of(source, root).run();
    }

    @Test
    void theBackupsOfEveryReleaseRestore() throws Exception {
        assumeTrue(source.dialect() == Dialect.STORAGE, "Cosmos DB has no empty keys");
        for (Path root : Golden.all("backups", this::makeChain)) {
            List<Backup> backups = Backup.list(root);
            assertThat(backups).extracting(Backup::isFull).containsExactly(true, false);
            SyncJob.of(backups.get(0), target).delete(true).run();
            assertThat(target.query()).containsExactlyElementsOf(SampleRows.ROWS);
            SyncJob.of(backups.get(1), target).delete(true).run();
            assertThat(target.query())
                    .containsExactly(row("", "", "Changed", true), SampleRows.ROWS.get(1), SampleRows.ROWS.get(2));
        }
    }

    @Test
    void anIncrementHoldsOnlyTheChanges() {
        makeChain(folder);
        Backup.Contents contents = Backup.latest(folder, source.dialect() == Dialect.STORAGE ? "SOURCE" : "source")
                .contents();
        assertThat(List.of(contents.rows(), contents.written(), contents.deleted()))
                .containsExactly(3L, 1L, 1L);
        source.insert(row("a", "bare"));
        SyncJob.of(backUp(), target)
                .rows(RowSelection.all().partition("a").filter("RowKey eq 'bare'"))
                .run();
        assertThat(target.query()).containsExactly(row("a", "bare"));
    }

    @Test
    void damageToAnyFileIsFoundBeforeTheFirstWrite() throws IOException {
        makeChain(folder);
        SyncJob restore = SyncJob.of(Backup.latest(folder, "source"), service.table("restored"))
                .createTable(true);
        for (Backup backup : Backup.list(folder)) {
            for (String name : List.of("manifest.txt", "rows.jsonl.gz", "deleted.jsonl.gz")) {
                Path file = backup.path().resolve(name);
                byte[] whole = Files.readAllBytes(file);
                byte[] flipped = whole.clone();
                flipped[whole.length / 2] ^= 1;
                for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, whole.length / 2), new byte[0])) {
                    Files.write(file, damaged);
                    assertRefused(
                            restore, TransferReason.BAD_BACKUP, backup.path().toString());
                }
                Files.delete(file);
                assertRefused(restore, TransferReason.BAD_BACKUP, name + " is missing");
                Files.write(file, whole);
            }
        }
        Files.move(Backup.list(folder).get(0).path(), folder.resolve("elsewhere"));
        assertRefused(restore, TransferReason.BAD_BACKUP, "number 1, which is missing");
        assertThat(service.table("restored").exists()).isFalse();

        assertRefused(BackupJob.of(source, folder), TransferReason.NEEDS_FULL_BACKUP, "full(true)");
        assertThat(VerifyJob.of(
                                source,
                                BackupJob.of(source, folder).full(true).run().backup())
                        .run()
                        .different())
                .isZero();
    }

    @Test
    void keepingSomeNeverBreaksAChain() {
        for (int day = 1; day <= 12; day++) {
            source.insert(row("p", "day" + day));
            BackupJob.of(source, folder).keep(3).run();
            List<Backup> kept = Backup.list(folder);
            assertThat(kept).hasSizeBetween(Math.min(day, 3), 5);
            for (int age = 0; age < kept.size(); age++) {
                assertThat(VerifyJob.of(source, kept.get(kept.size() - 1 - age))
                                .run()
                                .equal())
                        .isEqualTo(day - age);
            }
        }
    }

    @Test
    void aMissingTableMakesNoBackup() {
        fill(source, 3);
        Backup only = backUp();
        assertThatThrownBy(() -> Backup.asOf(folder, "source", only.time().minusMillis(1)))
                .hasMessageContaining("the oldest is from");
        source.delete();
        assertThatThrownBy(this::backUp).isInstanceOf(TableNotFoundException.class);
        assertThat(Backup.list(folder)).hasSize(1);
    }

    @Test
    void aRestoreOfRecentRowsUndoesRecentDamage() {
        fill(source, 3);
        Backup backup = backUp();
        Instant before = source.query().stream()
                .map(row -> row.timestamp().orElseThrow())
                .max(Instant::compareTo)
                .orElseThrow();
        List<Entity> whole = source.query().stream().toList();
        source.upsert(row("p0", "r0", "N", -1));
        source.insert(row("p0", "added"));
        SyncJob.of(backup, source)
                .rows(RowSelection.all().filter(Filter.gt("Timestamp", before)))
                .delete(true)
                .run();
        assertThat(source.query()).containsExactlyElementsOf(whole);
    }
}
