package dev.tablewalk.transfer;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Table;
import dev.tablewalk.transfer.internal.job.ImportRun;
import dev.tablewalk.transfer.internal.job.ImportState;
import dev.tablewalk.transfer.internal.job.JobContext;
import java.io.IOException;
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

    private final Path file;

    /** Null for a dry run. */
    private final @Nullable Table table;

    private final ReadOptions options;
    private final ImportMode mode;
    private final boolean createTable;
    private final Path rejects;
    private final @Nullable Path checkpoint;

    private ImportJob(
            JobContext context,
            Path file,
            @Nullable Table table,
            ReadOptions options,
            ImportMode mode,
            boolean createTable,
            Path rejects,
            @Nullable Path checkpoint) {
        super(context);
        this.file = file;
        this.table = table;
        this.options = options;
        this.mode = mode;
        this.createTable = createTable;
        this.rejects = rejects;
        this.checkpoint = checkpoint;
    }

    /** An import of this file into this table. */
    public static ImportJob of(Path file, Table table) {
        return start(file, requireNonNull(table), ".rejects.csv");
    }

    /** Only checks the file, and writes its rejects. It needs no account, so it cannot tell which rows exist. */
    public static ImportJob dryRun(Path file) {
        return start(file, null, ".dry-run.rejects.csv");
    }

    private static ImportJob start(Path file, @Nullable Table table, String rejectsEnding) {
        return new ImportJob(
                JobContext.DEFAULTS,
                local(file),
                table,
                ReadOptions.defaults(),
                ImportMode.INSERT,
                false,
                Path.of(file.getFileName() + rejectsEnding),
                null);
    }

    /** How to read the file. */
    public ImportJob readOptions(ReadOptions changed) {
        return new ImportJob(context(), file, table, requireNonNull(changed), mode, createTable, rejects, checkpoint);
    }

    /** The default is {@link ImportMode#INSERT}. */
    public ImportJob mode(ImportMode changed) {
        return new ImportJob(
                context(), file, table, options, requireNonNull(changed), createTable, rejects, checkpoint);
    }

    /** Whether a missing table is created. By default the import fails. */
    public ImportJob createTable(boolean on) {
        return new ImportJob(context(), file, table, options, mode, on, rejects, checkpoint);
    }

    /** Where bad rows go. The default is the file's name and {@code .rejects.csv}, in the working directory. */
    public ImportJob rejects(Path path) {
        return new ImportJob(context(), file, table, options, mode, createTable, local(path), checkpoint);
    }

    /** Keeps the place in this file, so that the same job resumes after any stop. A dry run takes none. */
    public ImportJob checkpoint(Path path) {
        if (table == null) throw new IllegalArgumentException("A dry run keeps no checkpoint");
        return new ImportJob(context(), file, table, options, mode, createTable, rejects, local(path));
    }

    @Override
    ImportJob with(JobContext changed) {
        return new ImportJob(changed, file, table, options, mode, createTable, rejects, checkpoint);
    }

    @Override
    Result execute() throws IOException {
        ImportRun.Outcome outcome = table == null
                ? ImportRun.check(context(), options.of(file), rejects)
                : ImportRun.load(
                        context(), new ImportRun.Spec(options.of(file), table, mode, createTable, rejects, checkpoint));
        ImportState totals = outcome.totals();
        return new Totals(
                totals.read(),
                totals.written(),
                totals.skipped(),
                totals.rejected(),
                rejects,
                outcome.exampleReject(),
                outcome.alreadyComplete());
    }
}
