package dev.tablewalk.transfer.internal.copy;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.IndexWatch;
import dev.tablewalk.spi.RowDecoder;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.job.FilterCheck;
import dev.tablewalk.transfer.internal.job.JobCheckpoint;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.JobEvents;
import dev.tablewalk.transfer.internal.job.JobIdentity;
import dev.tablewalk.transfer.internal.job.RowBounds;
import dev.tablewalk.transfer.internal.job.SelectedColumns;
import dev.tablewalk.transfer.internal.job.TargetWitnesses;
import dev.tablewalk.transfer.internal.reshape.RowAssembler;
import dev.tablewalk.transfer.internal.reshape.RowShape;
import dev.tablewalk.transfer.internal.sort.RepeatedKeys;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a copy. */
public final class CopyRun {
    public record Spec(
            Table source,
            Table target,
            RowBounds rows,
            boolean createTable,
            @Nullable String timestampName,
            RowShape shape) {}

    /** {@code rows} are those of all runs. */
    public record Totals(long rows, boolean alreadyComplete, Optional<Instant> runningSince) {}

    /** An exact copy takes a mapped class's copies as they are stored. Any other makes them anew from the rows that it writes. */
    private static final RowDecoder<Entity> EVERY_ROW = new RowDecoder<>() {
        @Override
        public Entity map(Entity row) {
            return row;
        }

        @Override
        public boolean readsCopies() {
            return true;
        }
    };

    private final JobContext context;
    private final Spec job;
    private final JobCheckpoint checkpoint;
    private final TargetWitnesses witnesses;
    private final RowAssembler assembler;
    private CopyState state;

    private CopyRun(JobContext context, Spec job, JobCheckpoint checkpoint) {
        this.context = context;
        this.job = job;
        this.checkpoint = checkpoint;
        witnesses = new TargetWitnesses(checkpoint.load());
        assembler = new RowAssembler(job.shape, Map.of(), CellSettings.DEFAULTS, context.notices());
        state = CopyState.of(checkpoint.load());
    }

    public static Totals run(JobContext context, Spec job) throws IOException {
        JobContext.requireDifferent(job.source, job.target);

        try (JobCheckpoint checkpoint = new JobCheckpoint(context, job.target, identity(job))) {
            CopyRun run = new CopyRun(context, job, checkpoint);
            TargetWitnesses.require(context, checkpoint, job.target, run.state.copied());
            return new Totals(
                    checkpoint.isComplete() ? 0 : run.finish(), checkpoint.isComplete(), checkpoint.runningSince());
        }
    }

    private long finish() throws IOException {
        Query<Entity> query = job.rows.startingAt(checkpoint.started()).query(job.source);
        context.requireSource(job.source);
        if (state.scan() == null) {
            job.rows.requireSoundBounds();
            FilterCheck.requireNoRival(context, job.rows, job.source);
        }
        if (job.shape.changesKeys()) {
            try (RepeatedKeys keys = new RepeatedKeys()) {
                context.startScan(query, JobEvents.Step.CHECK).forEach(row -> {
                    if (!CopyRows.isCopy(row.rowKey())) requireCopiesFollow(row, transform(row, keys));
                });
                keys.requireNone("Nothing was copied");
            }
        }
        context.requireTable(job.target, job.createTable);
        boolean exact = job.rows.takesWholePartitions() && !job.shape.changesAnything() && job.timestampName == null;
        return copy(exact ? query.through(EVERY_ROW) : query);
    }

    private static void requireCopiesFollow(Entity row, Entity reshaped) {
        if (reshaped.has(CopyRows.PROPERTY)) CopyRows.carriedOver(row, reshaped);
    }

    private long copy(Query<Entity> query) throws IOException {
        long rows;
        Set<String> seen = new HashSet<>();
        // The scan would suspend them too, but could only log it.
        IndexWatch indexes = context.indexWatch(job.target);
        try (BulkWriter out = context.writer(checkpoint.guarding(job.target)).build();
                RepeatedKeys keys = new RepeatedKeys()) {
            rows = checkpoint
                    .resuming(context.startScan(query), state.scan(), place -> save(new CopyState(place, 0, false)))
                    .copyTo(out, row -> {
                        job.shape.renames().keySet().stream().filter(row::has).forEach(seen::add);
                        Entity copy = transform(row, keys);
                        witnesses.offer(copy);
                        indexes.beforeWriting(null, copy);
                        return copy;
                    });
            // The source may have gained such rows since it was checked.
            if (job.shape.changesKeys()) {
                keys.requireNone("They were added during the copy, and the target has only one row of each key");
            }
        }
        rows = Math.max(rows, state.copied());
        save(new CopyState(state.scan(), rows, true));
        if (rows > 0 && checkpoint.load().text("scan") == null) {
            SelectedColumns.reportUnseen(context, job.shape.renames().keySet(), seen);
        }
        return rows;
    }

    private void save(CopyState changed) {
        state = changed;
        checkpoint.save(witnesses.addTo(changed.fields()));
    }

    private Entity transform(Entity row, RepeatedKeys keys) {
        Entity copy = job.shape.changesAnything() ? assembler.reshape(row) : row;
        if (job.shape.changesKeys()) keys.add(copy.key(), row.key().toString());
        String name = job.timestampName;
        if (name == null) return copy;
        if (copy.has(name)) {
            throw new JobProblem(
                    Reason.TIMESTAMP_NAME_TAKEN, "Row " + row.key() + " has a property " + name + " already");
        }
        return copy.toBuilder().set(name, row.timestamp().orElse(null)).build();
    }

    /** Its words are a stored format; see {@link JobIdentity}. */
    private static String identity(Spec job) {
        return JobIdentity.hash(
                Stream.of(JobIdentity.shape(job.shape()), JobIdentity.ages(job.rows())),
                "copy",
                JobIdentity.place(job.source()),
                JobIdentity.place(job.target()),
                JobIdentity.rows(job.rows()),
                job.timestampName());
    }
}
