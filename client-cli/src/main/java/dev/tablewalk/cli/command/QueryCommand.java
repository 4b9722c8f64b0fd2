package dev.tablewalk.cli.command;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.cli.option.RowOptions;
import dev.tablewalk.cli.terminal.TableLimits;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Page;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "query",
        description = "Prints rows in key order, as they arrive.",
        footer = {"%nExample:", "  tablewalk query books --partition fiction --filter \"Pages gt 100\" --limit 20"})
final class QueryCommand extends TableCommand {
    /** A parallel loop has no pages, so its rows are printed in groups of at most this size. */
    private static final long GROUP_BYTES = 4L * 1024 * 1024;

    @Mixin
    private RowOptions rows = new RowOptions();

    @Option(names = "--limit", paramLabel = "N", description = "At most this many rows.")
    private long limit = Long.MAX_VALUE;

    @Option(
            names = "--parallelism",
            paramLabel = "N",
            description = "The most requests in flight. The order stays the same. Default: 1.")
    private int parallelism = 1;

    @Option(names = "--flat-out", description = "Nobody else uses the account, so leave no room for other programs.")
    private boolean flatOut;

    @Mixin
    private RowPrinter printer = new RowPrinter(RowPrinter.Layout.TABLE);

    @Override
    int run(Terminal terminal) throws IOException {
        Table table = table();
        Query<Entity> all =
                rows.selection(table, terminal).query(table).limit(limit).parallelism(parallelism);
        if (flatOut) all = all.flatOut();
        Query<Entity> query =
                printer.select().isEmpty() ? all : all.select(printer.select().toArray(String[]::new));
        try (Stream<Entity> stream = query.stream()) {
            printer.print(
                    parallelism > 1
                            ? inGroups(stream.iterator())
                            : StreamSupport.stream(query.pages().spliterator(), false)
                                    .map(Page::rows)
                                    .iterator(),
                    true,
                    terminal);
        }
        return 0;
    }

    private static Iterator<List<Entity>> inGroups(Iterator<Entity> rows) {
        return Stream.generate(() -> {
                    List<Entity> group = new ArrayList<>();
                    for (long bytes = 0;
                            bytes < GROUP_BYTES && group.size() < TableLimits.MAX_PAGE_ROWS && rows.hasNext(); ) {
                        group.add(rows.next());
                        bytes += group.get(group.size() - 1).size();
                    }
                    return group;
                })
                .takeWhile(group -> !group.isEmpty())
                .iterator();
    }
}
