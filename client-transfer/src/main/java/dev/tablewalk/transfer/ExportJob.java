package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Checkpoint;
import dev.tablewalk.Table;
import dev.tablewalk.transfer.internal.export.ExportRun;
import dev.tablewalk.transfer.internal.export.ParquetExport;
import dev.tablewalk.transfer.internal.export.StreamExport;
import dev.tablewalk.transfer.internal.files.FileFormats;
import dev.tablewalk.transfer.internal.format.CsvStyle;
import dev.tablewalk.transfer.internal.format.RowFormat;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.RowBounds;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table's rows to a file, in parallel and in no order. The file appears only when it is whole.
 *
 * <pre>{@code
 * long rows = ExportJob.of(table, Path.of("books.jsonl.gz"))
 *         .checkpoint(Path.of("export.checkpoint"))
 *         .run()
 *         .rows();
 * }</pre>
 */
public final class ExportJob extends TransferJob<ExportJob, ExportJob.Result> {
    /** What an export did. */
    public interface Result {
        /** The rows in the file. */
        long rows();

        /** Whether it was told to skip a job that is complete, and did. Its counts are then zero. */
        boolean alreadyComplete();

        /** When the job's first run began, if this run resumed it. */
        default Optional<Instant> runningSince() {
            return Optional.empty();
        }
    }

    private record Totals(long rows, boolean alreadyComplete, Optional<Instant> runningSince) implements Result {}

    private record Pipe(OutputStream out, RowFormat format) {}

    private final ExportRun.Spec spec;
    /** Null if the rows go to the file. */
    private final @Nullable Pipe pipe;

    private ExportJob(JobContext context, ExportRun.Spec spec, @Nullable Pipe pipe) {
        super(context);
        this.spec = spec;
        this.pipe = pipe;
    }

    /** The file's name ends in {@code .jsonl} or {@code .csv}, and then perhaps in {@code .gz}. With tablewalk-sql among your dependencies it may end in {@code .parquet}. */
    public static ExportJob of(Table table, Path file) {
        return start(table, local(file), null);
    }

    /** Writes to a stream, and leaves it open. A stream takes no checkpoint, and after a failure it holds only some of the rows. */
    public static ExportJob of(Table table, OutputStream out, FileFormat format) {
        return start(table, Path.of(""), new Pipe(requireNonNull(out), FileFormats.forStream(format.name())));
    }

    private static ExportJob start(Table table, Path file, @Nullable Pipe pipe) {
        return new ExportJob(
                DEFAULTS,
                new ExportRun.Spec(requireNonNull(table), file, RowBounds.ALL, List.of(), CsvStyle.DEFAULT, false),
                pipe);
    }

    /** Only these rows. */
    public ExportJob rows(RowSelection selection) {
        return with(selection.bounds(), spec.select(), spec.style(), spec.overwrite());
    }

    /** Only these properties, besides the keys and the Timestamp. An empty list means all. */
    public ExportJob select(List<String> properties) {
        return with(spec.rows(), List.copyOf(properties), spec.style(), spec.overwrite());
    }

    /** Whether to leave out the apostrophe before a CSV cell that a spreadsheet would run as a formula. */
    public ExportJob rawCells(boolean on) {
        return with(spec.rows(), spec.select(), new CsvStyle(on, spec.style().typeColumns()), spec.overwrite());
    }

    /** Whether CSV has no columns for the types, as suits a spreadsheet. Such a file is no backup. */
    public ExportJob plain(boolean on) {
        return with(spec.rows(), spec.select(), new CsvStyle(spec.style().rawCells(), !on), spec.overwrite());
    }

    /** Whether a file that exists is replaced, once the new one is whole. By default the export fails. */
    public ExportJob overwrite(boolean on) {
        return with(spec.rows(), spec.select(), spec.style(), on);
    }

    /** Keeps the place in this file, so that the same job resumes after any stop. Once the export is complete, or if it was one of this table to another file, the job starts afresh. */
    public ExportJob checkpoint(Path path) {
        return checkpoint(path, false);
    }

    /** The same. With {@code rerun}, it also replaces the finished checkpoint of any other kind of job. */
    public ExportJob checkpoint(Path path, boolean rerun) {
        requireResumable();
        return with(context().with(context().resuming().from(local(path), rerun)));
    }

    private void requireResumable() {
        if (pipe != null) {
            throw new IllegalArgumentException(
                    "An export to a pipe cannot resume, so it keeps no checkpoint; export to a file");
        }
        if (FileFormats.namesParquet(spec.file())) {
            throw new IllegalArgumentException(
                    "An export to Parquet cannot resume, so it keeps no checkpoint; one to JSON Lines can");
        }
    }

    /** Keeps the place somewhere other than in a file, such as {@link Checkpoint#inTable}. */
    public ExportJob checkpoint(Checkpoint store) {
        return checkpoint(store, false);
    }

    /** See {@link #checkpoint(Path, boolean)}. */
    public ExportJob checkpoint(Checkpoint store, boolean rerun) {
        requireResumable();
        return with(context().with(context().resuming().from(store, rerun)));
    }

    /** If the checkpoint says that the job is complete, it does nothing, and its result says {@code alreadyComplete()}. */
    public ExportJob skipIfComplete() {
        return with(context().with(context().resuming().skipping()));
    }

    /** Says that the filter means this column, although the rows have it in another case or with another type. */
    public ExportJob allowColumn(String name) {
        return with(context().allowing(name));
    }

    private ExportJob with(RowBounds rows, List<String> select, CsvStyle style, boolean overwrite) {
        return new ExportJob(
                context(), new ExportRun.Spec(spec.table(), spec.file(), rows, select, style, overwrite), pipe);
    }

    @Override
    ExportJob with(JobContext changed) {
        return new ExportJob(changed, spec, pipe);
    }

    @Override
    Result execute() throws IOException {
        if (pipe != null) {
            return new Totals(
                    new StreamExport(spec.table(), pipe.out, pipe.format, spec.rows(), spec.select(), spec.style())
                            .run(context()),
                    false,
                    Optional.empty());
        }
        if (FileFormats.namesParquet(spec.file())) {
            return new Totals(ParquetExport.run(context(), spec), false, Optional.empty());
        }
        ExportRun.Totals run = ExportRun.run(context(), spec);
        return new Totals(run.rows(), run.alreadyComplete(), run.runningSince());
    }
}
