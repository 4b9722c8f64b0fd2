package dev.tablewalk.cli.command;

import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.Words;
import picocli.CommandLine.Command;

@Command(
        name = "tables",
        description = "Lists the tables.",
        footer = {"%nExample:", "  tablewalk tables"})
final class TablesCommand extends AccountCommand {
    @Override
    int run(Terminal terminal) {
        list(service().tables(), terminal);
        return 0;
    }

    /** Exact for a pipe, and harmless for a terminal. */
    static void list(Iterable<String> names, Terminal terminal) {
        boolean escape = terminal.outIsTerminal();
        for (String name : names) {
            terminal.println(escape ? Words.printable(name) : name);
            terminal.flush();
        }
    }
}
