package dev.tablewalk.transfer.internal.job;

import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.UpdateResult;
import dev.tablewalk.transfer.UpdateJob;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.reshape.ColumnEdits;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One run of an update. */
public final class UpdateRun {
    public record Spec(
            Table table,
            RowBounds rows,
            ColumnEdits edits,
            JobCheckpoint.@Nullable Place checkpoint,
            BiConsumer<EntityKey, String> onFailure) {}

    /** The counts are this run's, but for {@code failedBefore}. */
    public record Totals(
            long read, long changed, long unchanged, long gone, long failed, long failedBefore, boolean alreadyComplete)
            implements UpdateJob.Result {}

    private final JobContext context;
    private final Spec job;
    private final Notices notices;
    private final Set<String> expected;
    /** Those of the expected properties that some row had. */
    private final Set<String> seen = ConcurrentHashMap.newKeySet();

    private final AtomicLong failed = new AtomicLong();

    public UpdateRun(JobContext context, Spec job) {
        if (job.edits.equals(ColumnEdits.NONE)) {
            throw new IllegalArgumentException("The update changes nothing; set, cast, rename or remove a property");
        }
        this.context = context;
        this.job = job;
        notices = context.notices();
        expected = job.edits.expected();
    }

    public Totals write() throws IOException {
        try (JobCheckpoint checkpoint = new JobCheckpoint(job.checkpoint, JobIdentity.ofUpdate(job))) {
            JobCheckpoint.Fields saved = checkpoint.load();
            long failedBefore = saved.number("failed");
            if (saved.flag("done")) return new Totals(0, 0, 0, 0, 0, failedBefore, true);
            Scan<Entity> scan = checkpoint.resuming(
                    context.startScan(job.rows.startingAt(checkpoint.started()).query(job.table)),
                    saved.text("scan"),
                    place -> checkpoint.save(new JobCheckpoint.Fields()
                            .text("scan", place)
                            .number("failed", failedBefore + failed.get())));
            UpdateResult result = job.table.updateAll(scan, this::edit, this::fail);
            checkpoint.save(
                    new JobCheckpoint.Fields().flag("done", true).number("failed", failedBefore + failed.get()));
            if (result.read() > 0 && saved.text("scan") == null) SelectedColumns.reportUnseen(context, expected, seen);
            return new Totals(
                    result.read(),
                    result.changed(),
                    result.unchanged(),
                    result.gone(),
                    result.failed(),
                    failedBefore,
                    false);
        }
    }

    /** Writes nothing. The consumer gets each row that would change, and what it would become. */
    public Totals preview(BiConsumer<Entity, Entity> onChange) {
        AtomicLong changed = new AtomicLong();
        long read = context.startScan(job.rows.query(job.table)).forEach(row -> {
            Entity edited;
            try {
                edited = edit(row);
            } catch (IllegalArgumentException e) {
                fail(row.key(), e);
                return;
            }
            if (edited.equals(row)) return;
            changed.incrementAndGet();
            onChange.accept(row, edited);
        });
        if (read > 0) SelectedColumns.reportUnseen(context, expected, seen);
        return new Totals(read, changed.get(), read - changed.get() - failed.get(), 0, failed.get(), 0, false);
    }

    private Entity edit(Entity row) {
        expected.stream().filter(row::has).forEach(seen::add);
        return job.edits.apply(row, notices);
    }

    private void fail(EntityKey key, RuntimeException cause) {
        failed.incrementAndGet();
        job.onFailure.accept(key, String.valueOf(cause.getMessage()));
    }
}
