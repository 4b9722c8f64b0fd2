package dev.tablewalk.transfer.internal.delete;

import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.RowRewriter;
import dev.tablewalk.spi.WritePlan;
import dev.tablewalk.spi.WriteWatcher;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.RowBounds;
import dev.tablewalk.transfer.internal.undolog.UndoFile;
import java.io.IOException;
import java.time.Instant;

/** One run of a delete. */
public record DeleteRun(Table table, RowBounds rows, boolean dryRun) {
    /** Goes through the same checks as a delete, and leaves every row. */
    private static final RowRewriter COUNTING = new RowRewriter() {
        @Override
        public WritePlan plan(Entity stored) {
            return WritePlan.NONE;
        }

        @Override
        public boolean needsWholeRows() {
            return false;
        }
    };

    /** Returns how many rows were deleted, or would be. */
    public long run(JobContext context) throws IOException {
        rows.requireSoundBounds();
        Instant now = Instant.now();
        context.notice(
                Reason.SCOPE, (dryRun ? "checking " : "deleting from ") + table.uri() + ": " + rows.describe(now));
        Scan<Entity> scan = context.startScan(rows.startingAt(now).query(table));
        if (dryRun) return table.rewrite(scan, COUNTING, null).read();
        UndoFile.Section undo = context.beginUndo("delete", table);
        return undo == null
                ? table.deleteAll(scan)
                : table.rewrite(scan, new Logged(RowRewriter.deleting(), undo), null)
                        .changed();
    }

    /** It reads whole rows, since the log must have them. */
    private record Logged(RowRewriter deleting, UndoFile.Section undo) implements RowRewriter {
        @Override
        public WritePlan plan(Entity stored) {
            return deleting.plan(stored);
        }

        @Override
        public boolean deletes() {
            return true;
        }

        @Override
        public WriteWatcher newWatcher() {
            return undo.newWatcher();
        }
    }
}
