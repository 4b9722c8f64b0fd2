package dev.tablewalk.cli.command;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.cli.option.RowOptions;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.model.Entity;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "count", description = "Counts rows, in parallel, and prints the number alone.")
final class CountCommand extends TableCommand {
    @Mixin
    private RowOptions rows = new RowOptions();

    @Mixin
    private ThroughputOptions throughput = new ThroughputOptions();

    @Override
    int run(Terminal terminal) {
        Table table = table();
        terminal.println(Long.toString(count(rows.selection(table, terminal).query(table), throughput, terminal)));
        return 0;
    }

    static long count(Query<Entity> query, ThroughputOptions throughput, Terminal terminal) {
        try (CommandListener listener = new CommandListener(terminal, "count")) {
            return listener.watch(throughput.scan(query)).count();
        }
    }
}
