package dev.tablewalk.transfer.internal.export;

import dev.tablewalk.Query;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.FileGuard;
import dev.tablewalk.spi.Renames;
import dev.tablewalk.transfer.internal.files.FileFormats;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.PartialFile;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.job.FilterCheck;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.SelectedColumns;
import dev.tablewalk.transfer.internal.parquet.ParquetFormat;
import dev.tablewalk.transfer.spi.ParquetEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** An export to Parquet. A column's type depends on all rows, so the engine holds them until the scan has ended. */
public final class ParquetExport {
    private ParquetExport() {}

    /** Returns the number of rows. */
    @SuppressWarnings("try") // The lock is only held.
    public static long run(JobContext context, ExportRun.Spec job) throws IOException {
        if (job.file().toString().toLowerCase(Locale.ROOT).endsWith(".gz")) {
            throw new IllegalArgumentException("Parquet is compressed already; leave out the .gz of " + job.file());
        }
        FileFormats.requireHeaderFor(job.style(), false);
        Path partial = Path.of(job.file() + ".partial");
        try (FileGuard lock = FileGuard.on(job.file())) {
            ExportRun.requireNameFree(job);
            FilterCheck.requireNoRival(context, job.rows(), job.table());
            // Made now, so that a place which cannot be written fails before the scan.
            try (PartialFile out = new PartialFile(partial, false, 0);
                    ParquetEngine.Writer writer = ParquetFormat.engine().writer(context.settings()::isCancelled)) {
                long rows = scan(context, job, writer);
                writer.finish(partial);
                out.sync();
                ExportRun.requireNameFree(job);
                out.close();
                Renames.atomically(partial, job.file());
                return rows;
            } finally {
                Files.deleteIfExists(partial);
            }
        }
    }

    private static long scan(JobContext context, ExportRun.Spec job, ParquetEngine.Writer writer) {
        Set<String> seen = new HashSet<>();
        // The copies that a mapped class keeps would count twice in every sum.
        Query<Entity> originals =
                SelectedColumns.of(job.rows().query(job.table()), job.select()).filter(row -> !row.isCopy());
        long rows = context.startScan(originals).forEach(row -> {
            if (!job.select().isEmpty()) seen.addAll(row.names());
            try {
                writer.write(row);
            } catch (IllegalArgumentException e) {
                throw new JobProblem(Reason.BAD_ROW, e.getMessage() + "; JSON Lines holds any table", e);
            }
        });
        SelectedColumns.report(context, job.select(), seen, rows);
        return rows;
    }
}
