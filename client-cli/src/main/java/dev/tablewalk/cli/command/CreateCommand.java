package dev.tablewalk.cli.command;

import dev.tablewalk.Table;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "create",
        description = "Creates a table.",
        footer = {"%nExample:", "  tablewalk create books --if-missing"})
final class CreateCommand extends TableJobCommand {
    /** Azure blocks a dropped table's name for 40 seconds or more. */
    private static final Duration DELETION_WAIT = Duration.ofMinutes(2);

    @Option(names = "--if-missing", description = "It is no error if the table exists.")
    private boolean ifMissing;

    @Override
    int run(Terminal terminal, Summary summary) {
        Table table = table();
        summary.put("table", table.uri());
        // Asked first, since after a lost reply the service also says that the table exists.
        boolean existed = table.exists();
        if (existed && !ifMissing) {
            throw new IllegalStateException("The table " + table.uri() + " exists already; --if-missing accepts that");
        }
        if (!existed) table.createIfMissing(DELETION_WAIT);
        summary.put("created", !existed);
        terminal.note(existed ? "The table " + table.uri() + " exists already." : "Created " + table.uri() + ".");
        return 0;
    }
}
