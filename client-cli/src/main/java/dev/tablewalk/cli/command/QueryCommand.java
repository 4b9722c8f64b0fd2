package dev.tablewalk.cli.command;

import dev.tablewalk.EntityJson;
import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.cli.option.RowOptions;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.TextTable;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Page;
import dev.tablewalk.transfer.internal.csv.CsvPrinter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "query",
        description = "Prints rows as they arrive.",
        footer = "%nExample:%n  tablewalk query books --partition fiction --filter \"Pages gt 100\" --limit 20")
final class QueryCommand extends TableCommand {
    enum Output {
        TABLE,
        JSONL,
        CSV
    }

    @Mixin
    private RowOptions rows = new RowOptions();

    @Option(names = "--select", split = ",", paramLabel = "NAME", description = "Only these properties.")
    private List<String> select = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "N", description = "At most this many rows.")
    private long limit = Long.MAX_VALUE;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description =
                    "table (the default), jsonl or csv. Without --select, csv waits for the last row, to know all columns.")
    private Output format = Output.TABLE;

    @Option(names = "--wide", description = "Do not cut long values in a table.")
    private boolean wide;

    @Option(names = "--raw-cells", description = "Do not guard CSV cells that a spreadsheet would run as formulas.")
    private boolean rawCells;

    @Override
    int run(Terminal terminal) throws IOException {
        Table table = table();
        Query<Entity> all = rows.selection(table, terminal).query(table).limit(limit);
        Query<Entity> query = select.isEmpty() ? all : all.select(select.toArray(String[]::new));
        if (format == Output.CSV) {
            UnaryOperator<String> shown = terminal.outIsTerminal() ? Text::forTerminal : UnaryOperator.identity();
            CsvPrinter.print(query, select, rawCells, line -> terminal.println(shown.apply(line)), terminal::flush);
            return 0;
        }
        TextTable text = new TextTable(terminal, select, wide);
        boolean any = false;
        for (Page<Entity> page : query.pages()) {
            if (format == Output.TABLE) {
                text.print(page.rows());
            } else {
                page.forEach(row -> terminal.println(EntityJson.write(row)));
            }
            any |= !page.rows().isEmpty();
            terminal.flush();
        }
        if (!any && format == Output.TABLE) terminal.note("No rows.");
        return 0;
    }
}
