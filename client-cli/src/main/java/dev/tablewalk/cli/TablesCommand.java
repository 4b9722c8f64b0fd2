package dev.tablewalk.cli;

import picocli.CommandLine.Command;

@Command(name = "tables", description = "Lists the tables.")
final class TablesCommand extends Connected {
    @Override
    int run(Shell shell) {
        list(service().tables(), shell);
        return 0;
    }

    /** Exact for a pipe, and harmless for a terminal. */
    static void list(Iterable<String> names, Shell shell) {
        boolean terminal = shell.outIsTerminal();
        for (String name : names) {
            shell.println(terminal ? Cells.visible(name) : name);
            shell.flush();
        }
    }
}
