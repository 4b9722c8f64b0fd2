package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Table;
import dev.tablewalk.transfer.internal.job.ExportRun;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.RowBounds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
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

        /** Whether the checkpoint said that an earlier run had finished, so that this one did nothing. */
        boolean alreadyComplete();
    }

    private record Totals(long rows, boolean alreadyComplete) implements Result {}

    private final Table table;
    private final Path file;
    private final RowBounds rows;
    private final List<String> select;
    private final boolean rawCells;
    private final boolean overwrite;
    private final @Nullable Path checkpoint;

    private ExportJob(
            JobContext context,
            Table table,
            Path file,
            RowBounds rows,
            List<String> select,
            boolean rawCells,
            boolean overwrite,
            @Nullable Path checkpoint) {
        super(context);
        this.table = table;
        this.file = file;
        this.rows = rows;
        this.select = select;
        this.rawCells = rawCells;
        this.overwrite = overwrite;
        this.checkpoint = checkpoint;
    }

    /** The file's name ends in {@code .jsonl} or {@code .csv}, and then perhaps in {@code .gz}. */
    public static ExportJob of(Table table, Path file) {
        return new ExportJob(
                JobContext.DEFAULTS, requireNonNull(table), local(file), RowBounds.ALL, List.of(), false, false, null);
    }

    /** Only these rows. */
    public ExportJob rows(RowSelection selection) {
        return new ExportJob(context(), table, file, selection.bounds(), select, rawCells, overwrite, checkpoint);
    }

    /** Only these properties, besides the keys and the Timestamp. An empty list means all. */
    public ExportJob select(List<String> properties) {
        return new ExportJob(context(), table, file, rows, List.copyOf(properties), rawCells, overwrite, checkpoint);
    }

    /** Whether to leave out the apostrophe before a CSV cell that a spreadsheet would run as a formula. */
    public ExportJob rawCells(boolean on) {
        return new ExportJob(context(), table, file, rows, select, on, overwrite, checkpoint);
    }

    /** Whether a file that exists is replaced, once the new one is whole. By default the export fails. */
    public ExportJob overwrite(boolean on) {
        return new ExportJob(context(), table, file, rows, select, rawCells, on, checkpoint);
    }

    /** Keeps the place in this file, so that the same job resumes after any stop. */
    public ExportJob checkpoint(Path path) {
        return new ExportJob(context(), table, file, rows, select, rawCells, overwrite, local(path));
    }

    @Override
    ExportJob with(JobContext changed) {
        return new ExportJob(changed, table, file, rows, select, rawCells, overwrite, checkpoint);
    }

    @Override
    Result execute() throws IOException {
        ExportRun run = new ExportRun(
                context(), new ExportRun.Spec(table, file, rows, select, rawCells, overwrite, checkpoint));
        boolean alreadyComplete = run.isComplete();
        return new Totals(run.finish(), alreadyComplete);
    }
}
