package dev.tablewalk.cli.command;

import dev.tablewalk.Table;
import dev.tablewalk.cli.option.AccountChoice;
import dev.tablewalk.cli.option.CheckpointOptions;
import dev.tablewalk.cli.option.FileOptions;
import dev.tablewalk.cli.option.TemplateOptions;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.transfer.ImportJob;
import dev.tablewalk.transfer.ImportMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Loads a JSON or CSV file, gzipped or not. Bad rows go to a rejects file.",
        footer = {
            "%nExample:",
            "  tablewalk import books books.jsonl.gz --create --checkpoint state",
            "  tablewalk import orders dump.csv --infer-types --null NULL \\",
            "      --partition-key '{customer:text}' --row-key '{id:pad10}'"
        })
final class ImportCommand extends TableJobCommand {
    @Parameters(
            index = "1",
            paramLabel = "FILE",
            description = "The file to read. A dash is standard input, which takes no checkpoint.")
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
            description = "Where bad rows go. Default: FILE.rejects.csv in the current folder.")
    private @Nullable Path rejectsPath;

    @Option(
            names = "--ignore",
            paramLabel = "NAME",
            description = "Columns to leave out, parted by commas. Keys can still be made from them.")
    private List<String> ignored = new ArrayList<>();

    @Mixin
    private AccountChoice account = new AccountChoice();

    @Mixin
    private TemplateOptions template = new TemplateOptions();

    @Mixin
    private CheckpointOptions checkpoint = new CheckpointOptions();

    @Mixin
    private FileOptions options = new FileOptions();

    @Mixin
    private ThroughputOptions throughput = new ThroughputOptions();

    @Override
    String howToGoOn() {
        if (dryRun) return super.howToGoOn();
        return checkpoint.isGiven()
                ? checkpoint.howToResume()
                : "To load the rest, run it again" + (mode == ImportMode.INSERT ? " with --mode skip." : ".");
    }

    private ImportJob ends(Terminal terminal, Summary summary) {
        boolean piped = file.toString().equals("-");
        summary.put("source", file).put("dryRun", dryRun);
        if (dryRun) return piped ? ImportJob.dryRun(terminal.in()) : ImportJob.dryRun(file);
        Table table = tableToChange(account);
        summary.put("target", table.uri());
        return piped ? ImportJob.of(terminal.in(), table) : ImportJob.of(file, table);
    }

    @Override
    int run(Terminal terminal, Summary summary) {
        if (dryRun && checkpoint.isGiven()) {
            throw new IllegalArgumentException("A dry run keeps no checkpoint; leave out one of the two flags");
        }
        ImportJob job = checkpoint
                .apply(ends(terminal, summary), ImportJob::checkpoint, ImportJob::skipIfComplete)
                .readOptions(options.readOptions())
                .template(template.template())
                .ignore(ignored.stream()
                        .flatMap(names -> Stream.of(names.split(",", -1)))
                        .toList())
                .mode(mode)
                .createTable(create);
        if (rejectsPath != null) job = job.rejects(rejectsPath);

        CommandListener listener = new CommandListener(terminal, "import");
        ImportJob.Result result = listener.run(dryRun ? job : throughput.applyToWrites(job));
        summary.put("alreadyComplete", result.alreadyComplete())
                .count("read", result.read())
                .count("written", result.written())
                .count("skipped", result.skipped())
                .count("rejected", result.rejected());
        String totals = totals(result);
        if (result.rejected() + result.rejectedBefore() == 0) {
            terminal.note(totals);
            tellSince(result.runningSince(), terminal, summary);
            return 0;
        }
        summary.put("rejects", result.rejectsFile());
        terminal.problem(totals);
        tellSince(result.runningSince(), terminal, summary);
        if (result.alreadyComplete()) {
            summary.count("rejectedBefore", result.rejectedBefore());
            terminal.problem("That run rejected " + Words.rows(result.rejectedBefore()) + ".");
        } else {
            terminal.problem("The rejects are in " + result.rejectsFile()
                    + result.exampleReject().map(reject -> ". One is " + reject).orElse("."));
            listener.earlierRejects().ifPresent(where -> terminal.note("Note: " + where + "."));
        }
        return ExitCode.REJECTED;
    }

    private String totals(ImportJob.Result result) {
        if (result.alreadyComplete()) return checkpoint.nothingToDo();
        if (!dryRun) {
            return "Read " + Words.rows(result.read()) + ": " + Words.count(result.written()) + " written, "
                    + Words.count(result.skipped()) + " skipped, " + Words.count(result.rejected()) + " rejected.";
        }
        return "Read " + Words.rows(result.read()) + ": " + Words.count(result.written()) + " good, "
                + (result.skipped() == 0 ? "" : Words.count(result.skipped()) + " skipped, ")
                + Words.count(result.rejected()) + " rejected. Nothing was written.";
    }
}
