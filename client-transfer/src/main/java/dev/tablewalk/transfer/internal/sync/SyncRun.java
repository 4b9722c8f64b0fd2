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
import java.io.IOException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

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
    private final Instant began = Instant.now();

    public SyncRun(JobContext context, Spec job) {
        this.context = context;
        this.job = job;
        indexes = context.indexWatch(job.target);
        scope = SyncScope.of(job.rows.startingAt(began), job.source instanceof DiffSide.OfBackup);
        if (job.source instanceof DiffSide.OfTable source) JobContext.requireDifferent(source.table(), job.target);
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
        if (job.source instanceof DiffSide.OfTable source) context.requireSource(source.table());
        job.rows.requireSoundBounds();
        if (!has(Option.DELETE) && job.source instanceof DiffSide.OfTable source) {
            FilterCheck.requireNoRival(context, job.rows, source.table());
        } else {
            guard();
        }
        Totals totals = passes();
        indexes.end();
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
                long equal = new RowDiff(context, List.of(), scope.concerns())
                        .compare(sources, targets, difference -> mend(difference, out, deletes));
                out.flush();
                // Only now is it known that the source was read to its end.
                deletes.forEach(row -> {
                    context.throwIfCancelled();
                    submit(out, CopyRows.deleting(row), write -> !job.rows.takesWholePartitions());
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
        List<Write> writes = CopyRows.writing(
                Write.Kind.UPSERT, source, difference.target().orElse(null), CopyRows.listedIn(source));
        // In whole partitions the copies are compared as rows. Then only a job that deletes nothing must be told which
        // are obsolete.
        submit(
                out,
                writes,
                write ->
                        !job.rows.takesWholePartitions() || (write.kind() == Write.Kind.DELETE && !has(Option.DELETE)));
    }

    /** Writes a row, together with those writes of its copies that pass the test. */
    private static void submit(BulkWriter out, List<Write> writes, Predicate<Write> needed) {
        List<Write> together = Stream.concat(
                        Stream.of(writes.get(0)), writes.stream().skip(1).filter(needed))
                .toList();
        out.submit(PlannedWrite.of(new WritePlan(together, WritePlan.Repeat.NEVER, null)), writes.get(0), null);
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
