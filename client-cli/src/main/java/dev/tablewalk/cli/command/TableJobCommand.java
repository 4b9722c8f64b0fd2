package dev.tablewalk.cli.command;

import dev.tablewalk.Table;
import dev.tablewalk.cli.option.AccountChoice;
import picocli.CommandLine.Parameters;

/** A job whose first argument is a table. */
abstract class TableJobCommand extends JobCommand {
    @Parameters(index = "0", paramLabel = "TABLE", description = "The table.")
    private String name = "";

    final Table table() {
        return service().table(name);
    }

    final Table tableToChange(AccountChoice choice) {
        return service(choice, null).table(name);
    }
}
