package dev.tablewalk.cli;

import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Loads a JSON Lines or CSV file, gzipped or not. Bad rows go to a rejects file.",
        footer = "%nExample:%n  tablewalk import books books.jsonl.gz --create --checkpoint import.checkpoint")
final class ImportCommand extends OnTable {
    @Parameters(index = "1", paramLabel = "FILE", description = "The file to read.")
    private Path file = Path.of("");

    @Option(names = "--create", description = "Create the table if it is missing.")
    private boolean create;

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            description =
                    "For a row that exists: insert rejects it (the default), upsert replaces it, merge adds to it, skip leaves it.")
    private Import.Mode mode = Import.Mode.INSERT;

    @Option(
            names = "--dry-run",
            description = "Only check the file. It needs no account, so it cannot tell which rows exist.")
    private boolean dryRun;

    @Option(
            names = "--rejects",
            paramLabel = "FILE",
            description = "Where bad rows go. Default: the file's name and .rejects.csv, in the current folder.")
    private @Nullable Path rejectsPath;

    @Option(names = "--checkpoint", paramLabel = "FILE", description = JobFile.HELP)
    private @Nullable Path checkpoint;

    @Mixin
    private FileOptions options = new FileOptions();

    @Mixin
    private Speed speed = new Speed();

    @Override
    int run(Shell shell) throws IOException {
        if (dryRun && checkpoint != null) {
            throw new IllegalArgumentException("A dry run keeps no checkpoint; leave out one of the two flags");
        }
        Path where = rejectsPath != null
                ? rejectsPath
                : Path.of(file.getFileName() + (dryRun ? ".dry-run" : "") + ".rejects.csv");
        try (TextFile text = options.open(file)) {
            RowReader reader = options.reader(text, shell);
            Table table = dryRun ? null : table();
            JobFile job = new JobFile(
                    checkpoint,
                    "import",
                    table == null ? "" : JobFile.place(table),
                    text.checksum,
                    mode,
                    options.values(),
                    where.getFileName());
            if (job.done(shell)) return job.number("rejected") == 0 ? 0 : Main.REJECTED;
            if (table != null) CopyCommand.prepare(table, create);
            try (Rejects rejects = new Rejects(where, job.number("rejectsLength"), job.number("rejected"))) {
                if (table == null) {
                    shell.note(check(reader, rejects));
                } else {
                    new Import(table, mode, speed, job, rejects).run(text, reader, shell);
                }
                if (rejects.count() == 0) return 0;
                shell.note("The rejects are in " + where
                        + (rejects.example().isEmpty() ? "." : ". One is " + rejects.example()));
                return Main.REJECTED;
            }
        }
    }

    private static String check(RowReader reader, Rejects rejects) throws IOException {
        long read = 0;
        for (RowReader.Parsed row = reader.next(); row != null; row = reader.next()) {
            read++;
            Entity entity = row.entity();
            if (entity == null) {
                rejects.add(row);
            } else {
                Import.brokenLimit(row.line(), entity).ifPresent(rejects::add);
            }
        }
        return "Read " + Cells.rows(read) + ": " + Cells.count(read - rejects.count()) + " good, "
                + Cells.count(rejects.count()) + " rejected. Nothing was written.";
    }
}
