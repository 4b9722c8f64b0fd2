package dev.tablewalk.cli.command;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.TableService;
import dev.tablewalk.cli.option.AccountChoice;
import dev.tablewalk.cli.option.AccountOptions;
import dev.tablewalk.cli.option.OutputOptions;
import dev.tablewalk.cli.option.TargetOptions;
import dev.tablewalk.cli.terminal.Terminal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** A command that talks to an account. */
abstract class AccountCommand implements Callable<Integer> {
    @ParentCommand
    private @Nullable RootCommand root;

    @Spec
    private CommandLine.Model.@Nullable CommandSpec spec;

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Mixin
    private AccountOptions account = new AccountOptions();

    private final List<TableService> services = new ArrayList<>();
    private @Nullable TableService first;

    /** Returns the exit code. */
    abstract int run(Terminal terminal) throws IOException;

    @Override
    public final Integer call() throws IOException {
        try {
            output.applyTo(terminal());
            return run(terminal());
        } finally {
            services.forEach(TableService::close);
        }
    }

    private Terminal terminal() {
        return requireNonNull(root).terminal;
    }

    final String commandName() {
        return requireNonNull(spec).name();
    }

    /** There is one for the whole command, so that its reads and writes share one pace. */
    final TableService service() {
        if (first == null) first = closedAtTheEnd(account.connect(terminal()));
        return first;
    }

    /** The account that a command changes. It refuses to guess between two. */
    final TableService service(AccountChoice choice, @Nullable String target) {
        return closedAtTheEnd(choice.connect(account, target, terminal()));
    }

    /** The second account of a copy or a comparison, which is the first unless one is named. */
    final TableService target(TargetOptions target) {
        String given = target.connectionString();
        boolean named = given != null || terminal().environment().containsKey(AccountOptions.TARGET_VARIABLE);
        return named ? closedAtTheEnd(account.connectTarget(given, terminal())) : service();
    }

    /** The same where it must be another. */
    final TableService otherAccount(TargetOptions options) {
        TableService target = target(options);
        if (AccountOptions.areSame(service(), target)) {
            throw new IllegalArgumentException("The source and the target are the same account, "
                    + JobCommand.accountOf(target) + "; give --target-connection-string");
        }
        return target;
    }

    private TableService closedAtTheEnd(TableService service) {
        services.add(service);
        return service;
    }
}
