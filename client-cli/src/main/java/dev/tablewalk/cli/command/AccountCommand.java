package dev.tablewalk.cli.command;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.TableService;
import dev.tablewalk.cli.option.AccountOptions;
import dev.tablewalk.cli.terminal.Terminal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

/** A command that talks to an account. */
abstract class AccountCommand implements Callable<Integer> {
    @ParentCommand
    private @Nullable RootCommand root;

    @Mixin
    private AccountOptions account = new AccountOptions();

    private final List<TableService> services = new ArrayList<>();

    /** Returns the exit code. */
    abstract int run(Terminal terminal) throws IOException;

    @Override
    public final Integer call() throws IOException {
        try {
            return run(terminal());
        } finally {
            services.forEach(TableService::close);
        }
    }

    private Terminal terminal() {
        return requireNonNull(root).terminal;
    }

    final TableService service() {
        return closedAtTheEnd(account.connect(terminal()));
    }

    /** The second account of a copy or a comparison, which is the first unless one is named. */
    final TableService target(@Nullable String connectionString) {
        return closedAtTheEnd(account.connectTarget(connectionString, terminal()));
    }

    private TableService closedAtTheEnd(TableService service) {
        services.add(service);
        return service;
    }
}
