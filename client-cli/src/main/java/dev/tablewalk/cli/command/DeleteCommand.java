package dev.tablewalk.cli.command;

import dev.tablewalk.Table;
import dev.tablewalk.cli.option.AccountChoice;
import dev.tablewalk.cli.option.AllowedColumns;
import dev.tablewalk.cli.option.RowOptions;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.option.UndoOptions;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.transfer.DeleteJob;
import dev.tablewalk.transfer.RowSelection;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "delete",
        description = "Deletes the rows that the flags choose, after counting them and asking.",
        footer = {"%nExample:", "  tablewalk delete sessions --older-than 90d --yes"})
final class DeleteCommand extends TableJobCommand {
    @Mixin
    private RowOptions rows = new RowOptions();

    @Mixin
    private UndoOptions undo = new UndoOptions();

    @Mixin
    private ThroughputOptions throughput = new ThroughputOptions();

    @Mixin
    private AllowedColumns allowed = new AllowedColumns();

    @Mixin
    private AccountChoice account = new AccountChoice();

    @Option(names = "--all", description = "Every row. The table itself stays.")
    private boolean all;

    @Option(names = "--dry-run", description = "Only print how many rows would go.")
    private boolean dryRun;

    @Option(names = "--yes", description = "Do not ask.")
    private boolean yes;

    @Override
    UndoOptions undoLog() {
        return undo;
    }

    @Override
    String howToGoOn() {
        return dryRun ? super.howToGoOn() : "The same command deletes the rest.";
    }

    @Override
    int run(Terminal terminal, Summary summary) throws IOException {
        if (all == rows.isGiven()) {
            throw new IllegalArgumentException(
                    "Say which rows: either --all, or flags such as --filter and --partition");
        }
        RowSelection chosen = rows.selectionToChange();
        Table table = tableToChange(account);
        DeleteJob job = throughput.apply(
                allowed.apply(undo.apply(DeleteJob.of(table, chosen), DeleteJob::undoLog), DeleteJob::allowColumn));
        summary.put("table", table.uri()).put("dryRun", dryRun);
        long count = -1;
        if (dryRun || !yes) {
            CommandListener check = new CommandListener(terminal, "count");
            count = check.run(job.dryRun(true)).deleted();

            if (dryRun || count == 0) {
                summary.count("deleted", count);
                printResult(terminal, Long.toString(count));
                terminal.note(Words.rows(count) + " would be deleted. Nothing was changed.");
                return 0;
            }

            if (!check.confirm("Delete " + Words.rows(count) + " from " + table.uri() + "?")) {
                terminal.problem("Nothing was deleted. --yes deletes without asking.");
                return ExitCode.FAILED;
            }
        }
        long deleted;
        CommandListener listener = new CommandListener(terminal, "delete", count);
        try {
            deleted = listener.run(job).deleted();
        } catch (CancellationException e) {
            terminal.problem("Deleted up to " + Words.rows(listener.rows()) + ".");
            throw e;
        }
        summary.count("deleted", deleted);
        terminal.note("Deleted " + Words.rows(deleted) + ".");
        return 0;
    }
}
