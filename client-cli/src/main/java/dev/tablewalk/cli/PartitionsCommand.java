package dev.tablewalk.cli;

import picocli.CommandLine.Command;

@Command(name = "partitions", description = "Lists a table's partition keys, skipping over the rows of big ones.")
final class PartitionsCommand extends OnTable {
    @Override
    int run(Shell shell) {
        TablesCommand.list(table().partitionKeys(), shell);
        return 0;
    }
}
