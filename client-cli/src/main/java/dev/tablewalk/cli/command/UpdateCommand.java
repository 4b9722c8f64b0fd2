package dev.tablewalk.cli.command;

import dev.tablewalk.Table;
import dev.tablewalk.cli.option.AccountChoice;
import dev.tablewalk.cli.option.AllowedColumns;
import dev.tablewalk.cli.option.Assignment;
import dev.tablewalk.cli.option.CheckpointOptions;
import dev.tablewalk.cli.option.RowOptions;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.option.TimestampOptions;
import dev.tablewalk.cli.option.UndoOptions;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.transfer.RowSelection;
import dev.tablewalk.transfer.UpdateJob;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "update",
        description =
                "Changes properties in place, after counting the rows and asking. Other programs may go on writing: no edit of theirs is lost.",
        footer = {
            "%nExample:",
            "  tablewalk update books --set Currency=EUR --dry-run",
            "  tablewalk update books --rename Qty=Stock --cast Stock=Int64 --yes"
        })
final class UpdateCommand extends TableJobCommand {
    private static final int SAMPLES = 10;
    private static final int FAILURES_SHOWN = 100;

    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            converter = Assignment.Converter.class,
            description =
                    "A bare value takes the type that the property has, or else the one that it looks like. A literal such as 5L or \"'007'\" has its own.")
    private List<Assignment> values = new ArrayList<>();

    @Option(
            names = "--cast",
            paramLabel = "NAME=TYPE",
            converter = Assignment.Converter.class,
            description = "A row that would lose data is reported and left.")
    private List<Assignment> casts = new ArrayList<>();

    @Option(
            names = "--rename",
            paramLabel = "OLD=NEW",
            converter = Assignment.Converter.class,
            description = "A row that has both, with different values, is reported and left.")
    private List<Assignment> renames = new ArrayList<>();

    @Option(names = "--remove", split = ",", paramLabel = "NAME", description = "Properties to remove.")
    private List<String> removals = new ArrayList<>();

    @Option(names = "--dry-run", description = "Only count, and show some of the changes.")
    private boolean dryRun;

    @Option(names = "--yes", description = "Do not ask.")
    private boolean yes;

    @Mixin
    private AllowedColumns allowed = new AllowedColumns();

    @Mixin
    private AccountChoice account = new AccountChoice();

    @Mixin
    private CheckpointOptions checkpoint = new CheckpointOptions();

    @Mixin
    private RowOptions rows = new RowOptions();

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
        return dryRun ? super.howToGoOn() : "To go on, run the same command again. Rows that are done cost no write.";
    }

    @Override
    int run(Terminal terminal, Summary summary) throws IOException {
        RowSelection chosen = rows.selectionToChange();
        Table table = tableToChange(account);
        UpdateJob job = throughput
                .apply(checkpoint.apply(
                        edits(allowed.apply(UpdateJob.of(table), UpdateJob::allowColumn)),
                        () -> accountToChange(account),
                        UpdateJob::checkpoint,
                        UpdateJob::checkpoint,
                        UpdateJob::skipIfComplete))
                .rows(chosen);
        summary.put("table", table.uri()).put("dryRun", dryRun);
        long total = -1;
        if (dryRun || !yes) {
            AtomicInteger shown = new AtomicInteger();
            CommandListener check = new CommandListener(terminal, "check");
            UpdateJob.Result preview =
                    check.run(reportingFailures(job, terminal).dryRun((before, after) -> {
                        if (shown.getAndUpdate(count -> Math.min(SAMPLES, count + 1)) < SAMPLES) {
                            printResult(terminal, DifferenceText.change(before, after));
                        }
                    }));
            terminal.flush();
            if (dryRun || preview.changed() == 0) return report(preview, true, terminal, summary);
            if (!check.confirm("Change " + Words.rows(preview.changed()) + " in " + table.uri() + "?")) {
                terminal.problem("Nothing was changed. --yes updates without asking.");
                return ExitCode.FAILED;
            }
            total = checkpoint.isGiven() ? -1 : preview.read();
        }
        try (CommandListener listener = new CommandListener(terminal, "update", total)) {
            return report(listener.run(reportingFailures(job, terminal)), false, terminal, summary);
        }
    }

    private UpdateJob edits(UpdateJob empty) {
        UpdateJob job = undo.apply(timestamp.apply(empty, UpdateJob::keepTimestamp), UpdateJob::undoLog);
        for (Assignment rename : renames) job = job.rename(rename.name(), rename.value());
        for (Assignment value : values) job = job.setText(value.name(), value.value());
        for (Assignment cast : casts) job = job.cast(cast.name(), cast.value());
        for (String name : removals) job = job.remove(name);
        return job;
    }

    private static UpdateJob reportingFailures(UpdateJob job, Terminal terminal) {
        AtomicLong count = new AtomicLong();
        return job.onFailure((key, cause) -> {
            if (count.incrementAndGet() <= FAILURES_SHOWN) {
                terminal.problem("Row " + key + " is not updated: " + cause + ".");
            }
            if (count.get() == FAILURES_SHOWN + 1) terminal.problem("Further such rows are only counted.");
        });
    }

    private int report(UpdateJob.Result result, boolean preview, Terminal terminal, Summary summary) {
        summary.put("alreadyComplete", result.alreadyComplete())
                .count("read", result.read())
                .count("changed", result.changed())
                .count("unchanged", result.unchanged())
                .count("gone", result.gone())
                .count("failed", result.failed())
                .count("failedBefore", result.failedBefore());
        String totals = result.alreadyComplete()
                ? checkpoint.nothingToDo()
                : "Read " + Words.rows(result.read()) + ": " + Words.count(result.changed())
                        + (preview ? " would change, " : " changed, ")
                        + Words.count(result.unchanged()) + " unchanged, " + Words.count(result.gone()) + " gone, "
                        + Words.count(result.failed())
                        + " failed." + (preview ? " Nothing was written." : "");
        if (result.failed() + result.failedBefore() == 0) {
            terminal.note(totals);
            tellSince(result.runningSince(), terminal, summary);
            return 0;
        }
        terminal.problem(totals
                + (result.failedBefore() == 0
                        ? ""
                        : " Earlier runs left " + Words.rows(result.failedBefore())
                                + " that failed; --dry-run lists them."));
        tellSince(result.runningSince(), terminal, summary);
        return ExitCode.REJECTED;
    }
}
