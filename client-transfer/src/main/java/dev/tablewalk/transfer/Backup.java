package dev.tablewalk.transfer;

import dev.tablewalk.model.Entity;
import dev.tablewalk.transfer.internal.chain.BackupEntry;
import dev.tablewalk.transfer.internal.chain.BackupFolder;
import dev.tablewalk.transfer.internal.chain.ChainReader;
import dev.tablewalk.transfer.internal.chain.Manifest;
import dev.tablewalk.transfer.internal.diff.DiffSide;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;

/**
 * One backup of one table, as a {@link BackupJob} made it. Immutable. To restore it, sync a table to it:
 *
 * <pre>{@code
 * Backup yesterday = Backup.asOf(folder, "orders", Instant.now().minus(Duration.ofDays(1)));
 * SyncJob.of(yesterday, orders).createTable(true).delete(true).run();
 * }</pre>
 *
 * <p>The methods that find backups throw a {@link TransferException} if there is none, or the folder cannot be read.
 */
public final class Backup {
    /** What a backup holds. */
    public interface Contents {
        /** The rows that a restore gives. */
        long rows();

        /** The rows in this backup's own files: all of them in a full one, and else those that were added or changed. */
        long written();

        /** The rows that were deleted since the backup before it. */
        long deleted();

        /** The size of its own data files. */
        long bytes();
    }

    private record Counts(long rows, long written, long deleted, long bytes) implements Contents {}

    private final String table;
    private final BackupEntry entry;

    Backup(String table, BackupEntry entry) {
        this.table = table;
        this.entry = entry;
    }

    /** All the backups in a folder, by table and then from the oldest. It may be empty. */
    public static List<Backup> list(Path folder) {
        return read(() -> {
            List<Backup> all = new ArrayList<>();
            for (BackupFolder own : BackupFolder.allIn(TransferJob.local(folder))) {
                for (BackupEntry entry : own.entries()) {
                    all.add(new Backup(
                            entry.intactManifest().map(Manifest::table).orElseGet(own::table), entry));
                }
            }
            return List.copyOf(all);
        });
    }

    /** A table's newest backup. */
    public static Backup latest(Path folder, String table) {
        return asOf(folder, table, Instant.MAX);
    }

    /** The newest that was finished by this time, so it holds no later change. */
    public static Backup asOf(Path folder, String table, Instant time) {
        return read(() -> {
            List<BackupEntry> entries = BackupFolder.entriesOf(TransferJob.local(folder), table);
            return entries.stream()
                    .filter(entry -> !entry.finished().isAfter(time))
                    .reduce((older, newer) -> newer)
                    .map(entry -> new Backup(table, entry))
                    .orElseThrow(() -> new JobProblem(
                            Reason.NO_BACKUP,
                            folder + " has no backup of " + table
                                    + (entries.isEmpty()
                                            ? ""
                                            : " from " + time + " or before; the oldest is from "
                                                    + entries.get(0).finished())));
        });
    }

    private static <T> T read(IOSupplier<T> action) {
        return TransferJob.translatingFailures(TransferJob.DEFAULTS, action);
    }

    /** The table's name. */
    public String table() {
        return table;
    }

    /** When it was finished. It is no snapshot: each row is as it was at some moment while the backup ran. */
    public Instant time() {
        return entry.finished();
    }

    /** Whether it holds every row, and not only the changes since the backup before it. */
    public boolean isFull() {
        return entry.full();
    }

    /** Its own folder. */
    public Path path() {
        return entry.path();
    }

    /**
     * Reads its manifest. The checksums of the data are left to a restore or a verify, which must read it all.
     *
     * @throws TransferException if a file that a restore needs is missing or has another length
     */
    public Contents contents() {
        List<BackupFolder.Link> chain = read(() -> BackupFolder.chainOf(entry));
        Manifest own = chain.get(chain.size() - 1).manifest();
        return new Counts(
                own.tableRows(),
                own.rows().rows(),
                own.deleted().rows(),
                own.rows().bytes() + own.deleted().bytes());
    }

    /**
     * The rows that a restore gives, in key order. Close the stream.
     *
     * @throws TransferException here or from the stream, if a file is missing or damaged
     */
    public Stream<Entity> rows() {
        ChainReader reader = read(() -> new ChainReader(BackupFolder.chainOf(entry)));
        return Stream.generate(() -> read(() -> Optional.ofNullable(reader.next())))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .onClose(() -> read(() -> {
                    reader.close();
                    return reader;
                }));
    }

    long number() {
        return entry.number();
    }

    DiffSide side() {
        return new DiffSide.OfBackup(entry);
    }

    @Override
    public String toString() {
        return "the backup of " + table + " from " + time();
    }
}
