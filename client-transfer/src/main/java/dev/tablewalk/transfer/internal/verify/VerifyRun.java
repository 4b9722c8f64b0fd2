package dev.tablewalk.transfer.internal.verify;

import dev.tablewalk.transfer.internal.diff.DiffSide;
import dev.tablewalk.transfer.internal.diff.Difference;
import dev.tablewalk.transfer.internal.diff.RowDiff;
import dev.tablewalk.transfer.internal.diff.SyncScope;
import dev.tablewalk.transfer.internal.io.SortedRows;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.RowBounds;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** One run of a verify. */
public record VerifyRun(
        DiffSide source, DiffSide target, RowBounds rows, List<String> ignored, Consumer<Difference> onDifference) {
    public record Totals(long equal, long different) {}

    public Totals run(JobContext context) throws IOException {
        if (source.table() != null && target.table() != null) {
            JobContext.requireDifferent(source.table(), target.table());
        }
        if (source instanceof DiffSide.OfFile one && target instanceof DiffSide.OfFile other) {
            if (Files.isSameFile(one.file().path(), other.file().path())) {
                throw new IllegalArgumentException("The source and the target are the same file");
            }
            if (!rows.ages().isEmpty()) {
                throw new IllegalArgumentException(
                        "Two files are compared without their Timestamps, so no age can choose their rows");
            }
        }

        RowBounds chosen = rows.startingAt(Instant.now());
        // A row that a sync would look after is compared, even if only one side's version of it meets the filter.
        boolean likeSync = !(source instanceof DiffSide.OfFile || target instanceof DiffSide.OfFile)
                && (chosen.conditions() == null
                        || !rows.ages().isEmpty()
                        || SyncScope.checkable(chosen.conditions()).isPresent());
        SyncScope scope = source instanceof DiffSide.Rekeyed
                ? SyncScope.rekeyed(chosen)
                : likeSync
                        ? SyncScope.of(chosen, target instanceof DiffSide.OfBackup)
                        : new SyncScope(chosen, chosen, (one, other) -> true, null);
        AtomicLong different = new AtomicLong();
        try (SortedRows targets = target.open(context, scope.targetRows());
                SortedRows sources = source.open(context, scope.sourceRows())) {
            long equal = new RowDiff(context, ignored, false, scope.concerns())
                    .compare(sources, targets, difference -> {
                        different.incrementAndGet();
                        onDifference.accept(difference);
                    });
            return new Totals(equal, different.get());
        }
    }
}
