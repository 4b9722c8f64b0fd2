package dev.tablewalk.transfer.internal.backup;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.spi.FileGuard;
import dev.tablewalk.transfer.internal.chain.BackupFolder;
import dev.tablewalk.transfer.internal.chain.RunFolder;
import dev.tablewalk.transfer.internal.chain.RunManifest;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.job.JobContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** One run over all the tables of an account. */
public record AccountBackupRun(
        TableService account,
        Path root,
        boolean full,
        int keep,
        BiConsumer<String, BackupRun.Outcome> onTable,
        BiConsumer<String, JobProblem> onFailure) {
    public record Outcome(Instant finished, int removed) {}

    @SuppressWarnings("try") // The lock is only held.
    public Outcome run(JobContext context) throws IOException {
        // Index tables are only right beside the very rows that they were built from.
        List<Table> tables = StreamSupport.stream(account.tables().spliterator(), false)
                .map(account::table)
                .filter(table -> !table.isIndexTable())
                .toList();
        if (tables.isEmpty()) {
            throw new JobProblem(Reason.NO_BACKUP, "The account " + account.endpoint() + " has no tables");
        }
        String source = BackupRun.sourceOf(tables.get(0)).replaceFirst("/[^/]*$", "");
        RunFolder runs = new RunFolder(root);
        Files.createDirectories(runs.path());
        try (FileGuard lock = FileGuard.on(runs.path())) {
            requireSameAccount(runs, source);
            runs.noteBeginning();
            List<BackupRun.Outcome> made = backUp(tables, context);
            // Two runs in one millisecond must not share a name.
            Instant finished = Stream.concat(
                            runs.runs().stream().map(run -> run.plusMillis(1)),
                            Stream.of(Instant.now().truncatedTo(ChronoUnit.MILLIS)))
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
            runs.write(new RunManifest(
                    source,
                    finished,
                    made.stream()
                            .map(table -> RunManifest.Item.of(table.written()))
                            .toList()));
            int removed = 0;
            for (BackupRun.Outcome table : made) {
                removed += table.removed()
                        + removeOld(new BackupFolder(table.written().entry().folder()));
            }
            runs.keepNewest(keep);
            return new Outcome(finished, removed);
        }
    }

    private void requireSameAccount(RunFolder runs, String source) throws IOException {
        List<Instant> earlier = runs.runs();
        String before = source;
        try {
            if (!earlier.isEmpty()) {
                before = runs.read(earlier.get(earlier.size() - 1)).source();
            }
        } catch (JobProblem damaged) {
            // Each table's own backups are checked as well.
        }
        if (!before.equals(source)) {
            throw new JobProblem(
                    Reason.OTHER_SOURCE,
                    root + " holds the backups of " + before + ", not of " + source
                            + "; give each account its own folder");
        }
    }

    /** It goes on past a table that fails for a reason of its own, since the others' backups are still worth having. */
    private List<BackupRun.Outcome> backUp(List<Table> tables, JobContext context) {
        List<BackupRun.Outcome> made = new ArrayList<>();
        Map<String, JobProblem> failed = new LinkedHashMap<>();
        for (Table table : tables) {
            try {
                made.add(new BackupRun(table, root, full, keep).run(context));
            } catch (TableNotFoundException droppedMeanwhile) {
                continue;
            } catch (IOException | RuntimeException e) {
                JobProblem problem = JobProblem.behind(e);
                if (problem == null) throw (RuntimeException) e;
                if (tables.size() == 1) throw problem;
                failed.put(table.name(), problem);
                onFailure.accept(table.name(), problem);
                continue;
            }
            onTable.accept(table.name(), made.get(made.size() - 1));
        }
        if (failed.isEmpty()) return made;
        throw new JobProblem(
                Reason.BAD_BACKUP,
                failed.size() + " of " + tables.size() + " tables failed: " + String.join(", ", failed.keySet())
                        + ". So this is no backup of the whole account",
                failed.values().iterator().next());
    }

    /** What the run before this one needed could not go until this one was whole. */
    @SuppressWarnings("try") // The lock is only held.
    private int removeOld(BackupFolder folder) throws IOException {
        try (FileGuard lock = FileGuard.on(folder.path())) {
            int removed = folder.keepNewest(keep);
            folder.tidy();
            return removed;
        } catch (FileGuard.Busy e) {
            return 0;
        }
    }
}
