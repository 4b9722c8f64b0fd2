package dev.tablewalk.internal.rewrite;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.write.Receipt;
import dev.tablewalk.internal.write.Rewrite;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.WritePlan;
import dev.tablewalk.spi.WriteWatcher;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** The write over one scanned row, from its first plan to its end. One thread uses it at a time. */
final class RowRewrite implements Rewrite {
    private final EntityKey key;
    private final RowPlanner planner;

    /** Null if the job keeps no checkpoint. */
    private final @Nullable WriteJournal journal;

    private boolean planned;

    /** Of the latest plan. Null unless applying that twice would do harm, and there is a journal to prevent it. */
    private @Nullable Receipt receipt;

    private WriteJournal.@Nullable Entry entry;

    RowRewrite(EntityKey key, RowPlanner planner, @Nullable WriteJournal journal) {
        this.key = key;
        this.planner = planner;
        this.journal = journal;
    }

    @Override
    public EntityKey key() {
        return key;
    }

    @Override
    public @Nullable WriteWatcher watcher() {
        return planner.newWatcher();
    }

    @Override
    public Need need() {
        return Need.ROW;
    }

    @Override
    public WritePlan plan(@Nullable Entity stored) {
        WritePlan plan = planned ? planner.planAgain(stored) : planner.plan(requireNonNull(stored));
        planned = true;
        boolean listed = journal != null && !plan.isEmpty() && plan.repeat() == WritePlan.Repeat.IF_NOT_APPLIED;
        receipt = listed ? Receipt.toStore(requireNonNull(stored), plan) : null;
        return plan;
    }

    /** It is about to go into the writer's buffer. */
    void onQueued() {
        if (journal != null && receipt != null) entry = journal.add(key, receipt);
    }

    /**
     * A function is safe if it leaves its own result alone. Another process's result is not at hand, so the new one stands in for it,
     * but only if the row still lacks one of the changes that the earlier attempt made.
     */
    @Override
    public boolean isSafeAfter(Receipt earlier, Entity stored, WritePlan plan) {
        Write sent = earlier.write();
        if (sent != null) return planner.leavesAlone(sent.entity());
        Entity result = plan.row().entity();
        return !Collections.disjoint(earlier.changes(), Receipt.changes(stored, result)) && planner.leavesAlone(result);
    }

    @Override
    public void onSending() {
        if (journal != null && entry != null && receipt != null) journal.onSending(entry, receipt);
    }

    @Override
    public void awaitRecorded() {
        if (journal != null && entry != null && receipt != null) journal.awaitListed(entry, receipt);
    }

    @Override
    public void onNotApplied() {
        if (journal != null && entry != null) journal.onNotApplied(entry);
    }

    void onEnd(boolean applied) {
        if (journal != null && entry != null) journal.onEnd(entry, applied);
    }
}
