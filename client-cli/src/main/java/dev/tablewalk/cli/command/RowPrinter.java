package dev.tablewalk.cli.command;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.EntityJson;
import dev.tablewalk.cli.terminal.TableLimits;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.TextTable;
import dev.tablewalk.cli.terminal.VerticalRows;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.model.Entity;
import dev.tablewalk.transfer.CsvPrinter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how rows are shown, and the showing. */
final class RowPrinter {
    enum Layout {
        TABLE,
        VERTICAL,
        JSONL,
        CSV;

        static Layout chosen(@Nullable Layout format, boolean json, Layout usual) {
            if (json && format != null && format != JSONL) {
                throw new IllegalArgumentException("--json is short for --format jsonl; give one of the two");
            }
            return json ? JSONL : requireNonNullElse(format, usual);
        }
    }

    @Option(names = "--select", split = ",", paramLabel = "NAME", description = "Only these properties.")
    private List<String> select = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description =
                    "table, vertical, jsonl or csv. Without --select, csv waits for the last row, to know all columns.")
    private @Nullable Layout format;

    @Option(names = "--json", description = "Short for --format jsonl.")
    private boolean json;

    @Option(names = "--wide", description = "Do not cut long values, or fit the terminal.")
    private boolean wide;

    @Option(names = "--plain", description = "CSV without the columns for types.")
    private boolean plain;

    @Option(names = "--raw-cells", description = "Do not guard CSV cells that a spreadsheet would run as formulas.")
    private boolean rawCells;

    private final Layout usual;

    RowPrinter(Layout usual) {
        this.usual = usual;
    }

    List<String> select() {
        return select;
    }

    /** {@code cuts} says whether long values may be cut to fit. */
    void print(Iterator<List<Entity>> pages, boolean cuts, Terminal terminal) throws IOException {
        Layout layout = Layout.chosen(format, json, plain ? Layout.CSV : usual);
        if (plain && layout != Layout.CSV) throw new IllegalArgumentException("--plain goes with --format csv");
        terminal.beginWork();
        boolean uncut = wide || !cuts;
        UnaryOperator<String> shown =
                layout == Layout.CSV && terminal.outIsTerminal() ? Words::printable : UnaryOperator.identity();
        Set<String> unseen = new LinkedHashSet<>(select);
        unseen.removeAll(TableLimits.SYSTEM_PROPERTIES);
        boolean any = false;
        try (CsvPrinter csv = layout == Layout.CSV
                ? new CsvPrinter(select, plain, rawCells, line -> terminal.println(shown.apply(line)))
                : null) {
            Consumer<List<Entity>> out = switch (layout) {
                case TABLE -> TextTable.ofRows(terminal, select, uncut)::print;
                case VERTICAL ->
                    eachRow(new VerticalRows(terminal, uncut ? Integer.MAX_VALUE : terminal.width())::print);
                case JSONL -> eachRow(row -> terminal.println(EntityJson.write(row)));
                case CSV -> eachRow(requireNonNull(csv)::print);
            };
            while (pages.hasNext()) {
                List<Entity> page = pages.next();
                out.accept(page);
                unseen.removeIf(name -> page.stream().anyMatch(row -> row.has(name)));
                any |= !page.isEmpty();
                terminal.flush();
            }
            if (csv != null) csv.finish();
        }
        terminal.flush();
        if (!any && (layout == Layout.TABLE || layout == Layout.VERTICAL)) terminal.note("No rows.");
        if (any) {
            unseen.forEach(name ->
                    terminal.note("Note: no row has a property " + name + "; check its spelling and its letter case."));
        }
    }

    private static Consumer<List<Entity>> eachRow(Consumer<Entity> consumer) {
        return page -> page.forEach(consumer);
    }
}
