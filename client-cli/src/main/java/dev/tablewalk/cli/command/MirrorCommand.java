package dev.tablewalk.cli.command;

import dev.tablewalk.cli.option.AllowedColumns;
import dev.tablewalk.cli.option.RowOptions;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.option.TimestampOptions;
import dev.tablewalk.cli.option.UndoOptions;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.transfer.SyncJob;
import dev.tablewalk.transfer.TransferException;
import dev.tablewalk.transfer.TransferReason;
import java.io.IOException;
import java.io.UncheckedIOException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What sync and restore have in common: each makes a table equal to a source. */
abstract class MirrorCommand extends JobCommand {
    @Option(names = "--create", description = "Create the target if it is missing.")
    private boolean create;

    @Option(names = "--delete", description = "Also delete the chosen rows that the source does not have.")
    private boolean delete;

    @Option(names = "--dry-run", description = "Only print the rows that would be written or deleted.")
    private boolean dryRun;

    @Option(names = "--yes", description = "Do not ask, even if --delete would remove every row of the target.")
    private boolean yes;

    @Mixin
    private AllowedColumns allowed = new AllowedColumns();

    @Mixin
    private RowOptions rows = new RowOptions();

    @Mixin
    private UndoOptions undo = new UndoOptions();

    @Mixin
    private TimestampOptions timestamp = new TimestampOptions();

    @Mixin
    private ThroughputOptions throughput = new ThroughputOptions();

    @Override
    final UndoOptions undoLog() {
        return undo;
    }

    final boolean creates() {
        return create;
    }

    final boolean deletes() {
        return delete;
    }

    final boolean isDryRun() {
        return dryRun;
    }

    @Override
    final String howToGoOn() {
        return dryRun ? super.howToGoOn() : "To go on, run the same command again. It writes only what still differs.";
    }

    /** {@code prefix} starts each line. */
    final int mirror(SyncJob ends, boolean restores, String prefix, Terminal terminal, Summary summary) {
        SyncJob job = allowed.apply(
                        undo.apply(timestamp.apply(ends, SyncJob::keepTimestamp), SyncJob::undoLog),
                        SyncJob::allowColumn)
                .rows(delete || restores ? rows.selectionToChange() : rows.selection(null, terminal))
                .allowEmptying(yes)
                .createTable(create)
                .delete(delete)
                .dryRun(dryRun);
        if (dryRun) {
            job = job.onDifference(difference -> printResult(terminal, prefix + DifferenceText.line(difference)));
        }
        SyncJob.Result result = runOrAsk(throughput.apply(job), terminal);
        summary.put("dryRun", dryRun)
                .count("added", result.added())
                .count("changed", result.changed())
                .count("deleted", result.deleted())
                .count("equal", result.equal())
                .count("kept", result.kept())
                .count("passes", result.passes());
        terminal.flush();
        terminal.note(prefix + (dryRun ? "Nothing was written. It would add " : "Added ") + Words.rows(result.added())
                + (dryRun ? ", change " : ", changed ") + Words.count(result.changed())
                + (dryRun ? " and delete " : " and deleted ") + Words.count(result.deleted())
                + (result.passes() > 1 ? ", in " + result.passes() + " passes" : "") + ". Equal: "
                + Words.rows(result.equal()) + ".");
        if (result.kept() > 0 && !delete) {
            terminal.note(
                    prefix + "Kept " + Words.rows(result.kept()) + " that only the target has; --delete removes them.");
        }
        return 0;
    }

    private SyncJob.Result runOrAsk(SyncJob job, Terminal terminal) {
        try {
            return CommandListener.run(job, terminal, commandName());
        } catch (TransferException e) {
            if (e.reason() != TransferReason.WOULD_EMPTY || !confirms(e, terminal)) throw e;
            return CommandListener.run(job.allowEmptying(true), terminal, commandName());
        }
    }

    private static boolean confirms(TransferException emptying, Terminal terminal) {
        try {
            return terminal.confirm(
                    String.valueOf(emptying.getMessage()).replace(Advice.of(emptying.reason()), "Go on?"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
