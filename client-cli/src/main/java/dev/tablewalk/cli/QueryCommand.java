package dev.tablewalk.cli;

import dev.tablewalk.EntityJson;
import dev.tablewalk.Query;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Page;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "query",
        description = "Prints rows as they arrive.",
        footer = "%nExample:%n  tablewalk query books --partition fiction --filter \"Pages gt 100\" --limit 20")
final class QueryCommand extends OnTable {
    enum Output {
        TABLE,
        JSONL,
        CSV
    }

    @Mixin
    private Where where = new Where();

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
    int run(Shell shell) throws IOException {
        Query<Entity> all = where.in(table()).limit(limit);
        Query<Entity> query = select.isEmpty() ? all : all.select(select.toArray(String[]::new));
        if (format == Output.CSV) {
            csv(query, shell);
            return 0;
        }
        TextTable text = new TextTable(shell, select, wide);
        boolean any = false;
        for (Page<Entity> page : query.pages()) {
            if (format == Output.TABLE) {
                text.print(page.rows());
            } else {
                page.forEach(row -> shell.println(EntityJson.write(row)));
            }
            any |= !page.rows().isEmpty();
            shell.flush();
        }
        if (!any && format == Output.TABLE) shell.note("No rows.");
        return 0;
    }

    private void csv(Query<Entity> query, Shell shell) throws IOException {
        UnaryOperator<String> shown = shell.outIsTerminal() ? Cells::visible : UnaryOperator.identity();
        Consumer<String> out = line -> shell.println(shown.apply(line));
        if (!select.isEmpty()) {
            CsvLayout layout = new CsvLayout(select, rawCells);
            out.accept(layout.header());
            for (Page<Entity> page : query.pages()) {
                page.forEach(row -> out.accept(layout.line(row)));
                shell.flush();
            }
            return;
        }
        try (Spool spool = new Spool()) {
            Set<String> columns = new TreeSet<>();
            for (Entity row : query) {
                columns.addAll(row.names());
                spool.write(EntityJson.write(row));
            }
            CsvLayout layout = new CsvLayout(columns, rawCells);
            out.accept(layout.header());
            for (String json = spool.read(); json != null; json = spool.read()) {
                out.accept(layout.line(EntityJson.read(json)));
            }
        }
    }
}
