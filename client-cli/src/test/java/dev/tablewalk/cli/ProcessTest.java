package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.support.Await;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.support.KeyShape;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import dev.tablewalk.testkit.Faults;
import dev.tablewalk.testkit.Outage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a real process can show: signals, pipes and a disk that takes no more. */
@ExtendWith(EmbeddedTableExtension.class)
@DisabledOnOs(OS.WINDOWS)
class ProcessTest extends CommandTest {
    static final int ROWS = 30_000;
    EmbeddedTableService server;
    Path checkpoint;

    @BeforeEach
    void seed(EmbeddedTableService server) {
        this.server = server;
        connect(server.connectionString());
        checkpoint = folder.resolve("checkpoint");
        KeyShape.MID_SIZED_PARTITIONS.generate(
                ROWS, 1, (partition, row) -> server.put(name, partition, row, Map.of("L", 1L, "S", row)));
    }

    /** Lets the command save some progress and do a little more, and then signals it. */
    int stop(boolean kill, String progress, Object... args) throws Exception {
        Process process = process(args).start();
        try {
            Await.until(() -> !process.isAlive()
                    || (Files.exists(checkpoint)
                            && Pattern.compile(progress)
                                    .matcher(Files.readString(checkpoint))
                                    .find()));
            long requests = server.requestCount();
            Await.until(() -> !process.isAlive() || server.requestCount() >= requests + 10);
            // The JVM treats TERM as it does Ctrl-C, which a background job would ignore.
            if (kill) {
                process.toHandle().destroyForcibly();
            } else {
                process.toHandle().destroy();
            }
            return process.waitFor();
        } finally {
            process.destroyForcibly();
            server.faults(Faults.none());
        }
    }

    @ParameterizedTest
    @CsvSource({"out.jsonl.gz,true", "out.csv,false"})
    void aStoppedExportResumesWithEachRowOnce(String fileName, boolean kill) throws Exception {
        Path file = folder.resolve(fileName);
        Object[] args = {"export", name, file, "--checkpoint", checkpoint, "--parallelism", 2, "--page-size", 200};
        server.faults(Faults.none().latency(Duration.ofMillis(100)));
        assertThat(stop(kill, "length=\\d{4}", args)).isEqualTo(kill ? 137 : 143);
        assertThat(file).doesNotExist();
        long requests = server.requestCount();
        ok(args);
        assertThat(server.requestCount() - requests).isLessThan(ROWS / 200);
        assertThat(ok("verify", name, file).err()).isEqualTo("Equal: 30,000 rows.\n");
    }

    @Test
    void aKilledImportResumesAndItsTotalsAddUp() throws Exception {
        Path file = folder.resolve("in.jsonl");
        ok("export", name, file);
        Files.writeString(file, "bad first\n" + Files.readString(file) + "bad last\n");
        Object[] args = {
            "import", "target", file, "--create", "--checkpoint", checkpoint, "--rejects", rejects(), "--parallelism", 4
        };
        server.faults(Faults.none().latency(Duration.ofMillis(30)));
        assertThat(stop(true, "read=20000", args)).isEqualTo(137);
        assertThat(run(args).err()).startsWith("Read 30,002 rows: 30,000 written, 0 skipped, 2 rejected.");
        assertThat(rejects()).content().hasLineCount(3);
        ok("verify", name, "target");
    }

    @Test
    void aKilledCopyResumes() throws Exception {
        Object[] args = {"copy", name, "target", "--create", "--checkpoint", checkpoint};
        server.faults(Faults.none().latency(Duration.ofMillis(500)));
        assertThat(stop(true, "scan=[^&]{200}", args)).isEqualTo(137);
        assertThat(ok(args).err()).startsWith("Copied 30,000 rows.\n");
        ok("verify", name, "target");
    }

    @Test
    void aDiskThatTakesNoMoreLosesNothing() throws Exception {
        Path file = file("out.jsonl", "the last backup");
        Object[] args = {"export", name, file, "--force", "--checkpoint", checkpoint};

        assertFails(Jvm.run(withFilesOfAtMost(1000, process(args))), "Cannot write " + file + ".partial");
        assertThat(file).hasContent("the last backup");
        ok(args);
        ok("verify", name, file);
    }

    @Test
    void aCommandSaysThatItWaitsForASilentServer() throws Exception {
        server.outage(Outage.SILENCE, Duration.ofMinutes(10));
        Process process = process("export", name, folder.resolve("rows.jsonl"), "--max-wait", "40s")
                .start();
        try {
            assertThat(process.errorReader().readLine()).startsWith("Waiting for the service (no reply)");
        } finally {
            process.destroyForcibly();
            server.outage(Outage.SILENCE, Duration.ZERO);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"import", "copy", "export", "delete"})
    void aCommandThatIsWaitingSaysSoAndObeysSigterm(String command) throws Exception {
        Path file = folder.resolve("rows.jsonl");
        ok("export", name, file);
        Object[] args = switch (command) {
            case "import" -> new Object[] {"import", "target", file, "--create", "--checkpoint", checkpoint};
            case "copy" -> new Object[] {"copy", name, "target", "--create", "--checkpoint", checkpoint};
            case "export" ->
                new Object[] {
                    "export", name, folder.resolve("again.jsonl"), "--checkpoint", checkpoint, "--page-size", 100
                };
            default -> new Object[] {"delete", name, "--all", "--yes"};
        };
        server.faults(Faults.none().latency(Duration.ofMillis(100)));
        long before = server.requestCount();
        Process process = process(args).start();
        try {
            Await.until(() -> server.requestCount() > before + 15);
            server.outage(Outage.DISCONNECT, Duration.ofMinutes(10));
            assertThat(process.errorReader()
                            .lines()
                            .filter(line -> !line.startsWith("Deleting from"))
                            .findFirst()
                            .orElseThrow())
                    .startsWith("Waiting for the service (ConnectionFailed)");
            process.toHandle().destroy();
            assertThat(process.errorReader().lines()).endsWith("Stopped before the end.");
            assertThat(process.waitFor()).isEqualTo(143);
        } finally {
            process.destroyForcibly();
        }
        server.outage(Outage.DISCONNECT, Duration.ZERO);
        server.faults(Faults.none());
        ok(args);
        if (command.equals("delete")) {
            assertThat(table.query().count()).isZero();
        } else {
            ok("verify", name, command.equals("export") ? folder.resolve("again.jsonl") : "target");
        }
    }

    @Test
    void aClosedPipeEndsItQuietly() throws Exception {
        Process process = process("query", name).start();
        assertThat(process.inputReader().readLine()).startsWith("PartitionKey");
        process.inputReader().close();
        assertThat(process.getErrorStream()).isEmpty();
        assertThat(process.waitFor()).isZero();
        assertThat(server.requestCount()).isLessThan(10);

        table("empty").create();
        Process verify = process("verify", name, "empty").start();
        verify.getInputStream().close();
        assertThat(verify.getErrorStream()).isEmpty();
        assertThat(verify.waitFor()).isEqualTo(4);
    }

    @Test
    void serveGivesAnAccount() throws Exception {
        Process process = process("serve", "--port", 0).start();
        try {
            connect(process.inputReader().readLine());
            assertThat(ok("tables").out()).isEqualTo(name + "\n");
        } finally {
            process.destroyForcibly();
        }
    }
}
