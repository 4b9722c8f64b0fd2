package dev.tablewalk.transfer.internal.backup;

import dev.tablewalk.Table;
import dev.tablewalk.spi.FileGuard;
import dev.tablewalk.transfer.internal.chain.BackupEntry;
import dev.tablewalk.transfer.internal.chain.BackupFolder;
import dev.tablewalk.transfer.internal.chain.BackupWriter;
import dev.tablewalk.transfer.internal.chain.ChainReader;
import dev.tablewalk.transfer.internal.chain.Manifest;
import dev.tablewalk.transfer.internal.diff.DiffSide;
import dev.tablewalk.transfer.internal.diff.RowDiff;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.SortedRows;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.JobIdentity;
import dev.tablewalk.transfer.internal.job.RowBounds;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One run of a backup.
 *
 * @param keep how many of the newest backups must stay restorable, or {@link #KEEP_ALL}
 */
public record BackupRun(Table table, Path root, boolean full, int keep) {
    public static final int KEEP_ALL = Integer.MAX_VALUE;

    /** A restore has all of a chain's files open at once, and one damaged link spoils all those after it. */
    private static final int LONGEST_CHAIN = 50;

    public record Outcome(BackupFolder.Link written, int removed) {}

    @SuppressWarnings("try") // The lock is only held.
    public Outcome run(JobContext context) throws IOException {
        context.requireSource(table);
        BackupFolder folder = BackupFolder.of(root, table);
        Files.createDirectories(folder.path());
        try (FileGuard lock = FileGuard.on(folder.path());
                BackupWriter out = new BackupWriter(folder)) {
            List<BackupEntry> earlier = folder.entries();
            BackupEntry last = earlier.isEmpty() ? null : earlier.get(earlier.size() - 1);
            if (last != null) requireSameSource(last);
            BackupFolder.Link written;
            try {
                written = write(context, out, last == null ? 1 : last.number() + 1, full ? null : last);
            } catch (IOException | UncheckedIOException e) {
                if (!out.isOvertaken()) throw e;
                throw new JobProblem(
                        Reason.IN_USE,
                        "Another backup of " + table.name() + " began in " + root
                                + " meanwhile, so this one was given up",
                        e);
            }
            // Nothing older may go unless this backup can be restored.
            BackupFolder.chainOf(written.entry());
            return new Outcome(written, folder.keepNewest(keep));
        }
    }

    private String source() {
        return sourceOf(table);
    }

    static String sourceOf(Table table) {
        return JobIdentity.place(table).toLowerCase(Locale.ROOT).replaceFirst("^localhost/", "127.0.0.1/");
    }

    private void requireSameSource(BackupEntry last) throws IOException {
        // A full backup must still be possible after a damaged one, and any other reports the damage.
        String before = last.intactManifest().map(Manifest::source).orElse(source());
        if (!before.equals(source())) {
            throw new JobProblem(
                    Reason.OTHER_SOURCE,
                    root + " holds the backups of " + before + ", not of " + source()
                            + "; give each account its own folder");
        }
    }

    private BackupFolder.Link write(JobContext context, BackupWriter out, long number, @Nullable BackupEntry base)
            throws IOException {
        try {
            List<BackupFolder.Link> chain = base == null ? List.of() : BackupFolder.chainOf(base);
            // Only whole chains can be removed, so a limit on the backups kept is one on a chain's length too.
            boolean builds = !chain.isEmpty() && chain.size() < Math.min(keep, LONGEST_CHAIN);
            try (SortedRows before = builds ? new ChainReader(chain) : SortedRows.none();
                    SortedRows now = new DiffSide.OfTable(table).open(context, RowBounds.ALL)) {
                AtomicLong put = new AtomicLong();
                long equal = new RowDiff(context, List.of()).compare(now, before, difference -> {
                    difference
                            .source()
                            .ifPresentOrElse(
                                    out::put,
                                    () -> out.delete(difference.target().orElseThrow()));
                    if (difference.source().isPresent()) put.incrementAndGet();
                });
                return out.commit(
                        table.name(),
                        source(),
                        number,
                        builds ? chain.get(chain.size() - 1).manifest() : null,
                        equal + put.get());
            }
        } catch (JobProblem e) {
            if (e.reason() != Reason.BAD_BACKUP) throw e;
            throw new JobProblem(Reason.NEEDS_FULL_BACKUP, e.getMessage() + ". No backup was made", e);
        }
    }
}
