package dev.tablewalk.cli.command;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "serve",
        description = "Runs a Table service on 127.0.0.1 until Ctrl-C, and prints its connection string.",
        footer = {"%nExample:", "  tablewalk serve --data tables --seed books.jsonl authors.csv"})
final class ServeCommand implements Callable<Integer> {
    @ParentCommand
    private @Nullable RootCommand root;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "0 takes any free one. Default: ${DEFAULT-VALUE}, that of UseDevelopmentStorage=true.")
    private int port = 10002;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Keep the tables in this folder. By default they are in memory alone.")
    private @Nullable Path folder;

    @Option(
            names = "--seed",
            arity = "1..*",
            paramLabel = "FILE",
            description = "Import each file into a table of its name, unless that table exists.")
    private List<Path> seeds = new ArrayList<>();

    @Override
    public Integer call() throws InterruptedException, IOException {
        Terminal terminal = requireNonNull(root).terminal;
        Seeds tables = new Seeds(seeds, folder);
        try (EmbeddedTableService server =
                folder == null ? EmbeddedTableService.start(port) : EmbeddedTableService.start(port, folder)) {
            tables.load(server.connectionString(), terminal);
            terminal.windDownOnStop(true);
            terminal.println(server.connectionString());
            terminal.flush();
            terminal.note("Serving until Ctrl-C. The data is in " + requireNonNullElse(folder, "memory alone") + ".");
            // Closing the service leaves its folder as one tidy file.
            while (!terminal.stopRequested()) Thread.sleep(100);
        }
        return 0;
    }
}
