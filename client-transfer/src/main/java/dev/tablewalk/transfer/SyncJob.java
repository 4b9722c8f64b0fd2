package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Table;
import dev.tablewalk.transfer.internal.diff.DiffSide;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.RowBounds;
import dev.tablewalk.transfer.internal.sync.SyncRun;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes a table equal to another table, or to a backup, by writing only the rows that differ. It needs no checkpoint: after any
 * stop, run it again.
 *
 * <pre>{@code
 * SyncJob.of(oldAccount.table("orders"), newAccount.table("orders")).createTable(true).delete(true).run();
 * }</pre>
 */
public final class SyncJob extends TransferJob<SyncJob, SyncJob.Result> {
    /** What a sync did, or in a dry run would do. */
    public interface Result {
        /** The rows that the target lacked, in all passes. */
        long added();

        /** The rows that were replaced, in all passes. */
        long changed();

        /** The rows that were deleted, in all passes. */
        long deleted();

        /** The rows that the last pass found equal. */
        long equal();

        /** The rows that only the target has, and that stay: deleting is off, or somebody wrote them after they were read. */
        long kept();

        /** How often the two were compared. */
        int passes();
    }

    private record Totals(long added, long changed, long deleted, long equal, long kept, int passes)
            implements Result {}

    private final SyncRun.Spec spec;

    private SyncJob(JobContext context, SyncRun.Spec spec) {
        super(context);
        this.spec = spec;
    }

    /** The two must be different tables. */
    public static SyncJob of(Table source, Table target) {
        return start(new DiffSide.OfTable(requireNonNull(source)), target);
    }

    /** A restore. Every file that it needs is checked before the first write. */
    public static SyncJob of(Backup source, Table target) {
        return start(source.side(), target);
    }

    private static SyncJob start(DiffSide source, Table target) {
        return new SyncJob(
                DEFAULTS, new SyncRun.Spec(source, requireNonNull(target), RowBounds.ALL, Set.of(), difference -> {}));
    }

    /** Only these rows. A row that meets the filter on either side is made equal; it is deleted only if the source lacks it. */
    public SyncJob rows(RowSelection selection) {
        return new SyncJob(
                context(),
                new SyncRun.Spec(
                        spec.source(), spec.target(), selection.bounds(), spec.options(), spec.onDifference()));
    }

    /**
     * Gives the source's rows new keys or names, so that a table with new keys catches up while the old one is in use. Each pass first sorts the source in temporary files, and writes nothing
     * if any keys collide. A row whose new key has changed leaves the old one behind unless {@link #delete} is on.
     */
    public SyncJob template(RowTemplate template) {
        return new SyncJob(
                context(),
                new SyncRun.Spec(
                        spec.source().shaped(template.shape(), true),
                        spec.target(),
                        spec.rows(),
                        spec.options(),
                        spec.onDifference()));
    }

    /** Whether a missing target is created. By default the sync fails. */
    public SyncJob createTable(boolean on) {
        return with(SyncRun.Option.CREATE, on);
    }

    /** Whether the rows that the source lacks are deleted. That happens last, once the source has been read to its end. */
    public SyncJob delete(boolean on) {
        return with(SyncRun.Option.DELETE, on);
    }

    /** Whether it may delete all of the target's rows. By default it refuses if the source is empty, or plainly another table. */
    public SyncJob allowEmptying(boolean on) {
        return with(SyncRun.Option.MAY_EMPTY, on);
    }

    /** Says that this column is meant just as the job uses it; see {@link dev.tablewalk.Scan#allowColumn}. */
    public SyncJob allowColumn(String name) {
        return with(context().allowing(name));
    }

    /** Whether it only reports what it would do. */
    public SyncJob dryRun(boolean on) {
        return with(SyncRun.Option.DRY_RUN, on);
    }

    /** Whether it goes on until a pass finds nothing to do, which is once the source's writers have stopped. */
    public SyncJob repeat(boolean on) {
        return with(SyncRun.Option.REPEAT, on);
    }

    /** Takes each difference that is to be mended, in key order, on the thread that runs the job. */
    public SyncJob onDifference(Consumer<RowDifference> consumer) {
        return new SyncJob(
                context(),
                new SyncRun.Spec(
                        spec.source(), spec.target(), spec.rows(), spec.options(), FoundDifference.to(consumer)));
    }

    private SyncJob with(SyncRun.Option option, boolean on) {
        Set<SyncRun.Option> options = Stream.of(SyncRun.Option.values())
                .filter(each -> each == option ? on : spec.options().contains(each))
                .collect(Collectors.toUnmodifiableSet());
        return new SyncJob(
                context(), new SyncRun.Spec(spec.source(), spec.target(), spec.rows(), options, spec.onDifference()));
    }

    /** Saves each row in this file before it is written, for an {@link UndoJob}. A run that was stopped goes on with the same file. Once the job is complete, the file is refused. */
    public SyncJob undoLog(Path path) {
        return logging(path);
    }

    /** The same, with a log that other jobs share. */
    public SyncJob undoLog(UndoLog log) {
        return logging(log);
    }

    /** Stores the source's Timestamp in this property of each row that is written, since the target sets its own. A time that the source has there stays, and only then is the property compared. */
    public SyncJob keepTimestamp(String property) {
        return keepingTimestamp(property);
    }

    @Override
    SyncJob with(JobContext changed) {
        return new SyncJob(changed, spec);
    }

    @Override
    Result execute() throws IOException {
        SyncRun.Totals run = new SyncRun(context(), spec).run();
        return new Totals(run.added(), run.changed(), run.deleted(), run.equal(), run.kept(), run.passes());
    }
}
