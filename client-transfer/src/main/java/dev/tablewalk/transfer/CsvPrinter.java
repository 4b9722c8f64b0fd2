package dev.tablewalk.transfer;

import dev.tablewalk.model.Entity;
import dev.tablewalk.transfer.internal.csv.CsvLayout;
import dev.tablewalk.transfer.internal.files.FileFormats;
import dev.tablewalk.transfer.internal.format.CsvStyle;
import dev.tablewalk.transfer.internal.format.RowSink;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Prints rows of your own choosing as an export's CSV, in the order given. For a whole table, use {@link ExportJob}. Not thread-safe.
 *
 * <pre>{@code
 * try (CsvPrinter csv = new CsvPrinter(List.of("Title"), false, false, System.out::println)) {
 *     books.query().limit(20).forEach(csv::print);
 *     csv.finish();
 * }
 * }</pre>
 */
public final class CsvPrinter implements Closeable {
    private final RowSink sink;

    /**
     * Starts the output. See {@link ExportJob#plain} and {@link ExportJob#rawCells} for the two switches.
     *
     * @param columns the properties to print. With none it prints all, and the rows wait in a temporary file until {@link #finish()}
     * @param lines takes each line, without its line break
     */
    public CsvPrinter(List<String> columns, boolean plain, boolean rawCells, Consumer<String> lines) {
        sink = FileFormats.forStream(FileFormat.CSV.name()).sink(columns, new CsvStyle(rawCells, !plain), lines);
    }

    /** One line of plain CSV for values that are no row of a table, such as an answer from SQL. Null is an empty cell. */
    public static String line(List<? extends @Nullable Object> values, boolean rawCells) {
        return values.stream()
                .map(value -> value == null ? "" : CsvLayout.valueCell(value, rawCells))
                .collect(Collectors.joining(","));
    }

    /** Prints a row, or holds it back until the columns are known. */
    public void print(Entity row) {
        sink.write(row);
    }

    /** Prints the rows that were held back. */
    public void finish() throws IOException {
        sink.finish();
    }

    /** Removes the temporary file. */
    @Override
    public void close() throws IOException {
        sink.close();
    }
}
