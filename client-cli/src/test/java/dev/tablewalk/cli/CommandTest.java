package dev.tablewalk.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Runs the command inside the test's JVM. */
abstract class CommandTest {
    @TempDir
    Path folder;

    String account = "";
    String name = "t" + UUID.randomUUID().toString().replace("-", "");
    Table table;
    String input = "";
    boolean terminal;

    void connect(String connectionString) {
        account = connectionString;
        table = table(name);
        table.create();
    }

    /** The table that the golden files were made from. */
    void seedGolden(EmbeddedTableService server) {
        name = "golden";
        connect(server.connectionString());
        CommandContract.ROWS.forEach(table::insert);
    }

    Table table(String tableName) {
        return TableService.fromConnectionString(account).table(tableName);
    }

    Jvm.Result run(Object... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exit = Main.run(
                terminal(out, err), Stream.of(args).map(String::valueOf).toArray(String[]::new));
        return new Jvm.Result(exit, out.toString(UTF_8), err.toString(UTF_8));
    }

    Map<String, String> environment() {
        return Map.of("AZURE_STORAGE_CONNECTION_STRING", account, "COLUMNS", "100");
    }

    Terminal terminal(OutputStream out, OutputStream err) {
        return new Terminal(
                environment(), new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, descriptor -> terminal);
    }

    Jvm.Result ok(Object... args) {
        Jvm.Result result = run(args);
        assertThat(result.exit()).as(result.err()).isZero();
        return result;
    }

    Jvm.Result load(Path file, Object... flags) {
        return run(Stream.concat(Stream.of("import", name, file, "--rejects", rejects()), Stream.of(flags))
                .toArray());
    }

    Path rejects() {
        return folder.resolve("rejects.csv");
    }

    Path file(String fileName, String text) throws IOException {
        return Files.writeString(folder.resolve(fileName), text);
    }

    static void assertMisused(Jvm.Result result, String message) {
        assertThat(result.exit()).as(result.err()).isEqualTo(2);
        assertThat(result.err()).contains(message).doesNotContain("\tat ");
    }

    static void assertFails(Jvm.Result result, String message) {
        assertThat(result.exit()).as(result.err()).isEqualTo(1);
        assertThat(result.err()).contains(message).doesNotContain("\tat ").hasLineCount(1);
    }

    /** The command in a process of its own. */
    ProcessBuilder process(Object... args) {
        ProcessBuilder command = Jvm.command(
                List.of(), Main.class, Stream.of(args).map(String::valueOf).toArray(String[]::new));
        command.environment().put("AZURE_STORAGE_CONNECTION_STRING", account);
        return command.directory(folder.toFile());
    }

    /** To the process, this looks like a disk that fills up. */
    static ProcessBuilder withFilesOfAtMost(int blocks, ProcessBuilder command) {
        command.command().addAll(0, List.of("sh", "-c", "ulimit -f " + blocks + "; exec \"$@\"", "sh"));
        return command;
    }

    /** The first count of this name in a summary. */
    static long number(String summary, String name) {
        return Pattern.compile("\"" + name + "\":(\\d+)")
                .matcher(summary)
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .findFirst()
                .orElseThrow();
    }
}
