package dev.tablewalk.transfer.internal.export;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.Checkpoints;
import dev.tablewalk.spi.FileGuard;
import dev.tablewalk.spi.Renames;
import dev.tablewalk.transfer.internal.files.FileFormats;
import dev.tablewalk.transfer.internal.format.CsvStyle;
import dev.tablewalk.transfer.internal.format.RowFormat;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.PartialFile;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.job.FilterCheck;
import dev.tablewalk.transfer.internal.job.JobCheckpoint;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.JobEvents;
import dev.tablewalk.transfer.internal.job.JobIdentity;
import dev.tablewalk.transfer.internal.job.RowBounds;
import dev.tablewalk.transfer.internal.job.SelectedColumns;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * One run of an export. The scan writes FILE.partial, and each checkpoint records that file's length, so a resumed run cuts it
 * back and has each row once. A format with a header is then converted in a second pass. The last step renames the whole file.
 */
public final class ExportRun {
    public record Spec(
            Table table, Path file, RowBounds rows, List<String> select, CsvStyle style, boolean overwrite) {}

    /** {@code alreadyComplete} says that the checkpoint left nothing to do. */
    public record Totals(long rows, boolean alreadyComplete, Optional<Instant> runningSince) {}

    /** A row, encoded on the scan's own threads. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record EncodedRow(byte[] bytes, List<String> names) {}

    private static final String FILE = "file";
    private static final String TABLE = "table";

    private final JobContext context;
    private final Spec job;
    private final Path file;
    private final Path partial;
    private final RowFormat format;
    private final boolean csv;
    private final boolean gzip;
    private final Query<Entity> query;
    private final JobCheckpoint checkpoint;
    private ExportState state;

    private ExportRun(JobContext context, Spec job, RowFormat format, JobCheckpoint checkpoint) {
        this.context = context;
        this.job = job;
        this.format = format;
        this.checkpoint = checkpoint;
        file = job.file;
        partial = Path.of(file + ".partial");
        csv = format.hasHeader();
        gzip = file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
        query = SelectedColumns.of(job.rows.startingAt(checkpoint.started()).query(job.table), job.select);
        state = ExportState.of(checkpoint.load());
    }

    @SuppressWarnings("try") // The lock is only held.
    public static Totals run(JobContext context, Spec job) throws IOException {
        RowFormat format = FileFormats.forWriting(job.file);
        FileFormats.requireHeaderFor(job.style, format.hasHeader());
        context.resuming().requireApartFrom(job.file, "export");
        try (FileGuard lock = FileGuard.on(job.file);
                JobCheckpoint checkpoint =
                        new JobCheckpoint(context, job.table, identity(job), saved -> replaces(saved, context, job))) {
            ExportRun run = new ExportRun(context, job, format, checkpoint);
            if (!checkpoint.isComplete()) return new Totals(run.finish(), false, checkpoint.runningSince());
            if (!Files.exists(job.file)) {
                throw checkpoint.refused("says that the export is complete, but " + job.file + " is gone");
            }
            if (checkpoint.knowsItsStart() && !signature(job.file).equals(run.state.wholeSignature())) {
                throw checkpoint.refused("says that the export is complete, but " + job.file + " has changed since");
            }
            return new Totals(0, true, Optional.empty());
        }
    }

    /** A finished export is harmless to repeat. And one to last night's file that was killed must not block tonight's. */
    private static boolean replaces(JobCheckpoint.Fields saved, JobContext context, Spec job) {
        if (ExportState.of(saved).reached(ExportState.Stage.DONE)) return saved.flag("opened");
        String earlier = saved.text(FILE);
        if (earlier == null
                || !JobIdentity.ofTable(job.table).equals(saved.text(TABLE))
                || earlier.equals(placeOf(job.file))) return false;
        // The folder may only have been moved, with the unfinished file in it.
        if (identity(job).equals(saved.text("job")) && Files.exists(Path.of(job.file + ".partial"))) return false;
        context.notice(
                Reason.ABANDONED,
                "the export to " + earlier + " was never finished, so " + earlier
                        + ".partial can be removed; this one starts afresh");
        return true;
    }

    private static String placeOf(Path file) {
        return file.toAbsolutePath().normalize().toString();
    }

    /** Does what is left, and returns the rows in the file. */
    private long finish() throws IOException {
        Path whole = csv ? Path.of(file + ".converting.partial") : partial;
        try {
            if (!state.reached(ExportState.Stage.SCANNED)) scan();
            // The last run may have been stopped just after its rename.
            if (!Files.isRegularFile(file) || !signature(file).equals(state.wholeSignature())) publish(whole);
            Files.deleteIfExists(partial);
        } catch (IOException | RuntimeException e) {
            if (!checkpoint.isKept() && state.reached(ExportState.Stage.OPENED)) Files.deleteIfExists(partial);
            if (csv && state.reached(ExportState.Stage.SCANNED) && Files.isRegularFile(whole)) Files.delete(whole);
            throw e;
        }
        save(state.at(ExportState.Stage.DONE));
        SelectedColumns.report(context, job.select, state.staged().columns(), state.rows());
        return state.rows();
    }

    private void scan() throws IOException {
        requireNameFree(job);
        requirePartialIntact();
        FilterCheck.requireNoRival(context, job.rows, job.table);
        Set<String> columns = new HashSet<>(state.staged().columns());
        try (PartialFile out =
                new PartialFile(partial, gzip && !csv, state.staged().length())) {
            state = state.at(ExportState.Stage.OPENED);
            Query<EncodedRow> rows = query.map(row -> new EncodedRow(
                    format.stage(row, job.style), csv || !job.select.isEmpty() ? row.names() : List.of()));
            // The scan saves while no consumer runs, so the file's length and the scan's place belong together.
            long count = checkpoint
                    .resuming(
                            context.startScan(rows),
                            state.scan(),
                            place -> save(state.scanning(place, sync(out, columns))))
                    .forEach(row -> {
                        out.write(row.bytes);
                        columns.addAll(row.names);
                    });
            String end = state.scan();
            save(state.scanned(sync(out, columns), end == null ? count : Checkpoints.rowsIn(end)));
        }
    }

    private ExportState.Staged sync(PartialFile out, Set<String> columns) {
        long length = out.sync();
        try {
            return new ExportState.Staged(length, tail(partial, length), Set.copyOf(columns));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void publish(Path whole) throws IOException {
        if (!Files.exists(partial)) throw checkpoint.refused("goes with " + partial + ", which is missing");
        requirePartialIntact();
        if (csv) convertToCsv(whole);
        requireNameFree(job);
        save(state.whole(signature(whole)));
        Renames.atomically(whole, file);
    }

    private void convertToCsv(Path whole) throws IOException {

        context.events().onStep(JobEvents.Step.WRITE_CSV);
        try (InputStream in = new BufferedInputStream(Files.newInputStream(partial), 1 << 16);
                PartialFile out = new PartialFile(whole, gzip, 0)) {
            RowFormat.Lines lines =
                    format.unstage(in, partial.toString(), state.staged().columns(), job.style);
            out.write(requireNonNull(lines.next()));
            long count = 0;
            for (byte[] line = lines.next(); line != null; line = lines.next()) {
                out.write(line);
                long done = ++count;
                context.rowDone(done, () -> (double) done / state.rows());
                context.throwIfCancelled();
            }
            context.lastRowDone(count);
            out.sync();
        }
    }

    private void save(ExportState changed) {
        state = changed;
        checkpoint.save(changed.fields().text(FILE, placeOf(file)).text(TABLE, JobIdentity.ofTable(job.table)));
    }

    static void requireNameFree(Spec job) {
        Path file = job.file;
        if (Files.isDirectory(file)) throw new JobProblem(Reason.BAD_FILE, file + " is a folder");
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new JobProblem(Reason.BAD_FILE, file + " is a pipe or a device, which an export cannot replace");
        }
        if (!job.overwrite && Files.exists(file)) throw new JobProblem(Reason.FILE_EXISTS, file + " exists");
    }

    private void requirePartialIntact() throws IOException {
        long length = state.staged().length();
        if (length > 0
                && (!Files.exists(partial)
                        || Files.size(partial) < length
                        || !state.staged().tail().equals(tail(partial, length)))) {
            throw checkpoint.refused("goes with " + partial + ", which is missing or was changed");
        }
    }

    private static String signature(Path path) throws IOException {
        return Files.size(path) + "-" + tail(path, Files.size(path));
    }

    /** A checksum of the last 64 KiB up to this length. */
    private static String tail(Path path, long length) throws IOException {
        try (InputStream in = Files.newInputStream(path)) {
            in.skipNBytes(Math.max(0, length - 65_536));
            CRC32 crc = new CRC32();
            crc.update(in.readNBytes((int) Math.min(length, 65_536)));
            return Long.toHexString(crc.getValue());
        }
    }

    /** Its words are a stored format; see {@link JobIdentity}. */
    private static String identity(Spec job) {
        return JobIdentity.hash(
                Stream.of(job.style().typeColumns() ? null : "plain", JobIdentity.ages(job.rows())),
                "export",
                JobIdentity.place(job.table()),
                JobIdentity.rows(job.rows()),
                JobIdentity.list(job.select().toArray(String[]::new)),
                String.valueOf(job.file().getFileName()),
                Boolean.toString(job.style().rawCells()));
    }
}
