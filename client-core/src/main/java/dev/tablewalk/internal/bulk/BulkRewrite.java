package dev.tablewalk.internal.bulk;

import dev.tablewalk.internal.scan.ScanProgress;
import dev.tablewalk.internal.scan.ScanSettings;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.UpdateResult;
import dev.tablewalk.model.Waiting;
import dev.tablewalk.model.WriteFailure;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/** Updates or deletes the rows that a scan finds, through a bulk writer of its own. Used once. */
public final class BulkRewrite {
    /** Less than a bulk writer's, since others may change a row for as long as its write waits. */
    private static final long BUFFER_BYTES = 8L * 1024 * 1024;

    private static final Duration MAX_DELAY = Duration.ofSeconds(1);

    private record Totals(long read, long changed, long unchanged, long gone, long failed) implements UpdateResult {
        @Override
        public String toString() {
            return read + " read: " + changed + " changed, " + unchanged + " unchanged, " + gone + " gone, " + failed
                    + " failed";
        }
    }

    private final RewriteSource source;
    private final ScanSettings scan;
    private final BulkDispatcher out;
    /** Kept so that the scan's listener also hears when the writes are waiting. */
    private ScanProgress latest = new ScanProgress(0, 0, 0, Duration.ZERO, Optional.empty());

    public BulkRewrite(TableApi api, String table, RewriteSource source, ScanSettings scan) {
        this.source = source;
        this.scan = scan;
        out = new BulkDispatcher(
                api,
                table,
                BulkSettings.DEFAULTS
                        .withParallelism(scan.parallelism())
                        .withMaxBufferedBytes(BUFFER_BYTES)
                        .withMaxDelay(MAX_DELAY)
                        .withFailureHandler(this::refused)
                        .withProgress(progress -> progress.waiting().ifPresent(this::reportWaiting))
                        .withCancellation(scan.cancelled()));
    }

    /** The purpose is stored in checkpoints, so that one job's cannot pass for another's. */
    public UpdateResult run(String purpose) {
        try (out) {
            source.scanInto(
                    out,
                    scan.withCheckpoints(scan.checkpoints().withPurpose(purpose))
                            .withProgress(this::report));
            return new Totals(
                    source.read.get(),
                    out.progress().written(),
                    source.unchanged.get(),
                    source.gone.get(),
                    source.failed.get());
        } catch (BulkWriteException e) {
            if (!scan.cancelled().getAsBoolean()) throw e;
            CancellationException cancelled = new CancellationException("The scan was cancelled");
            cancelled.addSuppressed(e);
            throw cancelled;
        }
    }

    private synchronized void report(ScanProgress progress) {
        latest = progress;
        scan.onProgress().accept(progress);
    }

    private synchronized void reportWaiting(Waiting waiting) {
        report(new ScanProgress(
                latest.rows(), latest.pages(), latest.ranges(), latest.elapsed(), Optional.of(waiting)));
    }

    private void refused(WriteFailure failure) {
        // A missing permission names a row too, but every other row would meet it.
        if (!RowFaults.blamesARow(failure.cause()) || failure.cause().status() == 403) throw failure.cause();
        source.fail(failure.write().entity().key(), failure.cause());
    }
}
