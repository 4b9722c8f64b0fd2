package dev.tablewalk.cli.command;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.cli.option.RowOptions;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.model.Entity;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "count",
        description =
                "Counts rows, in parallel, and prints the number alone. The copies that a mapped class keeps do not count.",
        footer = {"%nExample:", "  tablewalk count books --filter \"Pages gt 100\""})
final class CountCommand extends TableJobCommand {
    @Mixin
    private RowOptions rows = new RowOptions();

    @Mixin
    private ThroughputOptions throughput = new ThroughputOptions();

    @Override
    int run(Terminal terminal, Summary summary) {
        Table table = table();
        Query<Entity> query =
                rows.selection(table, terminal).query(table).select().filter(row -> !row.isCopy());
        long count;
        try (CommandListener listener = new CommandListener(terminal, "count")) {
            count = listener.watch(throughput.scan(query)).count();
        }
        summary.put("table", table.uri()).count("rows", count);
        printResult(terminal, Long.toString(count));
        return 0;
    }
}
