package dev.tablewalk.internal.rewrite;

import dev.tablewalk.internal.bulk.BulkDispatcher;
import dev.tablewalk.internal.bulk.BulkSettings;
import dev.tablewalk.internal.query.QuerySpec;
import dev.tablewalk.internal.query.ReadProgress;
import dev.tablewalk.internal.scan.OpenCheckpoint;
import dev.tablewalk.internal.scan.PositionLog;
import dev.tablewalk.internal.scan.ScanPurpose;
import dev.tablewalk.internal.scan.ScanRun;
import dev.tablewalk.internal.scan.ScanSettings;
import dev.tablewalk.internal.scan.ScanState;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.write.RowFaults;
import dev.tablewalk.internal.write.WriteGroup;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.UpdateResult;
import dev.tablewalk.model.Waiting;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.ColumnCheck;
import dev.tablewalk.spi.PlannedWrite;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One run of an update or a delete: it hands the rows that a scan finds to a bulk writer, and keeps the checkpoint. Used once. */
public final class RewriteRun implements PositionLog {
    /** Less than a bulk writer's, since others may change a row for as long as its write waits. */
    private static final long BUFFER_BYTES = 8L * 1024 * 1024;

    private static final Duration MAX_DELAY = Duration.ofSeconds(1);

    private record Totals(
            long read, long changed, long unchanged, long gone, long failed, Optional<Instant> runningSince)
            implements UpdateResult {
        @Override
        public String toString() {
            return read + " read: " + changed + " changed, " + unchanged + " unchanged, " + gone + " gone, " + failed
                    + " failed"
                    + runningSince
                            .map(time -> ", resuming a job that began at " + time)
                            .orElse("");
        }
    }

    private final RewriteSpec job;
    private final OpenCheckpoint checkpoint;
    private final RowPlanner planner;
    private final SlipGate gate;
    private final WriteJournal journal;
    private final BulkDispatcher out;

    /** False if the writer is the caller's, whose own handler then gets the failures. */
    private final boolean ownsWriter;

    private final AtomicLong read = new AtomicLong();

    /** The last position that was not saved, since rows before it were being held back. */
    private @Nullable ScanState withheld;

    /** Kept so that the scan's listener also hears when the writes are waiting. */
    private ReadProgress latest;

    private RewriteRun(TableApi api, RewriteSpec job, OpenCheckpoint checkpoint, @Nullable BulkDispatcher given) {
        this.job = job;
        this.checkpoint = checkpoint;
        planner = new RowPlanner(job);
        journal = new WriteJournal(checkpoint);
        // A job that is resumed was checked when it began, and may since have removed what showed it to be sound.
        boolean begins = !checkpoint.resumes() && !checkpoint.start().unread().isEmpty();
        gate = new SlipGate(job.query(), begins ? job.columns() : new ColumnCheck(Set.of()));
        latest = new ReadProgress(0, 0, 0, Duration.ZERO, api.pace(), Optional.empty(), checkpoint.runningSince());
        ownsWriter = given == null;
        out = given != null
                ? given
                : new BulkDispatcher(
                        api,
                        job.query().selection().table(),
                        new BulkSettings(
                                job.query()
                                        .job()
                                        .withParallelism(
                                                job.query().job().parallelismOr(ScanSettings.USUAL_PARALLELISM))
                                        .withMaxBufferedBytes(Math.min(
                                                BUFFER_BYTES,
                                                job.query().paging().maxBufferedBytes())),
                                MAX_DELAY,
                                null,
                                progress -> progress.waiting().ifPresent(this::reportWaiting)));
    }

    /** Runs the job through a writer of its own, whose requests go through {@code api}. */
    public static UpdateResult run(TableApi api, RewriteSpec job) {
        ScanPurpose purpose = job.rewriter().deletes() ? ScanPurpose.DELETE : ScanPurpose.UPDATE;
        try (OpenCheckpoint checkpoint =
                new OpenCheckpoint(job.query(), job.scan().checkpoints(), purpose)) {
            RewriteRun run = new RewriteRun(
                    checkpoint.isExclusive() ? api.permittedBy(checkpoint::requireHeld) : api, job, checkpoint, null);
            run.run();
            return new Totals(
                    run.read.get(),
                    run.out.progress().written(),
                    run.planner.unchanged.get(),
                    run.planner.gone.get(),
                    run.planner.failed.get(),
                    checkpoint.runningSince());
        } catch (BulkWriteException e) {
            if (!job.query().job().isCancelled()) throw e;
            CancellationException cancelled = new CancellationException("The scan was cancelled");
            cancelled.addSuppressed(e);
            throw cancelled;
        }
    }

    /** Runs it through the caller's writer, and returns the scan's count of rows. */
    public static long runThrough(BulkDispatcher out, RewriteSpec job) {
        try (OpenCheckpoint checkpoint =
                new OpenCheckpoint(job.query(), job.scan().checkpoints(), ScanPurpose.copyTo(out.place()))) {
            return new RewriteRun(job.query().api(), job, checkpoint, out).run();
        }
    }

    private long run() {
        try {
            long rows = scan();
            out.flush();
            planner.indexes.end();
            if (withheld != null) {
                job.scan().checkpoints().beforeSave().run();
                journal.advance(withheld);
            }
            return rows;
        } catch (RuntimeException | Error e) {
            windDown(e);
            journal.requireIntact();
            throw e;
        }
    }

    private long scan() {
        ScanSettings settings = job.scan()
                .withCheckpoints(job.scan().checkpoints().withStep(out::flush))
                .withConcurrentConsumer();
        QuerySpec query = gate.begin();
        long rows = ScanRun.<Entity>run(
                query.with(query.paging().withProgress(this::report)),
                settings,
                this,
                job.test(),
                page -> write(gate.pass(page)));
        if (!gate.isOpen()) write(gate.end());
        return rows;
    }

    /** No write may outlive the run, since it needs the checkpoint. */
    private void windDown(Throwable cause) {
        for (Runnable step : List.<Runnable>of(ownsWriter ? out::close : out::flush, journal::saveOutcomes)) {
            try {
                step.run();
            } catch (RuntimeException e) {
                if (!e.equals(cause) && !(e instanceof BulkWriteException && cause instanceof BulkWriteException)) {
                    cause.addSuppressed(e);
                }
            }
        }
        journal.close();
    }

    private void write(List<Entity> rows) {
        checkpoint.requireHeld();
        if (isKept()) journal.onPage(rows);
        for (Entity row : rows) {
            if (!journal.wasDone(row.key())) write(row);
        }
    }

    private void write(Entity row) {
        EntityKey key = row.key();
        RowRewrite rewrite = new RowRewrite(key, planner, isKept() ? journal : null);
        WriteGroup group = WriteGroup.over(row, rewrite, journal.attemptsBefore(key));
        // A row that an earlier run changed is not this run's to count.
        if (group.state() != WriteGroup.State.APPLIED) read.incrementAndGet();
        Write write = group.write().orElse(null);
        if (write == null) return;
        if (!write.isConditional()) {
            out.write(PlannedWrite.of(group.plan()), write, null);
            return;
        }
        if (group.isOpen()) rewrite.onQueued();
        out.write(
                group,
                write,
                ownsWriter ? cause -> refused(key, cause) : null,
                () -> rewrite.onEnd(group.state() == WriteGroup.State.APPLIED));
    }

    private void refused(EntityKey key, TableException cause) {
        boolean leftInDoubt = cause instanceof OutcomeUnknownException && cause.getCause() == null;
        // A missing permission names a row too, but every other row would meet it.
        if (!leftInDoubt && (!RowFaults.blamesARow(cause) || cause.status() == 403)) throw cause;
        planner.fail(key, cause);
    }

    private synchronized void report(ReadProgress progress) {
        latest = progress;
        job.query().paging().onProgress().accept(progress);
    }

    private synchronized void reportWaiting(Waiting waiting) {
        report(new ReadProgress(
                latest.rows(),
                latest.pages(),
                latest.ranges(),
                latest.elapsed(),
                job.query().api().pace(),
                Optional.of(waiting),
                latest.runningSince()));
    }

    @Override
    public ScanState start() {
        return checkpoint.start();
    }

    @Override
    public Optional<Instant> runningSince() {
        return checkpoint.runningSince();
    }

    @Override
    public boolean isKept() {
        return checkpoint.isKept();
    }

    @Override
    public boolean isDue() {
        return journal.isFull();
    }

    @Override
    public void save(ScanState position) {
        withheld = gate.isOpen() ? null : position;
        if (withheld == null) journal.advance(position);
    }
}
