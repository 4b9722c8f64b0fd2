package dev.tablewalk.transfer.internal.job;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.transfer.TransferReason;
import dev.tablewalk.transfer.internal.io.JobProblem;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One run of a copy. */
public final class CopyRun {
    public record Spec(
            Table source,
            Table target,
            RowBounds rows,
            boolean createTable,
            @Nullable String timestampName,
            @Nullable Path checkpoint) {}

    private final JobContext context;
    private final Spec job;
    private final JobCheckpoint checkpoint;
    private CopyState state;

    public CopyRun(JobContext context, Spec job) {
        if (job.source.uri().toString().equalsIgnoreCase(job.target.uri().toString())) {
            throw new IllegalArgumentException("The source and the target are the same table");
        }
        this.context = context;
        this.job = job;
        checkpoint = new JobCheckpoint(job.checkpoint, JobIdentity.ofCopy(job));
        state = CopyState.of(checkpoint.load());
    }

    public boolean isComplete() {
        return state.done();
    }

    /** Copies what is left, and returns the rows of all runs. */
    public long finish() {
        if (state.done()) return state.rows();
        // A missing source must fail before a target is made for it.
        job.source.query().select().pages().iterator().next();
        JobContext.requireTable(job.target, job.createTable);
        long rows;
        try (BulkWriter out = context.writer(job.target).build()) {
            Scan<Entity> scan = context.startScan(job.rows.query(job.source));
            rows = checkpoint
                    .resuming(scan, state.scan(), place -> save(new CopyState(place, 0, false)))
                    .copyTo(out, this::transform);
        }
        save(new CopyState(state.scan(), rows, true));
        return rows;
    }

    private void save(CopyState changed) {
        state = changed;
        checkpoint.save(changed.fields());
    }

    private Entity transform(Entity row) {
        String name = job.timestampName;
        if (name == null) return row;
        if (row.has(name)) {
            throw new JobProblem(
                    TransferReason.TIMESTAMP_NAME_TAKEN, "Row " + row.key() + " has a property " + name + " already");
        }
        return row.toBuilder().set(name, row.timestamp().orElse(null)).build();
    }
}
