package dev.tablewalk.cli.command;

import dev.tablewalk.Table;
import dev.tablewalk.cli.option.AccountChoice;
import dev.tablewalk.cli.option.CheckpointOptions;
import dev.tablewalk.cli.option.FileOptions;
import dev.tablewalk.cli.option.TemplateOptions;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.option.TimestampOptions;
import dev.tablewalk.cli.option.UndoOptions;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.transfer.ImportJob;
import dev.tablewalk.transfer.ImportMode;
import dev.tablewalk.transfer.TransferException;
import dev.tablewalk.transfer.TransferReason;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Loads JSON, CSV, Parquet or web server logs, gzipped or not. Bad rows go to a rejects file.",
        footer = {
            "%nExample:",
            "  tablewalk import books books.jsonl.gz --create --checkpoint state",
            "  tablewalk import hits logs/u_ex*.log --create",
            "  tablewalk import orders dump.csv --infer-types --null NULL \\",
            "      --partition-key '{customer:text}' --row-key '{id:pad10}'"
        })
final class ImportCommand extends TableJobCommand {
    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FILE",
            description = "The files to read. A dash is standard input, which takes no checkpoint.")
    private List<Path> files = new ArrayList<>();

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
    private UndoOptions undo = new UndoOptions();

    @Mixin
    private TimestampOptions timestamp = new TimestampOptions();

    @Mixin
    private ThroughputOptions throughput = new ThroughputOptions();

    @Override
    UndoOptions undoLog() {
        return undo;
    }

    @Override
    String howToGoOn() {
        if (dryRun) return super.howToGoOn();
        return checkpoint.isGiven()
                ? checkpoint.howToResume()
                : "To load the rest, run it again" + (mode == ImportMode.INSERT ? " with --mode skip." : ".");
    }

    private ImportJob ends(Path file, @Nullable Table table, Terminal terminal) {
        boolean piped = file.toString().equals("-");
        if (table == null) return piped ? ImportJob.dryRun(terminal.in()) : ImportJob.dryRun(file);
        return piped ? ImportJob.of(terminal.in(), table) : ImportJob.of(file, table);
    }

    @Override
    int run(Terminal terminal, Summary summary) {
        if (dryRun && checkpoint.isGiven()) {
            throw new IllegalArgumentException("A dry run keeps no checkpoint; leave out one of the two flags");
        }
        summary.put("source", files.stream().map(Path::toString).collect(Collectors.joining(" ")))
                .put("dryRun", dryRun);
        Table table = dryRun ? null : tableToChange(account);
        if (table != null) summary.put("target", table.uri());
        return files.size() == 1 ? load(files.get(0), table, terminal, summary) : loadEach(table, terminal, summary);
    }

    /** One file that cannot be read does not keep the others out. */
    private int loadEach(@Nullable Table table, Terminal terminal, Summary summary) {
        if (checkpoint.isGiven() || rejectsPath != null) {
            throw new IllegalArgumentException(
                    "--checkpoint and --rejects go with one file. Web logs need neither: importing them again adds only what is missing");
        }
        for (Path file : files) {
            if (!Files.exists(file)) {
                throw new IllegalArgumentException("No such file: " + file + ". Nothing was imported");
            }
        }
        int exit = 0;
        List<String> failed = new ArrayList<>();
        for (Path file : files) {
            try {
                exit = Math.max(exit, load(file, table, terminal, summary.part("files", "file", file.toString())));
            } catch (TransferException e) {
                if (e.reason() == TransferReason.TABLE_MISSING) throw e;
                terminal.error(Advice.explain(e));
                summary.part("files", "file", file.toString()).put("error", Terminal.masked(Advice.explain(e)));
                failed.add(file.toString());
            }
        }
        terminal.note("In all: " + Words.count(summary.total("written")) + (dryRun ? " good, " : " written, ")
                + Words.count(summary.total("skipped")) + " skipped, " + Words.count(summary.total("rejected"))
                + " rejected.");
        if (failed.isEmpty()) return exit;
        throw new IllegalStateException(
                failed.size() + " of " + files.size() + " files failed: " + String.join(", ", failed));
    }

    private int load(Path file, @Nullable Table table, Terminal terminal, Summary summary) {
        ImportJob job = checkpoint
                .apply(
                        ends(file, table, terminal),
                        () -> accountToChange(account),
                        ImportJob::checkpoint,
                        ImportJob::checkpoint,
                        ImportJob::skipIfComplete)
                .readOptions(options.readOptions())
                .template(template.template())
                .ignore(ignored.stream()
                        .flatMap(names -> Stream.of(names.split(",", -1)))
                        .toList())
                .mode(mode)
                .createTable(create);
        if (rejectsPath != null) job = job.rejects(rejectsPath);
        job = undo.apply(timestamp.apply(job, ImportJob::keepTimestamp), ImportJob::undoLog);

        CommandListener listener = new CommandListener(terminal, "import");
        ImportJob.Result result = listener.run(dryRun ? job : throughput.applyToWrites(job));
        summary.put("alreadyComplete", result.alreadyComplete())
                .count("read", result.read())
                .count("written", result.written())
                .count("skipped", result.skipped())
                .count("rejected", result.rejected());
        String totals = (files.size() == 1 ? "" : file + ": ") + totals(result);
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
