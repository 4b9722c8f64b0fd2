package dev.tablewalk.transfer.internal.sync;

import dev.tablewalk.transfer.internal.chain.BackupEntry;
import dev.tablewalk.transfer.internal.chain.BackupFolder;
import dev.tablewalk.transfer.internal.diff.DiffSide;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.SortedRows;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.JobEvents;
import dev.tablewalk.transfer.internal.job.RowBounds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A restore whose backup has none of the chosen rows. They were most likely lost before it was made, so another backup may have them. */
record EmptyRestore(JobContext context, BackupEntry used, RowBounds rows, long deleted) {
    void report() throws IOException {
        List<BackupEntry> others = new ArrayList<>(new BackupFolder(used.folder()).entries());
        others.remove(used);
        Collections.reverse(others);
        String start = (deleted == 0 ? "nothing was restored" : "rows were only deleted") + ", since the backup of "
                + used.manifest().table() + " from " + used.finished() + " has "
                + (rows.isAll() ? "no rows" : "none of the chosen rows");
        context.events().onStep(JobEvents.Step.CHECK);
        for (BackupEntry other : others) {
            if (holdsAny(other)) {
                context.notice(Reason.NOTHING_RESTORED, start + ". The last that has some is from " + other.finished());
                return;
            }
        }
        // A table that has always been empty is nothing to warn of.
        if (!rows.isAll()) context.notice(Reason.NOTHING_RESTORED, start + ", and no other that can be read has any");
    }

    private boolean holdsAny(BackupEntry backup) throws IOException {
        context.throwIfCancelled();
        try (SortedRows chosen = new DiffSide.OfBackup(backup).open(context, rows)) {
            return chosen.next() != null;
        } catch (JobProblem damaged) {
            return false;
        }
    }
}
