package dev.tablewalk.transfer.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.transfer.internal.files.FileFormats;
import dev.tablewalk.transfer.internal.format.CsvStyle;
import dev.tablewalk.transfer.internal.format.RowFormat;
import dev.tablewalk.transfer.internal.format.RowSink;
import dev.tablewalk.transfer.internal.job.FilterCheck;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.RowBounds;
import dev.tablewalk.transfer.internal.job.SelectedColumns;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** An export to a stream, which cannot be resumed or taken back. */
public record StreamExport(
        Table table, OutputStream target, RowFormat format, RowBounds rows, List<String> select, CsvStyle style) {
    /** Returns the number of rows. */
    public long run(JobContext context) throws IOException {
        FileFormats.requireHeaderFor(style, format.hasHeader());
        FilterCheck.requireNoRival(context, rows, table);
        Scan<Entity> scan = context.startScan(SelectedColumns.of(rows.query(table), select));
        Writer out = new BufferedWriter(new OutputStreamWriter(target, UTF_8), 1 << 16);
        Consumer<String> lines = line -> {
            try {
                out.append(line).append('\n');
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot write the export: " + e.getMessage(), e);
            }
        };
        Set<String> seen = new HashSet<>();
        long count;
        try (RowSink sink = format.sink(select, style, lines)) {
            count = scan.forEach(row -> {
                if (!select.isEmpty()) seen.addAll(row.names());
                sink.write(row);
            });
            sink.finish();
        }
        out.flush();
        SelectedColumns.report(context, select, seen, count);
        return count;
    }
}
