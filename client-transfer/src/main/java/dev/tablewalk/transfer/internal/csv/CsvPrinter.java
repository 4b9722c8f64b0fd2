package dev.tablewalk.transfer.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.Query;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Page;
import dev.tablewalk.transfer.internal.io.TempFile;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Gives a query's rows as lines of CSV, in order, for a stream that cannot be rewritten. */
public final class CsvPrinter {
    private CsvPrinter() {}

    /** With no columns given, all rows are staged first, to learn theirs. Otherwise lines go out as pages arrive. */
    public static void print(
            Query<Entity> query, List<String> columns, boolean rawCells, Consumer<String> out, Runnable afterPage)
            throws IOException {
        if (columns.isEmpty()) {
            printStaged(query, rawCells, out);
            return;
        }
        CsvLayout layout = new CsvLayout(columns, rawCells);
        out.accept(layout.header());
        for (Page<Entity> page : query.pages()) {
            page.forEach(row -> out.accept(layout.line(row)));
            afterPage.run();
        }
    }

    private static void printStaged(Query<Entity> query, boolean rawCells, Consumer<String> out) throws IOException {
        try (TempFile file = new TempFile()) {
            Set<String> columns = new TreeSet<>();
            for (Entity row : query) {
                columns.addAll(row.names());
                file.output().write(StagedCsvRows.encode(row, rawCells));
            }
            CsvLayout layout = new CsvLayout(columns, rawCells);
            out.accept(layout.header());
            StagedCsvRows rows = new StagedCsvRows(file.input(), "A temporary file", layout.columns());
            for (byte[] line = rows.nextLine(); line != null; line = rows.nextLine()) {
                out.accept(new String(line, 0, line.length - 1, UTF_8));
            }
        }
    }
}
