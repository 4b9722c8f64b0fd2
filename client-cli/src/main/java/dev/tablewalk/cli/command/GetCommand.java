package dev.tablewalk.cli.command;

import dev.tablewalk.Table;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "get",
        description = "Prints one row, with its types. If there is none, the exit code is 5.",
        footer = {"%nExample:", "  tablewalk get books fiction 0042"})
final class GetCommand extends TableCommand {
    @Parameters(index = "1", paramLabel = "PARTITION_KEY", description = "The row's PartitionKey.")
    private String partitionKey = "";

    @Parameters(
            index = "2",
            paramLabel = "ROW_KEY",
            description = "Its RowKey. Put -- before the keys if one starts with a dash.")
    private String rowKey = "";

    @Mixin
    private RowPrinter printer = new RowPrinter(RowPrinter.Layout.VERTICAL);

    @Override
    int run(Terminal terminal) throws IOException {
        Table table = table();
        Optional<Entity> row = table.get(partitionKey, rowKey, printer.select().toArray(String[]::new));
        if (row.isEmpty()) {
            terminal.error("Table " + table.name() + " has no row " + new EntityKey(partitionKey, rowKey));
            return ExitCode.NO_SUCH_ROW;
        }
        printer.print(List.of(List.of(row.get())).iterator(), false, terminal);
        return 0;
    }
}
