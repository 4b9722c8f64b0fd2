package dev.tablewalk.cli.command;

import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.TableLimits;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.TextTable;
import dev.tablewalk.cli.terminal.VerticalRows;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.sql.SqlResult;
import dev.tablewalk.sql.SqlRow;
import dev.tablewalk.transfer.CsvPrinter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how an answer from SQL is shown, and the showing. */
final class AnswerPrinter {
    private static final long GROUP_CHARS = 1 << 20;

    @Option(names = "--format", paramLabel = "FORMAT", description = "table, vertical, jsonl or csv.")
    private RowPrinter.@Nullable Layout format;

    @Option(names = "--json", description = "Short for --format jsonl.")
    private boolean json;

    @Option(names = "--wide", description = "Do not cut long values, or fit the terminal.")
    private boolean wide;

    @Option(names = "--raw-cells", description = "Do not guard CSV cells that a spreadsheet would run as formulas.")
    private boolean rawCells;

    RowPrinter.Layout layout() {
        return RowPrinter.Layout.chosen(format, json, RowPrinter.Layout.TABLE);
    }

    void print(SqlResult answer, Terminal terminal) {
        List<String> names = answer.columns();
        switch (layout()) {
            case TABLE -> printTable(answer, terminal);
            case VERTICAL -> {
                VerticalRows blocks = new VerticalRows(terminal, wide ? Integer.MAX_VALUE : terminal.width());
                answer.forEach(row -> blocks.printValues(present(names, row)));
            }
            case JSONL -> answer.forEach(row -> terminal.println(json(names, row)));
            case CSV -> {
                UnaryOperator<String> shown = terminal.outIsTerminal() ? Words::printable : UnaryOperator.identity();
                terminal.println(shown.apply(CsvPrinter.line(names, rawCells)));
                answer.forEach(row -> terminal.println(shown.apply(CsvPrinter.line(row.values(), rawCells))));
            }
        }
        if (answer.size() == 0) terminal.note("No rows.");
    }

    private void printTable(SqlResult answer, Terminal terminal) {
        TextTable table = new TextTable(terminal, answer.columns(), wide);
        List<Map<String, Object>> group = new ArrayList<>();
        long chars = 0;
        for (SqlRow row : answer) {
            Map<String, Object> values = present(answer.columns(), row);
            group.add(values);
            chars += 1
                    + values.values().stream()
                            .mapToInt(value -> Words.value(value).length())
                            .sum();
            if (chars < GROUP_CHARS && group.size() < TableLimits.MAX_PAGE_ROWS) continue;
            table.printValues(group);
            group.clear();
            chars = 0;
        }
        table.printValues(group);
    }

    private static Map<String, Object> present(List<String> names, SqlRow row) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            Object value = row.values().get(i);
            if (value != null) values.put(names.get(i), value);
        }
        return values;
    }

    private static String json(List<String> names, SqlRow row) {
        Summary object = new Summary();
        for (int i = 0; i < names.size(); i++) {
            object.put(names.get(i), row.values().get(i));
        }
        return object.json();
    }
}
