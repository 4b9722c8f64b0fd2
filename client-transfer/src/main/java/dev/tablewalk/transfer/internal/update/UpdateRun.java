package dev.tablewalk.transfer.internal.update;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.UpdateResult;
import dev.tablewalk.spi.ColumnCheck;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.IndexWatch;
import dev.tablewalk.spi.RowRewriter;
import dev.tablewalk.spi.WritePlan;
import dev.tablewalk.spi.WriteWatcher;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.job.JobCheckpoint;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.JobIdentity;
import dev.tablewalk.transfer.internal.job.RowBounds;
import dev.tablewalk.transfer.internal.undolog.UndoFile;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of an update. */
public final class UpdateRun {
    public record Spec(Table table, RowBounds rows, ColumnEdits edits, BiConsumer<EntityKey, String> onFailure) {}

    /** The counts are this run's, but for {@code failedBefore}. */
    public record Totals(
            long read,
            long changed,
            long unchanged,
            long gone,
            long failed,
            long failedBefore,
            boolean alreadyComplete,
            Optional<Instant> runningSince) {}

    private final JobContext context;
    private final Spec job;
    private final Notices notices;
    private final AtomicLong failed = new AtomicLong();

    public UpdateRun(JobContext context, Spec job) {
        if (job.edits.equals(ColumnEdits.NONE)) {
            throw new IllegalArgumentException("The update changes nothing; set, cast, rename or remove a property");
        }
        job.rows.requireSoundBounds();
        this.context = context;
        this.job = job;
        notices = context.notices();
    }

    public Totals write() throws IOException {
        try (JobCheckpoint checkpoint = new JobCheckpoint(context, job.table, identity(job))) {
            JobCheckpoint.Fields saved = checkpoint.load();
            long failedBefore = saved.number("failed");
            if (checkpoint.isComplete()) return new Totals(0, 0, 0, 0, 0, failedBefore, true, Optional.empty());
            Scan<Entity> scan = checkpoint.resuming(
                    start("updating", checkpoint.started()),
                    saved.text("scan"),
                    place -> checkpoint.save(new JobCheckpoint.Fields()
                            .text("scan", place)
                            .number("failed", failedBefore + failed.get())));
            // The edits are harmless to apply twice, so a resumed job needs no list of its writes.
            UndoFile.Section undo = context.beginUndo("update", job.table);
            UpdateResult result = run(
                    checkpoint.guarding(job.table),
                    scan,
                    undo,
                    (row, edited) -> WritePlan.replacing(row, edited, WritePlan.Repeat.ALWAYS));
            checkpoint.save(
                    new JobCheckpoint.Fields().flag("done", true).number("failed", failedBefore + failed.get()));
            return new Totals(
                    result.read(),
                    result.changed(),
                    result.unchanged(),
                    result.gone(),
                    result.failed(),
                    failedBefore,
                    false,
                    checkpoint.runningSince());
        }
    }

    /** Writes nothing. The consumer gets each row that would change, and what it would become. */
    public Totals preview(BiConsumer<Entity, Entity> onChange) {
        AtomicLong changed = new AtomicLong();
        IndexWatch indexes = IndexWatch.previewing(
                job.table.name(),
                context.patient(job.table)::indexRecords,
                message -> context.notice(Reason.INDEX_SUSPENDED, message));
        AtomicReference<@Nullable RuntimeException> thrown = new AtomicReference<>();
        // What the consumer throws is no row's fault, so it ends the job.
        Scan<Entity> scan = start("checking", Instant.now())
                .cancelWhen(() -> thrown.get() != null || context.settings().isCancelled());
        try {
            UpdateResult result = run(job.table, scan, null, (row, edited) -> {
                // It throws for a row whose copies the real run could not keep in step.
                CopyRows.carriedOver(row, edited);
                try {
                    indexes.beforeWriting(row, edited);
                    if (thrown.get() == null) onChange.accept(row, edited);
                    changed.incrementAndGet();
                } catch (RuntimeException e) {
                    thrown.set(e);
                }
                return WritePlan.NONE;
            });
            if (thrown.get() == null) {
                return new Totals(
                        result.read(),
                        changed.get(),
                        result.unchanged() - changed.get(),
                        0,
                        result.failed(),
                        0,
                        false,
                        Optional.empty());
            }
        } catch (CancellationException e) {
            if (thrown.get() == null) throw e;
        }
        throw requireNonNull(thrown.get());
    }

    private Scan<Entity> start(String doing, Instant began) {
        context.notice(Reason.SCOPE, doing + " " + job.table.uri() + ": " + job.rows.describe(began));
        return context.startScan(job.rows.startingAt(began).query(job.table));
    }

    private UpdateResult run(
            Table table,
            Scan<Entity> scan,
            UndoFile.@Nullable Section undo,
            BiFunction<Entity, Entity, WritePlan> onChange) {
        RowRewriter rewriter = new RowRewriter() {
            @Override
            public WritePlan plan(Entity row) {
                Entity edited = job.edits.apply(row, notices);
                ColumnCheck.requireOneSpelling(row, edited, context.allowedColumns());
                return edited.equals(row)
                        ? WritePlan.NONE
                        : onChange.apply(row, context.keeping().withTimestamp(edited, row));
            }

            @Override
            public @Nullable WriteWatcher newWatcher() {
                return undo == null ? null : undo.newWatcher();
            }

            @Override
            public void onIndexSuspended(String message) {
                context.notice(Reason.INDEX_SUSPENDED, message);
            }

            @Override
            public void expect(ColumnCheck columns) {
                job.edits.expect(columns);
                Optional.ofNullable(context.keeping().timestampName()).ifPresent(columns::expectAdded);
            }
        };
        return table.rewrite(scan, rewriter, this::fail);
    }

    private void fail(EntityKey key, RuntimeException cause) {
        failed.incrementAndGet();
        JobProblem problem = JobProblem.behind(cause);
        job.onFailure.accept(key, problem == null ? String.valueOf(cause.getMessage()) : context.describe(problem));
    }

    /** Its words are a stored format; see {@link JobIdentity}. */
    private String identity(Spec job) {
        return JobIdentity.hash(
                Stream.of(
                        JobIdentity.ages(job.rows()),
                        Optional.ofNullable(context.keeping().timestampName())
                                .map(name -> "timestamp " + name)
                                .orElse(null)),
                "update",
                JobIdentity.place(job.table()),
                JobIdentity.rows(job.rows()),
                job.edits().storedForm());
    }
}
