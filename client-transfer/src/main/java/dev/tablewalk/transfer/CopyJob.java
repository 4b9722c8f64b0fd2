package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Checkpoint;
import dev.tablewalk.Table;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.transfer.internal.copy.CopyRun;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.RowBounds;
import dev.tablewalk.transfer.internal.reshape.RowShape;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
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
        /** The rows copied, by this run and by those that it resumed.  */
        long rows();

        /** Whether it was told to skip a job that is complete, and did. Its counts are then zero. */
        boolean alreadyComplete();

        /** When the job's first run began, if this run resumed it. */
        default Optional<Instant> runningSince() {
            return Optional.empty();
        }
    }

    private record Totals(long rows, boolean alreadyComplete, Optional<Instant> runningSince) implements Result {}

    private final CopyRun.Spec spec;

    private CopyJob(JobContext context, CopyRun.Spec spec) {
        super(context);
        this.spec = spec;
    }

    /** The two must be different tables. */
    public static CopyJob of(Table source, Table target) {
        return new CopyJob(
                DEFAULTS,
                new CopyRun.Spec(
                        requireNonNull(source), requireNonNull(target), RowBounds.ALL, false, null, RowShape.SAME));
    }

    /** Only these rows. */
    public CopyJob rows(RowSelection selection) {
        return with(selection.bounds(), spec.createTable(), spec.timestampName(), spec.shape());
    }

    /** Whether a missing target is created. By default the copy fails. */
    public CopyJob createTable(boolean on) {
        return with(spec.rows(), on, spec.timestampName(), spec.shape());
    }

    /** Stores each source row's Timestamp in this property, since the target sets its own. */
    public CopyJob keepTimestamp(String property) {
        Limits.checkPropertyName(property);
        return with(spec.rows(), spec.createTable(), property, spec.shape());
    }

    /** Gives the rows new keys or names. For new keys the source is read twice, and nothing is written if any collide or cannot be made. */
    public CopyJob template(RowTemplate template) {
        return with(spec.rows(), spec.createTable(), spec.timestampName(), template.shape());
    }

    /** Keeps the place in this file, so that the same job resumes after any stop. Once the job is complete, running it again is refused. */
    public CopyJob checkpoint(Path path) {
        return checkpoint(path, false);
    }

    /** The same, but with {@code rerun} a job that is complete starts afresh, as a nightly one should. */
    public CopyJob checkpoint(Path path, boolean rerun) {
        return with(context().with(context().resuming().from(local(path), rerun)));
    }

    /** Keeps the place somewhere other than in a file, such as {@link Checkpoint#inTable}. */
    public CopyJob checkpoint(Checkpoint store) {
        return checkpoint(store, false);
    }

    /** See {@link #checkpoint(Path, boolean)}. */
    public CopyJob checkpoint(Checkpoint store, boolean rerun) {
        return with(context().with(context().resuming().from(store, rerun)));
    }

    /** If the checkpoint says that the job is complete, it does nothing, and its result says {@code alreadyComplete()}. */
    public CopyJob skipIfComplete() {
        return with(context().with(context().resuming().skipping()));
    }

    /** Says that the filter means this column, although the rows have it in another case or with another type. */
    public CopyJob allowColumn(String name) {
        return with(context().allowing(name));
    }

    private CopyJob with(RowBounds rows, boolean create, @Nullable String timestampName, RowShape shape) {
        return new CopyJob(
                context(), new CopyRun.Spec(spec.source(), spec.target(), rows, create, timestampName, shape));
    }

    @Override
    CopyJob with(JobContext changed) {
        return new CopyJob(changed, spec);
    }

    @Override
    Result execute() throws IOException {
        CopyRun.Totals run = CopyRun.run(context(), spec);
        return new Totals(run.rows(), run.alreadyComplete(), run.runningSince());
    }
}
