package dev.tablewalk.transfer.internal.sync;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.Write;
import dev.tablewalk.model.WriteFailure;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.IndexWatch;
import dev.tablewalk.spi.PlannedWrite;
import dev.tablewalk.spi.WritePlan;
import dev.tablewalk.transfer.internal.diff.DiffSide;
import dev.tablewalk.transfer.internal.diff.Difference;
import dev.tablewalk.transfer.internal.diff.RowDiff;
import dev.tablewalk.transfer.internal.diff.SyncScope;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.SortedRows;
import dev.tablewalk.transfer.internal.job.FilterCheck;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.RowBounds;
import dev.tablewalk.transfer.internal.undolog.UndoFile;
import java.io.IOException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** One run of a sync or a restore, in one pass or several. */
public final class SyncRun {
    private static final Duration PAUSE_BETWEEN_PASSES = Duration.ofSeconds(1);

    public enum Option {
        CREATE,
        DELETE,
        DRY_RUN,
        REPEAT,
        MAY_EMPTY
    }

    public record Spec(
            DiffSide source, Table target, RowBounds rows, Set<Option> options, Consumer<Difference> onDifference) {}

    /** The first three add up all passes. The others are the last pass's. */
    public record Totals(long added, long changed, long deleted, long equal, long kept, int passes) {}

    private final JobContext context;
    private final Spec job;
    private final SyncScope scope;
    private final MessageDigest found = DigestUtils.getSha256Digest();
    private final AtomicLong notDeleted = new AtomicLong();
    private long added;
    private long changed;
    private long toDelete;
    private long extra;
    private boolean targetExists = true;

    private final IndexWatch indexes;

    /** Whether a mapped class's copies are compared as rows of their own. */
    private final boolean comparesCopies;

    private UndoFile.@Nullable Section undo;
    private final Instant began = Instant.now();

    public SyncRun(JobContext context, Spec job) {
        this.context = context;
        this.job = job;
        indexes = context.indexWatch(job.target);
        boolean rekeys = job.source instanceof DiffSide.Rekeyed;
        scope = rekeys
                ? SyncScope.rekeyed(job.rows.startingAt(began))
                : SyncScope.of(job.rows.startingAt(began), job.source instanceof DiffSide.OfBackup);
        comparesCopies = rekeys || job.rows.takesWholePartitions();
        if (job.source.table() != null) JobContext.requireDifferent(job.source.table(), job.target);
        if (has(Option.DRY_RUN) && has(Option.REPEAT)) {
            throw new IllegalArgumentException("A dry run cannot repeat, since each pass would find the same");
        }
        if (has(Option.DELETE) && scope.cannotDelete() != null) {
            throw new IllegalArgumentException("Cannot tell which rows to delete, since " + scope.cannotDelete());
        }
    }

    private boolean has(Option option) {
        return job.options.contains(option);
    }

    public Totals run() throws IOException {
        Table source = job.source.table();
        if (source != null) context.requireSource(source);
        job.rows.requireSoundBounds();
        if (!has(Option.DELETE) && source != null) {
            FilterCheck.requireNoRival(context, job.rows, source);
        } else {
            guard();
        }
        if (!has(Option.DRY_RUN)) undo = context.beginUndo(source == null ? "restore" : "sync", job.target);
        Totals totals = passes();
        indexes.end();
        if (job.source instanceof DiffSide.OfBackup side && totals.added + totals.changed + totals.equal == 0) {
            new EmptyRestore(context, side.backup(), job.rows.startingAt(began), totals.deleted).report();
        }
        return totals;
    }

    private Totals passes() throws IOException {
        byte[] foundBefore = {};
        for (int passes = 1; ; passes++) {
            long before = added + changed + toDelete;
            long leftBefore = notDeleted.get();
            long equal = pass(passes == 1);
            long differences = added + changed + toDelete - before;
            if (!has(Option.REPEAT) || differences == 0) {
                return new Totals(
                        added,
                        changed,
                        toDelete - notDeleted.get(),
                        equal,
                        has(Option.DELETE) ? notDeleted.get() - leftBefore : extra,
                        passes);
            }
            byte[] foundNow = found.digest();
            if (Arrays.equals(foundNow, foundBefore)) {
                throw new JobProblem(
                        Reason.NEVER_EQUAL,
                        "Two passes running wrote the same " + Display.rows(differences) + " to " + job.target.name()
                                + ". Another program changes them there, or that service stores their values differently; a verify shows how");
            }
            foundBefore = foundNow;
            pause();
        }
    }

    private void pause() {
        try {
            Thread.sleep(PAUSE_BETWEEN_PASSES.toMillis());
        } catch (InterruptedException e) {
            // The next request fails as any does on an interrupted thread.
            Thread.currentThread().interrupt();
        }
    }

    private void guard() throws IOException {

        context.notice(
                Reason.SCOPE,
                (has(Option.DRY_RUN) ? "checking " : "writing ") + job.target.uri() + " from " + job.source.name()
                        + (has(Option.DELETE) ? ", with deletions: " : ": ") + job.rows.describe(began));
        SyncGuard guard = new SyncGuard(context, job.source, job.target, job.rows.startingAt(began));
        boolean exists = context.patient(job.target).exists();
        guard.requireSoundFilter(exists);
        if (exists && has(Option.DELETE) && !has(Option.MAY_EMPTY) && !has(Option.DRY_RUN)) guard.requireNotEmptying();
    }

    /** Returns how many rows were equal. */
    private long pass(boolean first) throws IOException {
        DiffSide target = new DiffSide.OfTable(job.target);
        extra = 0;
        // A backup is checked as it is opened, before a table is made for it.
        try (SortedRows sources = job.source.open(context, scope.sourceRows());
                PendingDeletes deletes = new PendingDeletes()) {
            if (first) prepareTarget();
            try (SortedRows targets = targetExists ? target.open(context, scope.targetRows()) : SortedRows.none();
                    BulkWriter out =
                            context.writer(job.target).onFailure(this::refused).build()) {
                long equal = new RowDiff(
                                context,
                                Stream.ofNullable(context.keeping().timestampName())
                                        .toList(),
                                true,
                                scope.concerns())
                        .compare(sources, targets, difference -> mend(difference, out, deletes));
                out.flush();
                // Only now is it known that the source was read to its end.
                deletes.forEach(row -> {
                    context.throwIfCancelled();
                    delete(row, out);
                });
                return equal;
            }
        }
    }

    private void prepareTarget() {
        if (has(Option.DRY_RUN) && has(Option.CREATE)) {
            targetExists = context.patient(job.target).exists();
        } else {
            context.requireTable(job.target, has(Option.CREATE));
        }
    }

    private void mend(Difference difference, BulkWriter out, PendingDeletes deletes) throws IOException {
        Entity source = difference.source().orElse(null);
        if (source == null) extra++;
        if (source == null && !has(Option.DELETE)) return;
        job.onDifference.accept(difference);
        DigestUtils.updateDigest(
                found,
                difference.key() + difference.source().flatMap(Entity::etag).orElse(""));
        if (source == null) {
            toDelete++;
            if (!has(Option.DRY_RUN)) deletes.add(difference.target().orElseThrow());
            return;
        }
        if (difference.target().isPresent()) {
            changed++;
        } else {
            added++;
        }
        if (has(Option.DRY_RUN)) return;
        // A row of the source may lack copies that the target has built, so each counts as new.
        indexes.beforeWriting(null, source);
        Entity row = context.keeping().withTimestamp(source, source);
        Entity target = difference.target().orElse(null);
        if (undo == null) {
            out.submit(
                    PlannedWrite.of(writing(Write.Kind.UPSERT, row, target, WritePlan.Repeat.NEVER)),
                    Write.upsert(row),
                    null);
            return;
        }
        // The log must have the very version that is replaced, so the write is on condition.
        Function<@Nullable Entity, WritePlan> planner = stored -> stored == null
                ? writing(Write.Kind.INSERT, row.toBuilder().etag(null).build(), null, WritePlan.Repeat.ALWAYS)
                : writing(Write.Kind.REPLACE, WritePlan.sameRow(stored, row), stored, WritePlan.Repeat.ALWAYS);
        out.submit(
                PlannedWrite.of(
                        row.key(),
                        target == null ? PlannedWrite.Need.ROW_IF_ANY : PlannedWrite.Need.ROW,
                        planner,
                        undo.newWatcher()),
                Write.upsert(row),
                null);
    }

    private WritePlan writing(Write.Kind kind, Entity row, @Nullable Entity stored, WritePlan.Repeat repeat) {
        // Where the copies are compared as rows, only a job that deletes nothing must be told which are obsolete.
        return withCopies(
                CopyRows.writing(kind, row, stored, CopyRows.listedIn(row)),
                repeat,
                write -> !comparesCopies || (write.kind() == Write.Kind.DELETE && !has(Option.DELETE)));
    }

    private void delete(Entity seen, BulkWriter out) {
        WritePlan plan = withCopies(CopyRows.deleting(seen), WritePlan.Repeat.NEVER, write -> !comparesCopies);
        // Only its keys were kept, so for the log the row is read again. If it has changed, the delete fails on its
        // ETag.
        out.submit(
                undo == null
                        ? PlannedWrite.of(plan)
                        : PlannedWrite.of(
                                seen.key(),
                                PlannedWrite.Need.ROW,
                                stored -> stored == null ? WritePlan.NONE : plan,
                                undo.newWatcher()),
                plan.row(),
                null);
    }

    /** The write of a row, together with those writes of its copies that pass the test. */
    private static WritePlan withCopies(List<Write> writes, WritePlan.Repeat repeat, Predicate<Write> needed) {
        return new WritePlan(
                Stream.concat(Stream.of(writes.get(0)), writes.stream().skip(1).filter(needed))
                        .toList(),
                repeat,
                null);
    }

    private void refused(WriteFailure failure) {
        if (failure.write().kind() != Write.Kind.DELETE) throw failure.cause();
        Throwable cause = failure.cause() instanceof OutcomeUnknownException
                ? failure.cause().getCause()
                : failure.cause();
        if (cause instanceof StaleEntityException) {
            notDeleted.incrementAndGet();
            context.notice(
                    Reason.CHANGED_MEANWHILE,
                    "row " + failure.write().entity().key()
                            + " was written in the target meanwhile, so it was not deleted");
        } else if (!(cause instanceof EntityNotFoundException)) {
            throw failure.cause();
        }
    }
}
