package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Table;
import dev.tablewalk.transfer.internal.delete.DeleteRun;
import dev.tablewalk.transfer.internal.job.JobContext;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Deletes rows from a table that is in use, through {@link Table#deleteAll}. A row that is written meanwhile is deleted only if it is
 * still one of those chosen. A likely slip in the selection stops the job before its first write. After any stop, run it again.
 *
 * <pre>{@code
 * long deleted = DeleteJob.of(events, RowSelection.all().olderThan(Period.ofMonths(6))).run().deleted();
 * }</pre>
 */
public final class DeleteJob extends TransferJob<DeleteJob, DeleteJob.Result> {
    /** What a delete did, or in a dry run would do. */
    public interface Result {
        /** The rows that this run deleted. */
        long deleted();
    }

    private final DeleteRun run;

    private DeleteJob(JobContext context, DeleteRun run) {
        super(context);
        this.run = run;
    }

    /** A delete of these rows. */
    public static DeleteJob of(Table table, RowSelection rows) {
        return new DeleteJob(DEFAULTS, new DeleteRun(requireNonNull(table), rows.bounds(), false));
    }

    /** Whether it only checks the selection and counts the rows. */
    public DeleteJob dryRun(boolean on) {
        return new DeleteJob(context(), new DeleteRun(run.table(), run.rows(), on));
    }

    /** Says that this column is meant just as the job uses it; see {@link dev.tablewalk.Scan#allowColumn}. */
    public DeleteJob allowColumn(String name) {
        return with(context().allowing(name));
    }

    /** Saves each row in this file before it is written, for an {@link UndoJob}. A run that was stopped goes on with the same file. Once the job is complete, the file is refused. */
    public DeleteJob undoLog(Path path) {
        return logging(path);
    }

    /** The same, with a log that other jobs share. */
    public DeleteJob undoLog(UndoLog log) {
        return logging(log);
    }

    @Override
    DeleteJob with(JobContext changed) {
        return new DeleteJob(changed, run);
    }

    @Override
    Result execute() throws IOException {
        long deleted = run.run(context());
        return () -> deleted;
    }
}
