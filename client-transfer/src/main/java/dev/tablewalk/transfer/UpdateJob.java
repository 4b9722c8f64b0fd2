package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Checkpoint;
import dev.tablewalk.Table;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.UpdateResult;
import dev.tablewalk.transfer.internal.cells.CellParser;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.RowBounds;
import dev.tablewalk.transfer.internal.update.ColumnEdits;
import dev.tablewalk.transfer.internal.update.UpdateRun;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Sets, casts, renames and removes properties in a table that is in use, through {@link Table#updateAll}. A row that would lose
 * data is reported and left as it is, so look at {@link Result#failed()}. A column that no row has stops the job before its first write.
 *
 * <pre>{@code
 * UpdateJob.of(orders).rename("Qty", "Quantity").cast("Quantity", EdmType.INT64).run();
 * }</pre>
 */
public final class UpdateJob extends TransferJob<UpdateJob, UpdateJob.Result> {
    /** What this run did, or in a dry run would do. */
    public interface Result extends UpdateResult {
        /** The rows that failed in the runs which this one resumed. */
        long failedBefore();

        /** Whether it was told to skip a job that is complete, and did. Its counts are then zero. */
        boolean alreadyComplete();
    }

    private record Totals(
            long read,
            long changed,
            long unchanged,
            long gone,
            long failed,
            long failedBefore,
            boolean alreadyComplete,
            Optional<Instant> runningSince)
            implements Result {}

    private final UpdateRun.Spec spec;
    /** Null unless it is a dry run. */
    private final @Nullable BiConsumer<Entity, Entity> preview;

    private UpdateJob(JobContext context, UpdateRun.Spec spec, @Nullable BiConsumer<Entity, Entity> preview) {
        super(context);
        this.spec = spec;
        this.preview = preview;
    }

    /** An update of every row, with no changes yet. A property may have one change, and a cast as well. */
    public static UpdateJob of(Table table) {
        return new UpdateJob(
                DEFAULTS,
                new UpdateRun.Spec(requireNonNull(table), RowBounds.ALL, ColumnEdits.NONE, (key, cause) -> {}),
                null);
    }

    /** Only these rows. */
    public UpdateJob rows(RowSelection selection) {
        return with(new UpdateRun.Spec(spec.table(), selection.bounds(), spec.edits(), spec.onFailure()));
    }

    /** Sets a property to a value of one of the eight types. */
    public UpdateJob set(String property, Object value) {
        return with(spec.edits().set(property, requireNonNull(value)));
    }

    /**
     * The same, with the value as a person typed it. An OData literal such as {@code '007'} or {@code 5L} has its own type. Other
     * text takes the type that the row's property has. Where the row has none, it is a number, a Boolean, a time or a GUID if it
     * plainly is one, and else a String.
     */
    public UpdateJob setText(String property, String value) {
        return with(spec.edits().setText(property, value));
    }

    /** Gives a property another type. A row in which that would change the value, or lose digits or leading zeros, fails. */
    public UpdateJob cast(String property, EdmType type) {
        return with(spec.edits().cast(property, requireNonNull(type)));
    }

    /** The same, with the type as a person typed it, such as {@code Int64}. */
    public UpdateJob cast(String property, String type) {
        return cast(property, CellParser.type(type));
    }

    /** Gives a property another name. A row that has another value under that name fails. */
    public UpdateJob rename(String from, String to) {
        return with(spec.edits().rename(from, to));
    }

    /** Removes a property. */
    public UpdateJob remove(String property) {
        return with(spec.edits().remove(property));
    }

    /** Writes nothing. The consumer gets each row that would change, and what it would become, one at a time. */
    public UpdateJob dryRun(BiConsumer<Entity, Entity> onChange) {
        return new UpdateJob(context(), spec, requireNonNull(onChange));
    }

    /** Takes the key of each row that fails, and the cause, one at a time. */
    public UpdateJob onFailure(BiConsumer<EntityKey, String> handler) {
        return with(new UpdateRun.Spec(spec.table(), spec.rows(), spec.edits(), requireNonNull(handler)));
    }

    /** Keeps the place in this file, so that the same job resumes after any stop. Once the job is complete, running it again is refused. A dry run ignores it. */
    public UpdateJob checkpoint(Path path) {
        return checkpoint(path, false);
    }

    /** The same, but with {@code rerun} a job that is complete starts afresh, as a nightly one should. */
    public UpdateJob checkpoint(Path path, boolean rerun) {
        return with(context().with(context().resuming().from(local(path), rerun)));
    }

    /** Keeps the place somewhere other than in a file, such as {@link Checkpoint#inTable}. */
    public UpdateJob checkpoint(Checkpoint store) {
        return checkpoint(store, false);
    }

    /** See {@link #checkpoint(Path, boolean)}. */
    public UpdateJob checkpoint(Checkpoint store, boolean rerun) {
        return with(context().with(context().resuming().from(store, rerun)));
    }

    /** If the checkpoint says that the job is complete, it does nothing, and its result says {@code alreadyComplete()}. */
    public UpdateJob skipIfComplete() {
        return with(context().with(context().resuming().skipping()));
    }

    /** Says that this column is meant just as the job uses it; see {@link dev.tablewalk.Scan#allowColumn}. */
    public UpdateJob allowColumn(String name) {
        return with(context().allowing(name));
    }

    private UpdateJob with(ColumnEdits edits) {
        return with(new UpdateRun.Spec(spec.table(), spec.rows(), edits, spec.onFailure()));
    }

    private UpdateJob with(UpdateRun.Spec changed) {
        return new UpdateJob(context(), changed, preview);
    }

    /** Saves each row in this file before it is written, for an {@link UndoJob}. A run that was stopped goes on with the same file. Once the job is complete, the file is refused. */
    public UpdateJob undoLog(Path path) {
        return logging(path);
    }

    /** The same, with a log that other jobs share. */
    public UpdateJob undoLog(UndoLog log) {
        return logging(log);
    }

    /** Stores each changed row's old Timestamp in this property, since the service sets a new one. A time that is there already stays. */
    public UpdateJob keepTimestamp(String property) {
        return keepingTimestamp(property);
    }

    @Override
    UpdateJob with(JobContext changed) {
        return new UpdateJob(changed, spec, preview);
    }

    @Override
    Result execute() throws IOException {
        UpdateRun update = new UpdateRun(context(), spec);
        UpdateRun.Totals run = preview == null ? update.write() : update.preview(preview);
        return new Totals(
                run.read(),
                run.changed(),
                run.unchanged(),
                run.gone(),
                run.failed(),
                run.failedBefore(),
                run.alreadyComplete(),
                run.runningSince());
    }
}
