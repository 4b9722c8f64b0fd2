package dev.tablewalk.cli.command;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.testkit.EmbeddedTableService;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "serve",
        description = "Runs an in-memory Table service on 127.0.0.1 until Ctrl-C, and prints its connection string.",
        footer = {"%nExample:", "  tablewalk serve --port 0"})
final class ServeCommand implements Callable<Integer> {
    @ParentCommand
    private @Nullable RootCommand root;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "0 takes any free one. Default: ${DEFAULT-VALUE}, that of UseDevelopmentStorage=true.")
    private int port = 10002;

    @Override
    public Integer call() throws InterruptedException {
        Terminal terminal = requireNonNull(root).terminal;
        try (EmbeddedTableService server = EmbeddedTableService.start(port)) {
            terminal.println(server.connectionString());
            terminal.flush();
            terminal.note("Serving until Ctrl-C. The data is in memory alone.");
            Thread.currentThread().join();
        }
        return 0;
    }
}
