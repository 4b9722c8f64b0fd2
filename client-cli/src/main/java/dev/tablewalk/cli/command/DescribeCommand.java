package dev.tablewalk.cli.command;

import dev.tablewalk.cli.inspect.TableDescription;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "describe",
        description = "Shows each table's columns, keys, ages and estimated size, from about 300 requests a table.",
        footer = {"%nExample:", "  tablewalk describe books"})
final class DescribeCommand extends JobCommand {
    @Parameters(paramLabel = "TABLE", description = "The tables. By default, all.")
    private List<String> names = new ArrayList<>();

    @Override
    int run(Terminal terminal, Summary summary) {
        List<String> tables = names.isEmpty()
                ? EachTable.withData(service())
                : names.stream().distinct().toList();
        if (tables.isEmpty()) terminal.note("The account " + accountOf(service()) + " has no tables.");
        return EachTable.run(tables, terminal, summary, (name, part) -> {
            TableDescription description =
                    new TableDescription(service().table(name).asJob());
            description.addTo(part);
            if (!name.equals(tables.get(0))) printResult(terminal, "");
            description.lines().forEach(line -> printResult(terminal, line));
            terminal.flush();
            return 0;
        });
    }
}
