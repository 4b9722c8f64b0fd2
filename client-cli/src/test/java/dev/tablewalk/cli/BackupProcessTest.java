package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.model.Entity;
import dev.tablewalk.support.Await;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.transfer.Backup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups that are killed, overlap, or meet a full disk. */
@ExtendWith(EmbeddedTableExtension.class)
@DisabledOnOs(OS.WINDOWS)
class BackupProcessTest extends CommandTest {
    EmbeddedTableService server;
    Path backups;
    Path unfinished;

    @BeforeEach
    void seed(EmbeddedTableService server) {
        this.server = server;
        connect(server.connectionString());
        backups = folder.resolve("backups");
        unfinished = backups.resolve(name).resolve("unfinished.partial");
        write(0);
        ok("backup", backups);
    }

    void write(int version) {
        Random random = new Random(version);
        for (int i = 0; i < 2000; i++) {
            server.put(
                    name,
                    "p" + i % 7,
                    "r" + i,
                    Map.of("Version", version, "Id", new UUID(random.nextLong(), random.nextLong())));
        }
    }

    /** -Dkills=100 makes a longer run. */
    @Test
    void aKillAtAnyMomentLeavesOnlyWholeBackups() throws Exception {
        Random random = new Random(1);
        for (int round = 1; round <= Integer.getInteger("kills", 4); round++) {
            write(round);
            long requests = server.requestCount();
            Process process = process("backup", backups, name, "--keep", 2).start();
            Await.until(() -> !process.isAlive() || server.requestCount() > requests);
            process.waitFor(random.nextInt(600), TimeUnit.MILLISECONDS);
            process.destroyForcibly().waitFor();
            assertThat(Backup.list(backups)).isNotEmpty().allSatisfy(backup -> {
                ok("restore", backups, name, "--as-of", backup.time(), "--into", "restored", "--create");
                List<Entity> rows = table("restored").query().stream().toList();
                assertThat(rows)
                        .hasSize(2000)
                        .extracting(row -> row.getInt("Version"))
                        .containsOnly(rows.get(0).getInt("Version"));
            });
        }
        ok("backup", backups, name);
        ok("verify", name, backups);
        assertThat(unfinished).doesNotExist();
    }

    @Test
    void aFullDiskLeavesTheEarlierBackups() throws Exception {
        server.put(name, "p", "new", Map.of());
        assertFails(Jvm.run(withFilesOfAtMost(20, process("backup", backups, "--full"))), "Cannot write " + unfinished);
        assertThat(unfinished).doesNotExist();
        assertThat(Backup.list(backups)).hasSize(1);
        assertThat(run("verify", name, backups).out()).hasLineCount(1).contains("new", "only in source");
    }

    @ParameterizedTest
    @ValueSource(strings = {"backup", "export", "export with a checkpoint"})
    void theSecondOfTwoOverlappingRunsIsRefused(String job) throws Exception {
        Path file = folder.resolve("rows.jsonl");
        Object[] args = switch (job) {
            case "backup" -> new Object[] {"backup", backups, name};
            case "export" -> new Object[] {"export", name, file};
            default -> new Object[] {"export", name, file, "--checkpoint", folder.resolve("checkpoint")};
        };
        server.faults(Faults.none().latency(Duration.ofMillis(200)).emptyPages(1));
        Process first = process(args).start();
        try {
            Await.until(() -> Files.exists(job.equals("backup") ? unfinished : folder.resolve("rows.jsonl.partial")));
            // Twice, since a refused run must not release the lock on its way out.
            assertFails(run(args), "nother");
            assertFails(run(args), "nother");
            server.faults(Faults.none());
            assertThat(first.waitFor()).isZero();
        } finally {
            first.destroyForcibly();
        }
        ok("verify", name, job.equals("backup") ? backups : file);
    }
}
