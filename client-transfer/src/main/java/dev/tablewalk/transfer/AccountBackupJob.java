package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.TableService;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.transfer.internal.backup.AccountBackupRun;
import dev.tablewalk.transfer.internal.backup.BackupRun;
import dev.tablewalk.transfer.internal.job.JobContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Backs up every table of an account, each as a {@link BackupJob} does, and then records which tables there were. Only a run that got that far counts as an {@link AccountBackup}.
 * Index tables are left out, since they are built from the rows.
 *
 * <pre>{@code
 * AccountBackupJob.of(service, folder).keep(7).run();
 * }</pre>
 */
public final class AccountBackupJob extends TransferJob<AccountBackupJob, AccountBackupJob.Result> {
    /** What a run did. */
    public interface Result {
        /** The new backup. */
        AccountBackup backup();

        /** How many old backups of tables were removed. */
        int removed();
    }

    private record Totals(AccountBackup backup, int removed) implements Result {}

    private record Settings(
            boolean full, int keep, Consumer<BackupJob.Result> onTable, BiConsumer<String, String> onFailure) {}

    private final TableService account;
    private final Path folder;
    private final Settings settings;

    private AccountBackupJob(JobContext context, TableService account, Path folder, Settings settings) {
        super(context);
        this.account = account;
        this.folder = folder;
        this.settings = settings;
    }

    /** The folder is made if it is missing. */
    public static AccountBackupJob of(TableService account, Path folder) {
        return new AccountBackupJob(
                DEFAULTS,
                requireNonNull(account),
                local(folder),
                new Settings(false, BackupRun.KEEP_ALL, table -> {}, (table, cause) -> {}));
    }

    /** See {@link BackupJob#full}. */
    public AccountBackupJob full(boolean on) {
        return with(new Settings(on, settings.keep, settings.onTable, settings.onFailure));
    }

    /** Removes what the newest {@code count} whole runs do not need; see {@link BackupJob#keep}. The backups of a table that was dropped stay. */
    public AccountBackupJob keep(int count) {
        return with(new Settings(
                settings.full, Limits.inRange("keep", count, 1, 1_000_000), settings.onTable, settings.onFailure));
    }

    /** Hears of each table that is done. */
    public AccountBackupJob onTable(Consumer<BackupJob.Result> listener) {
        return with(new Settings(settings.full, settings.keep, requireNonNull(listener), settings.onFailure));
    }

    /** Takes the name of each table that fails for a reason of its own, and the cause. The job goes on with the others, and then throws. */
    public AccountBackupJob onFailure(BiConsumer<String, String> listener) {
        return with(new Settings(settings.full, settings.keep, settings.onTable, requireNonNull(listener)));
    }

    private AccountBackupJob with(Settings changed) {
        return new AccountBackupJob(context(), account, folder, changed);
    }

    @Override
    AccountBackupJob with(JobContext changed) {
        return new AccountBackupJob(changed, account, folder, settings);
    }

    @Override
    Result execute() throws IOException {
        AccountBackupRun.Outcome run = new AccountBackupRun(
                        account,
                        folder,
                        settings.full,
                        settings.keep,
                        (name, table) -> settings.onTable.accept(new BackupJob.Totals(
                                new Backup(name, table.written().entry()), table.removed())),
                        (name, problem) ->
                                settings.onFailure.accept(name, context().describe(problem)))
                .run(context());
        return new Totals(AccountBackup.asOf(folder, run.finished()), run.removed());
    }
}
