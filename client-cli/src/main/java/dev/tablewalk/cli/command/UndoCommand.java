package dev.tablewalk.cli.command;

import dev.tablewalk.TableService;
import dev.tablewalk.cli.option.AccountChoice;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.option.TimestampOptions;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.transfer.UndoJob;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "undo",
        description =
                "Puts back the rows that a job with --undo-log changed, deleted or added, after counting them and asking. A row that was written since is left, and listed.",
        footer = {
            "%nExample:",
            "  tablewalk update books --set Price=0 --undo-log prices.undo",
            "  tablewalk undo prices.undo"
        })
final class UndoCommand extends JobCommand {
    @Parameters(index = "0", paramLabel = "FILE", description = "The job's undo log.")
    private Path log = Path.of("");

    @Option(names = "--dry-run", description = "Only count, and list the rows that would be left.")
    private boolean dryRun;

    @Option(names = "--yes", description = "Do not ask.")
    private boolean yes;

    @Option(
            names = "--same-values",
            description =
                    "Also put back a row that was written since but has just the job's values, as after a later job was undone.")
    private boolean sameValues;

    @Mixin
    private AccountChoice account = new AccountChoice();

    @Option(
            names = "--target-connection-string",
            paramLabel = "TEXT",
            order = 89,
            description = "The account that the job wrote to.")
    private @Nullable String targetAccount;

    @Mixin
    private TimestampOptions timestamp = new TimestampOptions();

    @Mixin
    private ThroughputOptions throughput = new ThroughputOptions();

    private volatile boolean sawSameValues;

    @Override
    String howToGoOn() {
        return dryRun ? super.howToGoOn() : "The same command undoes the rest.";
    }

    @Override
    int run(Terminal terminal, Summary summary) throws IOException {
        TableService service = service(account, targetAccount);
        UndoJob job = throughput
                .applyToWrites(timestamp.apply(UndoJob.of(log, service), UndoJob::keepTimestamp))
                .sameValues(sameValues);
        summary.put("source", log).put("target", accountOf(service)).put("dryRun", dryRun);
        if (!dryRun && !yes) {
            CommandListener check = new CommandListener(terminal, "check");
            UndoJob.Result preview = check.run(job.dryRun(true));
            if (preview.restored() > 0
                    && !check.confirm("Put back " + Words.rows(preview.restored()) + ", and leave "
                            + Words.count(preview.left()) + " written since?")) {
                terminal.problem("Nothing was changed. --yes undoes without asking.");
                return ExitCode.FAILED;
            }
        }
        UndoJob.Result result = CommandListener.run(
                job.dryRun(dryRun).onLeft((table, key, why) -> {
                    String line = Words.printable(table + " " + key + " is left: " + why);
                    sawSameValues |= why.contains("same values");
                    summary.append("leftRows", line);
                    printResult(terminal, line);
                }),
                terminal,
                "undo");
        terminal.flush();
        summary.count("restored", result.restored())
                .count("unchanged", result.unchanged())
                .count("left", result.left());
        String totals = (dryRun ? "Nothing was written. It would put back " : "Put back ")
                + Words.rows(result.restored()) + ". As before already: " + Words.count(result.unchanged()) + ". Left: "
                + Words.count(result.left()) + ".";
        if (result.left() == 0) {
            terminal.note(totals);
            return 0;
        }
        terminal.problem(
                totals + (sawSameValues ? " --same-values also puts back those that have just the job's values." : ""));
        return ExitCode.REJECTED;
    }
}
