package dev.tablewalk.cli.command;

import dev.tablewalk.Table;
import dev.tablewalk.cli.inspect.TableSurvey;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "inspect",
        description = "Reads every row, and reports on the table's key design with a remedy for each finding.",
        footer = {"%nExample:", "  tablewalk inspect books"})
final class InspectCommand extends TableCommand {
    @Mixin
    private ThroughputOptions throughput = new ThroughputOptions();

    @Override
    int run(Terminal terminal) {
        Table table = table();
        TableSurvey survey = new TableSurvey(table.isSorted());
        try (CommandListener listener = new CommandListener(terminal, "inspect")) {
            listener.watch(throughput.scan(table.query())).forEachPage(survey::add);
        }
        survey.print(table.name(), terminal);
        return 0;
    }
}
