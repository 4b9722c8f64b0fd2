package dev.tablewalk.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tablewalk.Checkpoint;
import dev.tablewalk.Table;
import dev.tablewalk.transfer.internal.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What other file systems do, as far as this one can be made to do it. */
class FileSystemsTest extends JobTest {
    @Test
    @EnabledOnOs(OS.LINUX)
    void aFolderThatCannotBeSyncedIsNoFailure() {
        // Like a CIFS share, this file system answers that with EINVAL.
        assertThatCode(() -> Folders.sync(Path.of("/proc"))).doesNotThrowAnyException();
        assertThatThrownBy(() -> Folders.sync(folder.resolve("missing"))).isInstanceOf(NoSuchFileException.class);
    }

    @Test
    void aRenameThatIsRefusedForAMomentIsTriedAgain() throws Exception {
        Path file = Files.createDirectory(folder.resolve("checkpoint"));
        CompletableFuture<Boolean> freed = CompletableFuture.supplyAsync(
                file.toFile()::delete, CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS));
        Checkpoint.file(file).save("state");
        assertThat(freed.get()).isTrue();
        assertThat(file).hasContent("state");
    }

    @Test
    void aTableNamedAsADeviceGetsAFolderThatWindowsAllows() throws IOException {
        Table con = service.table("con");
        fill(con, 3);
        AccountBackupJob.of(service, folder).run();
        assertThat(folder.resolve("con")).doesNotExist();
        assertThat(AccountBackup.latest(folder).checked().tables()).hasSize(3);
        assertThat(VerifyJob.of(con, Backup.latest(folder, "con")).run().equal())
                .isEqualTo(3);

        // A folder with the plain name, as 1.1.0 made it, goes on being used.
        Files.move(Backup.latest(folder, "con").path().getParent(), folder.resolve("con"));
        assertThat(BackupJob.of(con, folder).run().backup().path()).hasParent(folder.resolve("con"));
    }
}
