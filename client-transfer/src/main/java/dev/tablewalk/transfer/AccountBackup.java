package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.transfer.internal.chain.RunFolder;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * An account as one whole run of an {@link AccountBackupJob} saw it, without the tables that were dropped before or made after. Immutable. To restore it:
 *
 * <pre>{@code
 * for (Backup backup : AccountBackup.latest(folder).checked().tables()) {
 *     SyncJob.of(backup, service.table(backup.table())).createTable(true).delete(true).run();
 * }
 * }</pre>
 *
 * <p>The methods that find one throw a {@link TransferException} if there is none, or if it has lost a table's backup.
 */
public final class AccountBackup {
    private final Instant time;
    private final List<Backup> tables;
    private final boolean recorded;
    private final boolean hasLater;

    private AccountBackup(Instant time, List<Backup> tables, boolean recorded, boolean hasLater) {
        this.time = time;
        this.tables = tables;
        this.recorded = recorded;
        this.hasLater = hasLater;
    }

    /** When each whole run in a folder finished, from the oldest. */
    public static List<Instant> times(Path folder) {
        return TransferJob.translatingFailures(TransferJob.DEFAULTS, new RunFolder(TransferJob.local(folder))::runs);
    }

    /** The newest whole run. */
    public static AccountBackup latest(Path folder) {
        return asOf(folder, Instant.MAX);
    }

    /** The newest whole run that was finished by this time. */
    public static AccountBackup asOf(Path folder, Instant time) {
        return TransferJob.translatingFailures(
                TransferJob.DEFAULTS, () -> find(new RunFolder(TransferJob.local(folder)), time));
    }

    private static AccountBackup find(RunFolder folder, Instant time) throws IOException {
        List<Backup> all = Backup.list(folder.root());
        List<Instant> runs = folder.runs();
        Instant run = runs.stream()
                .filter(finished -> !finished.isAfter(time))
                .reduce((older, newer) -> newer)
                .orElse(null);
        List<Backup> tables = run != null
                ? folder.backupsOf(run).stream()
                        .map(link -> new Backup(link.manifest().table(), link.entry()))
                        .toList()
                : unrecorded(
                        all,
                        folder.firstBegan()
                                .filter(time::isAfter)
                                .map(began -> began.minusMillis(1))
                                .orElse(time));
        if (run == null && tables.isEmpty()) {
            throw new JobProblem(
                    Reason.NO_BACKUP,
                    folder.root() + " has no whole backup of the account"
                            + (runs.isEmpty()
                                    ? (all.isEmpty() ? "" : "; its tables can be restored one by one")
                                    : " from " + time + " or before; the oldest is from " + runs.get(0)));
        }
        Instant finished = run != null
                ? run
                : tables.stream()
                        .map(Backup::time)
                        .max(Comparator.naturalOrder())
                        .orElseThrow();
        return new AccountBackup(
                finished,
                tables,
                run != null,
                all.stream()
                        .anyMatch(backup -> backup.time().isAfter(finished)
                                && !backup.time().isAfter(time)));
    }

    /** Each table's newest backup by then. It is empty if some table's may have been removed since, as then only the dropped tables' would be left. */
    private static List<Backup> unrecorded(List<Backup> all, Instant time) {
        Map<Path, Backup> newest = new TreeMap<>();
        Set<Path> seen = new HashSet<>();
        for (Backup backup : all) {
            Path table = requireNonNull(backup.path().getParent());
            boolean inTime = !backup.time().isAfter(time);
            if (seen.add(table) && !inTime && backup.number() > 1) return List.of();
            if (inTime) newest.put(table, backup);
        }
        return List.copyOf(newest.values());
    }

    /** When the run finished. It is no snapshot: the tables were read one after the other. */
    public Instant time() {
        return time;
    }

    /** One backup for each table. */
    public List<Backup> tables() {
        return tables;
    }

    /** False if no run recorded the tables, as in 1.1.0 or for backups of named tables. It then has each table's newest backup, also of one that had been dropped. */
    public boolean isRecorded() {
        return recorded;
    }

    /** Whether some tables have a later backup within the time that was asked for, as they do after a run that was stopped. */
    public boolean hasLaterBackups() {
        return hasLater;
    }

    /** Checks every file that a restore needs, so that damage to the last table stops it before it writes the first. Returns this. */
    public AccountBackup checked() {
        tables.forEach(backup -> backup.rows().close());
        return this;
    }

    @Override
    public String toString() {
        return "the backup of " + tables.size() + " tables from " + time;
    }
}
