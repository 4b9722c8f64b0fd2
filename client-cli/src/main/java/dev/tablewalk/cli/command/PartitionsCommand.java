package dev.tablewalk.cli.command;

import dev.tablewalk.cli.terminal.Terminal;
import picocli.CommandLine.Command;

@Command(
        name = "partitions",
        description = "Lists a table's partition keys, skipping over the rows of big ones.",
        footer = {"%nExample:", "  tablewalk partitions books"})
final class PartitionsCommand extends TableCommand {
    @Override
    int run(Terminal terminal) {
        TablesCommand.list(table().partitionKeys(), terminal);
        return 0;
    }
}
