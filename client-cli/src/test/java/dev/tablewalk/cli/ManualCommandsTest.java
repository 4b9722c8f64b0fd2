package dev.tablewalk.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tablewalk.model.Entity;
import dev.tablewalk.support.Jvm;
import dev.tablewalk.support.Project;
import dev.tablewalk.testkit.EmbeddedTableExtension;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each block of commands in the manual, through a real shell, on an account with the tables and files that the manual speaks of. */
@EnabledOnOs({OS.LINUX, OS.MAC})
@ExtendWith(EmbeddedTableExtension.class)
class ManualCommandsTest extends CommandTest {
    static final Pattern BLOCK = Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL);

    /** These build the command, or name accounts, and the test has done both. */
    static final Pattern SET_UP = Pattern.compile("^(mvn |alias |export \\w+_CONNECTION_STRING=).*", Pattern.MULTILINE);

    /** A user would answer the questions, and would leave the service running. */
    static final String SHELL = """
set -eo pipefail
java=("$@")
tablewalk() {
  case "$1 $*" in
    serve*) mkfifo ready; "${java[@]}" "$@" --port 0 > ready & read -r started < ready; kill $!; wait $! || true ;;
    *--yes* | *--dry-run*) "${java[@]}" "$@" ;;
    delete* | undo*) "${java[@]}" "$@" --yes ;;
    *) "${java[@]}" "$@" ;;
  esac
}
psql() { printf 'customer,id,total\\nann,1,9.5\\n'; }
""";

    static List<String> blocks() throws IOException {
        List<Path> pages = new ArrayList<>(List.of(Project.root().resolve("README.md")));
        try (Stream<Path> docs = Files.list(Project.root().resolve("docs"))) {
            docs.filter(page -> page.toString().endsWith(".md")).sorted().forEach(pages::add);
        }
        List<String> blocks = new ArrayList<>();
        for (Path page : pages) {
            BLOCK.matcher(Files.readString(page))
                    .results()
                    .map(block -> block.group(1))
                    .filter(block -> block.contains("tablewalk "))
                    .forEach(blocks::add);
        }
        return blocks;
    }

    @ParameterizedTest
    @MethodSource("blocks")
    void everyCommandSucceeds(String block, EmbeddedTableService server) throws Exception {
        account = server.connectionString();
        server.put(
                "orders",
                "eu",
                "2024",
                Map.of("Status", "open", "Total", 5, "Qty", 1, "Customer", "ann", "CustomerId", 1));
        server.put("customers", "eu", "1", Map.of("Name", "Ann", "CustomerId", 1));
        server.put("events", "p", "r", Map.of());
        server.put("books", "p", "r", Map.of("Author", "Austen", "Pages", 300, "Sold", 6000));
        writeFiles(block);
        ProcessBuilder command = process();
        command.command().addAll(0, List.of("bash", "-c", SHELL + script(block), "bash"));
        try (EmbeddedTableService second = EmbeddedTableService.start()) {
            if (block.contains("TABLEWALK_TARGET_CONNECTION_STRING")) {
                command.environment().put("TABLEWALK_TARGET_CONNECTION_STRING", second.connectionString());
            }
            Jvm.Result result = Jvm.run(command);
            assertThat(result.exit()).as(result.err()).isZero();
        }
    }

    /** The backups are of today, so the manual's date would find none. */
    static String script(String block) {
        return SET_UP.matcher(block).replaceAll("").replace("--as-of 2024-02-29", "--as-of 2999-01-01");
    }

    void writeFiles(String block) throws IOException {
        file("books.csv", "PartitionKey,RowKey,Title\nfiction,1,Emma\n");
        file("authors.csv", "PartitionKey,RowKey\na,Austen\n");
        file("books.jsonl", "{\"PartitionKey\":\"p\",\"RowKey\":\"r\"}\n");
        Files.createDirectory(folder.resolve("logs"));
        file("logs/u_ex240229.log", "#Fields: date time cs-uri-stem time-taken\n2024-02-29 13:05:00 /a 15\n");
        if (block.contains("sales.parquet")) {
            table("regions").create();
            table("regions")
                    .insert(Entity.builder("p", "r")
                            .set("region", "eu")
                            .set("id", 1)
                            .build());
            ok("export", "regions", folder.resolve("sales.parquet"));
        }
        if (block.contains("backups")) ok("backup", folder.resolve("backups"));
    }
}
