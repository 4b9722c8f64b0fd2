package dev.tablewalk.transfer.internal.delete;

import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.RowRewriter;
import dev.tablewalk.spi.WritePlan;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.RowBounds;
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
    public long run(JobContext context) {
        rows.requireSoundBounds();
        Instant now = Instant.now();
        context.notice(
                Reason.SCOPE, (dryRun ? "checking " : "deleting from ") + table.uri() + ": " + rows.describe(now));
        Scan<Entity> scan = context.startScan(rows.startingAt(now).query(table));
        return dryRun ? table.rewrite(scan, COUNTING, null).read() : table.deleteAll(scan);
    }
}
