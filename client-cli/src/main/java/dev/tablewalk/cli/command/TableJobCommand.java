package dev.tablewalk.cli.command;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.cli.option.AccountChoice;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** A job whose first argument is a table. */
abstract class TableJobCommand extends JobCommand {
    @Parameters(index = "0", paramLabel = "TABLE", description = "The table.")
    private String name = "";

    private @Nullable TableService changed;

    final Table table() {
        return service().table(name);
    }

    final Table tableToChange(AccountChoice choice) {
        return accountToChange(choice).table(name);
    }

    final TableService accountToChange(AccountChoice choice) {
        if (changed == null) changed = service(choice, null);
        return changed;
    }
}
