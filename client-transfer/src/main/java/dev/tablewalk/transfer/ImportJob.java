package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Table;
import dev.tablewalk.transfer.internal.job.ImportRun;
import dev.tablewalk.transfer.internal.job.ImportState;
import dev.tablewalk.transfer.internal.job.InputFile;
import dev.tablewalk.transfer.internal.job.JobCheckpoint;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.PipeCopy;
import dev.tablewalk.transfer.internal.reshape.RowShape;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Loads a JSON Lines or CSV file, gzipped or not, into a table. A bad row does not stop it: it goes to a rejects file, so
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

        /** Whether the checkpoint said that an earlier run had finished, so that this one did nothing. */
        boolean alreadyComplete();
    }

    private record Totals(
            long read,
            long written,
            long skipped,
            long rejected,
            Path rejectsFile,
            Optional<String> exampleReject,
            boolean alreadyComplete)
            implements Result {}

    /** The stream is null for a file, and the table for a dry run. */
    private record Ends(
            Path file,
            @Nullable InputStream stream,
            @Nullable Table table) {}

    private record Settings(ReadOptions options, RowShape shape, ImportMode mode, boolean create, Path rejects) {}

    private static final Path STREAM_NAME = Path.of("stdin");

    private final Ends ends;
    private final Settings settings;
    private final JobCheckpoint.@Nullable Place checkpoint;

    private ImportJob(JobContext context, Ends ends, Settings settings, JobCheckpoint.@Nullable Place checkpoint) {
        super(context);
        this.ends = ends;
        this.settings = settings;
        this.checkpoint = checkpoint;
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
                JobContext.DEFAULTS,
                ends,
                new Settings(ReadOptions.defaults(), RowShape.SAME, ImportMode.INSERT, false, rejects),
                null);
    }

    /** How to read the file. */
    public ImportJob readOptions(ReadOptions changed) {
        return with(new Settings(
                requireNonNull(changed), settings.shape, settings.mode, settings.create, settings.rejects));
    }

    /** Gives the rows new keys or names. Of the rows that get the same keys, the first is taken and the others are rejected. */
    public ImportJob template(RowTemplate template) {
        return with(new Settings(settings.options, template.shape(), settings.mode, settings.create, settings.rejects));
    }

    /** The default is {@link ImportMode#INSERT}. */
    public ImportJob mode(ImportMode changed) {
        return with(new Settings(
                settings.options, settings.shape, requireNonNull(changed), settings.create, settings.rejects));
    }

    /** Whether a missing table is created. By default the import fails. */
    public ImportJob createTable(boolean on) {
        return with(new Settings(settings.options, settings.shape, settings.mode, on, settings.rejects));
    }

    /** Where bad rows go. The default is the file's name and {@code .rejects.csv}, in the working directory. */
    public ImportJob rejects(Path path) {
        return with(new Settings(settings.options, settings.shape, settings.mode, settings.create, local(path)));
    }

    /** Keeps the place in this file, so that the same job resumes after any stop. A dry run takes none. */
    public ImportJob checkpoint(Path path) {
        return checkpoint(path, false);
    }

    /** The same, but with {@code rerun} a job that is complete starts afresh, as a nightly one should. */
    public ImportJob checkpoint(Path path, boolean rerun) {
        if (ends.table == null) throw new IllegalArgumentException("A dry run keeps no checkpoint");
        if (ends.stream != null || PipeCopy.isNeededFor(ends.file)) {
            throw new IllegalArgumentException(
                    "A pipe cannot be read again, so its import keeps no checkpoint; save it to a file first");
        }
        return new ImportJob(context(), ends, settings, new JobCheckpoint.Place(local(path), rerun));
    }

    private ImportJob with(Settings changed) {
        return new ImportJob(context(), ends, changed, checkpoint);
    }

    @Override
    ImportJob with(JobContext changed) {
        return new ImportJob(changed, ends, settings, checkpoint);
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
        InputFile input = settings.options.of(file, ends.file.toString(), settings.shape);
        ImportRun.Outcome outcome = ends.table == null
                ? ImportRun.check(context(), input, settings.mode, settings.rejects)
                : ImportRun.load(
                        context(),
                        new ImportRun.Spec(
                                input, ends.table, settings.mode, settings.create, settings.rejects, checkpoint));
        ImportState totals = outcome.totals();
        return new Totals(
                totals.read(),
                totals.written(),
                totals.skipped(),
                totals.rejected(),
                settings.rejects,
                outcome.exampleReject(),
                outcome.alreadyComplete());
    }
}
