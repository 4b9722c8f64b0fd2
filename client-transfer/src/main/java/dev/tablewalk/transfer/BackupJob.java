package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Table;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.transfer.internal.backup.BackupRun;
import dev.tablewalk.transfer.internal.job.JobContext;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Backs up a table into a folder, which may hold the backups of the account's other tables too. The first backup is full. Each
 * later one holds only what has changed since, deletions included. A run that is stopped leaves the earlier backups as they were.
 *
 * <pre>{@code
 * BackupJob.of(orders, folder).keep(7).run();
 * }</pre>
 *
 * <p>For all tables, use {@link AccountBackupJob}, which also records which tables there were.
 */
public final class BackupJob extends TransferJob<BackupJob, BackupJob.Result> {
    /** What a run did. */
    public interface Result {
        /** The new backup. */
        Backup backup();

        /** How many old backups were removed. */
        int removed();
    }

    record Totals(Backup backup, int removed) implements Result {}

    private final BackupRun run;

    private BackupJob(JobContext context, BackupRun run) {
        super(context);
        this.run = run;
    }

    /** The folder is made if it is missing. */
    public static BackupJob of(Table table, Path folder) {
        return new BackupJob(DEFAULTS, new BackupRun(requireNonNull(table), local(folder), false, BackupRun.KEEP_ALL));
    }

    /** Whether this backup holds every row, whatever there is to build on. Every 50th does so anyway. */
    public BackupJob full(boolean on) {
        return new BackupJob(context(), new BackupRun(run.table(), run.root(), on, run.keep()));
    }

    /**
     * Afterwards, removes the table's backups that its newest {@code count} do not need. So that older ones can go, one backup in
     * every {@code count} is full, and up to twice that many stay. By default nothing is removed.
     */
    public BackupJob keep(int count) {
        return new BackupJob(
                context(),
                new BackupRun(run.table(), run.root(), run.full(), Limits.inRange("keep", count, 1, 1_000_000)));
    }

    @Override
    BackupJob with(JobContext changed) {
        return new BackupJob(changed, run);
    }

    @Override
    Result execute() throws IOException {
        BackupRun.Outcome outcome = run.run(context());
        return new Totals(new Backup(run.table().name(), outcome.written().entry()), outcome.removed());
    }
}
