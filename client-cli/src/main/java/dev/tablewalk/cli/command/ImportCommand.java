package dev.tablewalk.cli.command;

import dev.tablewalk.cli.option.FileOptions;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.transfer.ImportJob;
import dev.tablewalk.transfer.ImportMode;
import dev.tablewalk.transfer.internal.io.Display;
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
final class ImportCommand extends TableCommand {
    @Parameters(index = "1", paramLabel = "FILE", description = "The file to read.")
    private Path file = Path.of("");

    @Option(names = "--create", description = "Create the table if it is missing.")
    private boolean create;

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            description =
                    "For a row that exists: insert rejects it (the default), upsert replaces it, merge adds to it, skip leaves it.")
    private ImportMode mode = ImportMode.INSERT;

    @Option(
            names = "--dry-run",
            description = "Only check the file. It needs no account, so it cannot tell which rows exist.")
    private boolean dryRun;

    @Option(
            names = "--rejects",
            paramLabel = "FILE",
            description = "Where bad rows go. Default: the file's name and .rejects.csv, in the current folder.")
    private @Nullable Path rejectsPath;

    @Option(names = "--checkpoint", paramLabel = "FILE", description = CommandListener.CHECKPOINT_HELP)
    private @Nullable Path checkpoint;

    @Mixin
    private FileOptions options = new FileOptions();

    @Mixin
    private ThroughputOptions throughput = new ThroughputOptions();

    @Override
    int run(Terminal terminal) {
        if (dryRun && checkpoint != null) {
            throw new IllegalArgumentException("A dry run keeps no checkpoint; leave out one of the two flags");
        }
        ImportJob job = (dryRun ? ImportJob.dryRun(file) : ImportJob.of(file, table()))
                .readOptions(options.readOptions())
                .mode(mode)
                .createTable(create);
        if (rejectsPath != null) job = job.rejects(rejectsPath);
        if (checkpoint != null) job = job.checkpoint(checkpoint);
        ImportJob.Result result = CommandListener.run(dryRun ? job : throughput.applyToWrites(job), terminal, "import");
        terminal.note(summary(result));
        if (result.rejected() == 0) return 0;
        if (!result.alreadyComplete()) {
            terminal.note("The rejects are in " + result.rejectsFile()
                    + result.exampleReject().map(reject -> ". One is " + reject).orElse("."));
        }
        return ExitCode.REJECTED;
    }

    private String summary(ImportJob.Result result) {
        if (result.alreadyComplete()) return Advice.nothingToDo(checkpoint);
        if (!dryRun) {
            return Display.importTotals(result.read(), result.written(), result.skipped(), result.rejected()) + ".";
        }
        return "Read " + Display.rows(result.read()) + ": " + Display.count(result.written()) + " good, "
                + Display.count(result.rejected()) + " rejected. Nothing was written.";
    }
}
