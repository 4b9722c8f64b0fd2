package dev.tablewalk.cli.command;

import dev.tablewalk.Table;
import dev.tablewalk.cli.option.AccountChoice;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "drop",
        description = "Deletes a table with all its rows, after asking.",
        footer = {"%nExample:", "  tablewalk drop oldBooks"})
final class DropCommand extends TableJobCommand {
    @Option(names = "--yes", description = "Do not ask.")
    private boolean yes;

    @Mixin
    private AccountChoice account = new AccountChoice();

    @Override
    int run(Terminal terminal, Summary summary) throws IOException {
        Table table = tableToChange(account);
        summary.put("table", table.uri());
        if (!yes) {
            if (!table.exists()) throw new IllegalStateException("There is no table " + table.uri());
            if (!terminal.confirm("Drop " + table.uri() + " with all its rows?")) {
                terminal.problem("Nothing was dropped. --yes drops without asking.");
                return ExitCode.FAILED;
            }
        }
        table.delete();
        terminal.note("Dropped " + table.uri() + ".");
        return 0;
    }
}
