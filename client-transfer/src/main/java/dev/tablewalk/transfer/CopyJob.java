package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Table;
import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.transfer.internal.job.CopyRun;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.RowBounds;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Copies rows to another table, which may be in another account. Rows there with the same keys are replaced, and others stay.
 *
 * <pre>{@code
 * CopyJob.of(source, target).createTable(true).checkpoint(Path.of("copy.checkpoint")).run();
 * }</pre>
 */
public final class CopyJob extends TransferJob<CopyJob, CopyJob.Result> {
    /** What a copy did. */
    public interface Result {
        /** The rows copied, by this run and by those that it resumed. Zero if version 1.0.0 had finished the job. */
        long rows();

        /** Whether the checkpoint said that an earlier run had finished, so that this one did nothing. */
        boolean alreadyComplete();
    }

    private record Totals(long rows, boolean alreadyComplete) implements Result {}

    private final Table source;
    private final Table target;
    private final RowBounds rows;
    private final boolean createTable;
    private final @Nullable String timestampName;
    private final @Nullable Path checkpoint;

    private CopyJob(
            JobContext context,
            Table source,
            Table target,
            RowBounds rows,
            boolean createTable,
            @Nullable String timestampName,
            @Nullable Path checkpoint) {
        super(context);
        this.source = source;
        this.target = target;
        this.rows = rows;
        this.createTable = createTable;
        this.timestampName = timestampName;
        this.checkpoint = checkpoint;
    }

    /** The two must be different tables. */
    public static CopyJob of(Table source, Table target) {
        return new CopyJob(
                JobContext.DEFAULTS, requireNonNull(source), requireNonNull(target), RowBounds.ALL, false, null, null);
    }

    /** Only these rows. */
    public CopyJob rows(RowSelection selection) {
        return new CopyJob(context(), source, target, selection.bounds(), createTable, timestampName, checkpoint);
    }

    /** Whether a missing target is created. By default the copy fails. */
    public CopyJob createTable(boolean on) {
        return new CopyJob(context(), source, target, rows, on, timestampName, checkpoint);
    }

    /** Stores each source row's Timestamp in this property, since the target sets its own. */
    public CopyJob keepTimestamp(String property) {
        ServiceLimits.checkPropertyName(property);
        return new CopyJob(context(), source, target, rows, createTable, property, checkpoint);
    }

    /** Keeps the place in this file, so that the same job resumes after any stop. */
    public CopyJob checkpoint(Path path) {
        return new CopyJob(context(), source, target, rows, createTable, timestampName, local(path));
    }

    @Override
    CopyJob with(JobContext changed) {
        return new CopyJob(changed, source, target, rows, createTable, timestampName, checkpoint);
    }

    @Override
    Result execute() {
        CopyRun run =
                new CopyRun(context(), new CopyRun.Spec(source, target, rows, createTable, timestampName, checkpoint));
        boolean alreadyComplete = run.isComplete();
        return new Totals(run.finish(), alreadyComplete);
    }
}
