package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.TableService;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.undo.UndoRun;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Puts back the rows that an update, a delete, an import, a sync or a restore changed, deleted or added, from that job's undo log. A row that was written since is left, so look at
 * {@link Result#left()}. The log notes what has been undone, so running this again is harmless, also after any stop.
 *
 * <pre>{@code
 * UpdateJob.of(orders).set("Status", "closed").undoLog(log).run();
 * UndoJob.of(log, service).run();
 * }</pre>
 */
public final class UndoJob extends TransferJob<UndoJob, UndoJob.Result> {
    /** What an undo did, or in a dry run would do. The rows that an earlier undo put back are not counted. */
    public interface Result {
        /** The rows that were put back, or removed if the job had added them. */
        long restored();

        /** The rows that were as before the job already. */
        long unchanged();

        /** The rows that stay, since somebody else has written or deleted them. */
        long left();
    }

    /** Hears of the rows that stay, one at a time. */
    public interface LeftRows {
        /** The reason is in words. */
        void accept(String table, EntityKey key, String reason);
    }

    private record Totals(long restored, long unchanged, long left) implements Result {}

    private final UndoRun.Spec spec;

    private UndoJob(JobContext context, UndoRun.Spec spec) {
        super(context);
        this.spec = spec;
    }

    /** The account must be the one that the job wrote to. */
    public static UndoJob of(Path log, TableService account) {
        return new UndoJob(
                DEFAULTS, new UndoRun.Spec(local(log), requireNonNull(account), false, false, (table, key, why) -> {}));
    }

    /** Whether it only reports what it would do. */
    public UndoJob dryRun(boolean on) {
        return with(on, spec.byValues(), spec.listener());
    }

    /**
     * Whether a row is also put back if it was written since, but has just the values that the job gave it. That is so after a later job was undone. By default such a row
     * is left, since somebody may have meant those values.
     */
    public UndoJob sameValues(boolean on) {
        return with(spec.dryRun(), on, spec.listener());
    }

    /** Takes each row that is left. */
    public UndoJob onLeft(LeftRows listener) {
        return with(spec.dryRun(), spec.byValues(), listener::accept);
    }

    /** Stores the Timestamp that each row had before the job in this property, since the service sets a new one. A time that was there already stays. */
    public UndoJob keepTimestamp(String property) {
        return keepingTimestamp(property);
    }

    private UndoJob with(boolean dryRun, boolean byValues, UndoRun.Listener listener) {
        return new UndoJob(context(), new UndoRun.Spec(spec.log(), spec.account(), dryRun, byValues, listener));
    }

    @Override
    UndoJob with(JobContext changed) {
        return new UndoJob(changed, spec);
    }

    @Override
    Result execute() throws IOException {
        UndoRun.Totals run = UndoRun.run(context(), spec);
        return new Totals(run.restored(), run.unchanged(), run.left());
    }
}
