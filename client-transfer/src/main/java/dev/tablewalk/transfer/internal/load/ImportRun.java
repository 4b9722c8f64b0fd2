package dev.tablewalk.transfer.internal.load;

import dev.tablewalk.Table;
import dev.tablewalk.transfer.internal.files.FileRows;
import dev.tablewalk.transfer.internal.files.InputFile;
import dev.tablewalk.transfer.internal.format.RowFile;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.ParsedRow;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.RowReader;
import dev.tablewalk.transfer.internal.job.JobCheckpoint;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.JobEvents;
import dev.tablewalk.transfer.internal.job.TargetWitnesses;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** One run of an import: it reads the file, hands the rows to a {@link RowLoader}, and saves checkpoints. */
public final class ImportRun {
    public record Spec(InputFile input, Table table, LoadMode mode, boolean createTable, Path rejects) {}

    public record Outcome(
            ImportState totals,
            Optional<String> exampleReject,
            boolean alreadyComplete,
            Optional<Instant> runningSince) {}

    /** The most records between two saves, and so the most whose fate a crash can leave open. */
    private static final int RECORDS_PER_SAVE = 20_000;

    private final JobContext context;
    private final JobCheckpoint checkpoint;
    private final ImportState start;
    private final RejectsFile rejects;
    private final RowLoader loader;
    private final TargetWitnesses witnesses;
    private long read;

    private ImportRun(
            JobContext context, JobCheckpoint checkpoint, ImportState start, RejectsFile rejects, RowLoader loader) {
        this.context = context;
        this.checkpoint = checkpoint;
        this.start = start;
        this.rejects = rejects;
        this.loader = loader;
        witnesses = new TargetWitnesses(checkpoint.load());
    }

    public static Outcome load(JobContext context, Spec job) throws IOException {
        context.resuming().requireApartFrom(job.rejects, "rejects");
        try (RowFile opened = job.input.open();
                JobCheckpoint checkpoint =
                        new JobCheckpoint(context, job.table, ImportIdentity.of(job, opened.checksum()))) {
            ImportState start = ImportState.of(checkpoint.load());
            TargetWitnesses.require(context, checkpoint, job.table, start.written() + start.skipped());
            if (start.done()) return new Outcome(start, Optional.empty(), true, Optional.empty());
            FileRows rows = new FileRows(context, job.input, opened);
            RowReader reader = job.input.shape().changesKeys() ? RepeatedRows.rejected(context, rows) : rows.reader();
            context.requireTable(job.table, job.createTable);
            try (RejectsFile rejects = new RejectsFile(context, job.rejects, start.rejectsLength(), start.rejected());
                    RowLoader loader = new RowLoader(
                            context,
                            checkpoint.guarding(job.table),
                            modeFor(opened, job.input, job.mode),
                            start.inDoubtUntil(),
                            rejects)) {
                ImportState end = new ImportRun(context, checkpoint, start, rejects, loader).run(opened, reader);
                loader.indexes.end();
                return new Outcome(end, rejects.example(), false, checkpoint.runningSince());
            }
        }
    }

    /** A row whose keys stand for its content is no conflict if it exists: it was imported before. */
    private static LoadMode modeFor(RowFile opened, InputFile input, LoadMode asked) {
        return asked == LoadMode.INSERT
                        && opened.keysIdentifyRows()
                        && !input.shape().changesKeys()
                ? LoadMode.SKIP
                : asked;
    }

    /** A dry run. The rows that are fit to be written count as written. A key that the file repeats fares as it would in the table. */
    public static Outcome check(JobContext context, InputFile input, LoadMode mode, Path rejectsPath)
            throws IOException {
        try (RowFile opened = input.open();
                RejectsFile rejects = new RejectsFile(context, rejectsPath, 0, 0)) {
            FileRows rows = new FileRows(context, input, opened);
            RowReader reader = RepeatedRows.rejected(context, rows);
            boolean takesRepeats = mode != LoadMode.INSERT && !input.shape().changesKeys();
            context.events().onStep(JobEvents.Step.READ_FILE);
            long read = 0;
            long repeats = 0;
            for (ParsedRow row = reader.next(); row != null; row = reader.next()) {
                if (row instanceof ParsedRow.Good good) {
                    RowLoader.brokenLimit(good).ifPresent(rejects::add);
                } else if (takesRepeats && ((ParsedRow.Bad) row).problem().reason() == Reason.KEYS_COLLIDE) {
                    repeats++;
                } else {
                    rejects.add((ParsedRow.Bad) row);
                }
                rows.rowDone(++read);
            }
            context.lastRowDone(read);
            long skipped = mode == LoadMode.SKIP ? repeats : 0;
            if (repeats > skipped) {
                context.notice(
                        Reason.KEYS_COLLIDE,
                        Display.rows(repeats)
                                + " would be written over an earlier row of the file that has the same keys");
            }
            ImportState totals =
                    new ImportState(read, read - skipped - rejects.count(), skipped, rejects.count(), 0, 0, true);
            return new Outcome(totals, rejects.example(), false, Optional.empty());
        }
    }

    private ImportState run(RowFile opened, RowReader reader) throws IOException {
        try {
            return loadRest(opened, reader);
        } catch (RuntimeException e) {
            long written = start.written() + loader.written();
            long skipped = start.skipped() + loader.skipped();
            long open = read - written - skipped - rejects.count();
            context.notice(
                    Reason.STOPPED_EARLY,
                    Display.importTotals(read, written, skipped, rejects.count())
                            + (open == 0 ? "" : ", " + Display.count(open) + " not known to be written"));
            throw e;
        }
    }

    private ImportState loadRest(RowFile opened, RowReader reader) throws IOException {
        // Read again rather than sought past: a CSV row may inherit its types from earlier ones.
        while (read < start.read() && reader.next() != null) read++;
        context.events().onStep(JobEvents.Step.READ_FILE);
        long savedAt = save(read + RECORDS_PER_SAVE, false).read();
        for (ParsedRow row = next(reader); row != null; row = next(reader)) {
            if (read - savedAt == RECORDS_PER_SAVE) {
                if (checkpoint.isKept() || loader.hasRowsInDoubt()) save(read + RECORDS_PER_SAVE, false);
                savedAt = read;
            }
            if (row instanceof ParsedRow.Good good) witnesses.offer(good.entity());
            loader.add(row, ++read);
            context.rowDone(read, opened::fractionRead);
        }
        ImportState end = save(0, true);
        context.lastRowDone(read);
        return end;
    }

    /** If the reading cannot go on, the rows before are still finished and saved. */
    private @Nullable ParsedRow next(RowReader reader) throws IOException {
        try {
            context.throwIfCancelled();
            return reader.next();
        } catch (IllegalArgumentException | CancellationException e) {
            save(0, false);
            throw e;
        }
    }

    /** {@code mayWriteUntil} is the last record that this run could write before it saves again. */
    private ImportState save(long mayWriteUntil, boolean done) {
        loader.settle();
        ImportState state = new ImportState(
                read,
                start.written() + loader.written(),
                start.skipped() + loader.skipped(),
                rejects.count(),
                rejects.sync(),
                Math.max(start.inDoubtUntil(), mayWriteUntil),
                done);
        checkpoint.save(witnesses.addTo(state.fields()));
        return state;
    }
}
