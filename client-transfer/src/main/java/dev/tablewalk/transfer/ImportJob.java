package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Checkpoint;
import dev.tablewalk.Table;
import dev.tablewalk.transfer.internal.files.InputFile;
import dev.tablewalk.transfer.internal.files.PipeCopy;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.load.ImportRun;
import dev.tablewalk.transfer.internal.load.ImportState;
import dev.tablewalk.transfer.internal.load.LoadMode;
import dev.tablewalk.transfer.internal.reshape.RowShape;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Loads a file of any {@link FileFormat} into a table. A bad row does not stop it: it goes to a rejects file, so
 * look at {@link Result#rejected()}.
 *
 * <pre>{@code
 * ImportJob.Result result = ImportJob.of(Path.of("books.csv"), table).createTable(true).run();
 * if (result.rejected() > 0) warn("See " + result.rejectsFile());
 * }</pre>
 */
public final class ImportJob extends TransferJob<ImportJob, ImportJob.Result> {
    /** What an import did, the runs that it resumed included. Written, skipped and rejected rows add up to those read. */
    public interface Result {
        /** The file's records. */
        long read();

        /** In a dry run, the rows that are fit to be written. */
        long written();

        /** The rows that existed, with {@link ImportMode#SKIP}. */
        long skipped();

        /** The rows in the rejects file. */
        long rejected();

        /** Where the rejected rows are, with their lines and causes. The file exists only if there are any. */
        Path rejectsFile();

        /** The line and cause of a row that this run rejected, if there is one. */
        Optional<String> exampleReject();

        /** Whether it was told to skip a job that is complete, and did. Its counts are then zero. */
        boolean alreadyComplete();

        /** When the job's first run began, if this run resumed it. */
        default Optional<Instant> runningSince() {
            return Optional.empty();
        }

        /** If it was skipped, the rows that the earlier run rejected. */
        default long rejectedBefore() {
            return 0;
        }
    }

    private record Totals(
            long read,
            long written,
            long skipped,
            long rejected,
            Path rejectsFile,
            Optional<String> exampleReject,
            boolean alreadyComplete,
            Optional<Instant> runningSince,
            long rejectedBefore)
            implements Result {}

    /** The stream is null for a file, and the table for a dry run. */
    private record Ends(
            Path file,
            @Nullable InputStream stream,
            @Nullable Table table) {}

    private record Settings(ReadOptions options, RowShape shape, LoadMode mode, boolean create, Path rejects) {}

    private static final Path STREAM_NAME = Path.of("stdin");

    private final Ends ends;
    private final Settings settings;

    private ImportJob(JobContext context, Ends ends, Settings settings) {
        super(context);
        this.ends = ends;
        this.settings = settings;
    }

    /** An import of this file into this table. */
    public static ImportJob of(Path file, Table table) {
        return start(new Ends(local(file), null, requireNonNull(table)));
    }

    /** The same for a stream, which is first copied to a temporary file. Its content shows its format. It takes no checkpoint. */
    public static ImportJob of(InputStream in, Table table) {
        return start(new Ends(STREAM_NAME, requireNonNull(in), requireNonNull(table)));
    }

    /** Only checks the file, and writes its rejects. It needs no account, so it cannot tell which rows exist. */
    public static ImportJob dryRun(Path file) {
        return start(new Ends(local(file), null, null));
    }

    /** The same for a stream. */
    public static ImportJob dryRun(InputStream in) {
        return start(new Ends(STREAM_NAME, requireNonNull(in), null));
    }

    private static ImportJob start(Ends ends) {
        Path rejects =
                Path.of(ends.file.getFileName() + (ends.table == null ? ".dry-run.rejects.csv" : ".rejects.csv"));
        return new ImportJob(
                DEFAULTS, ends, new Settings(ReadOptions.defaults(), RowShape.SAME, LoadMode.INSERT, false, rejects));
    }

    /** How to read the file. */
    public ImportJob readOptions(ReadOptions changed) {
        return with(new Settings(
                requireNonNull(changed), settings.shape, settings.mode, settings.create, settings.rejects));
    }

    /** Gives the rows new keys or names. Of the rows that get the same keys, the first is taken and the others are rejected. */
    public ImportJob template(RowTemplate template) {
        return with(new Settings(
                settings.options,
                template.shape().ignoring(settings.shape.ignored()),
                settings.mode,
                settings.create,
                settings.rejects));
    }

    /** Leaves these columns out of the rows. A template may still make keys from them. An empty name stands for the columns that have none. */
    public ImportJob ignore(List<String> columns) {
        return with(new Settings(
                settings.options, settings.shape.ignoring(columns), settings.mode, settings.create, settings.rejects));
    }

    /** The default is {@link ImportMode#INSERT}. It skips the hits of a web log that were imported before. */
    public ImportJob mode(ImportMode changed) {
        return with(new Settings(
                settings.options, settings.shape, LoadMode.valueOf(changed.name()), settings.create, settings.rejects));
    }

    /** Whether a missing table is created. By default the import fails. */
    public ImportJob createTable(boolean on) {
        return with(new Settings(settings.options, settings.shape, settings.mode, on, settings.rejects));
    }

    /** Where bad rows go. The default is the file's name and {@code .rejects.csv}, in the working directory. An earlier import's rejects there get a number in their name. */
    public ImportJob rejects(Path path) {
        return with(new Settings(settings.options, settings.shape, settings.mode, settings.create, local(path)));
    }

    /** Keeps the place in this file, so that the same job resumes after any stop. Once the job is complete, running it again is refused. A dry run takes none. */
    public ImportJob checkpoint(Path path) {
        return checkpoint(path, false);
    }

    /** The same, but with {@code rerun} a job that is complete starts afresh, as a nightly one should. */
    public ImportJob checkpoint(Path path, boolean rerun) {
        requireResumable();
        return with(context().with(context().resuming().from(local(path), rerun)));
    }

    private void requireResumable() {
        if (ends.table == null) throw new IllegalArgumentException("A dry run keeps no checkpoint");
        if (ends.stream != null || PipeCopy.isNeededFor(ends.file)) {
            throw new IllegalArgumentException(
                    "A pipe cannot be read again, so its import keeps no checkpoint; save it to a file first");
        }
    }

    /** Keeps the place somewhere other than in a file, such as {@link Checkpoint#inTable}. */
    public ImportJob checkpoint(Checkpoint store) {
        return checkpoint(store, false);
    }

    /** See {@link #checkpoint(Path, boolean)}. */
    public ImportJob checkpoint(Checkpoint store, boolean rerun) {
        requireResumable();
        return with(context().with(context().resuming().from(store, rerun)));
    }

    /** If the checkpoint says that the job is complete, it does nothing, and its result says {@code alreadyComplete()}. */
    public ImportJob skipIfComplete() {
        return with(context().with(context().resuming().skipping()));
    }

    private ImportJob with(Settings changed) {
        return new ImportJob(context(), ends, changed);
    }

    /** Saves each row in this file before it is written, for an {@link UndoJob}. A run that was stopped goes on with the same file. Once the job is complete, the file is refused. */
    public ImportJob undoLog(Path path) {
        return logging(path);
    }

    /** The same, with a log that other jobs share. */
    public ImportJob undoLog(UndoLog log) {
        return logging(log);
    }

    /** Stores the file's Timestamp in this property, since the service sets its own. */
    public ImportJob keepTimestamp(String property) {
        return keepingTimestamp(property);
    }

    @Override
    ImportJob with(JobContext changed) {
        return new ImportJob(changed, ends, settings);
    }

    @Override
    Result execute() throws IOException {
        if (ends.stream != null) return fromPipe(ends.stream);
        if (!PipeCopy.isNeededFor(ends.file)) return from(ends.file);
        try (InputStream named = new FileInputStream(ends.file.toFile())) {
            return fromPipe(named);
        }
    }

    private Result fromPipe(InputStream in) throws IOException {
        try (PipeCopy copy = new PipeCopy(in)) {
            return from(copy.path());
        }
    }

    private Result from(Path file) throws IOException {
        String timestampName = context().keeping().timestampName();
        InputFile input = settings.options.of(
                file,
                ends.file.toString(),
                timestampName == null ? settings.shape : settings.shape.withRename("Timestamp", timestampName));
        ImportRun.Outcome outcome = ends.table == null
                ? ImportRun.check(context(), input, settings.mode, settings.rejects)
                : ImportRun.load(
                        context(),
                        new ImportRun.Spec(input, ends.table, settings.mode, settings.create, settings.rejects));
        ImportState totals = outcome.totals();
        if (outcome.alreadyComplete()) {
            return new Totals(
                    0, 0, 0, 0, settings.rejects, Optional.empty(), true, Optional.empty(), totals.rejected());
        }
        return new Totals(
                totals.read(),
                totals.written(),
                totals.skipped(),
                totals.rejected(),
                settings.rejects,
                outcome.exampleReject(),
                false,
                outcome.runningSince(),
                0);
    }
}
