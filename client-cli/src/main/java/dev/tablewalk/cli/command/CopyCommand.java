package dev.tablewalk.cli.command;

import dev.tablewalk.Table;
import dev.tablewalk.cli.option.AccountOptions;
import dev.tablewalk.cli.option.RowOptions;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.transfer.CopyJob;
import dev.tablewalk.transfer.internal.io.Display;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "copy",
        description =
                "Copies rows to another table, in parallel. Rows there with the same keys are replaced; others stay.",
        footer = "%nExample:%n  tablewalk copy books booksBackup --create --checkpoint copy.checkpoint")
final class CopyCommand extends TableCommand {
    @Parameters(index = "1", paramLabel = "TARGET", description = "The table to write.")
    private String targetName = "";

    @Option(
            names = "--target-connection-string",
            paramLabel = "TEXT",
            description = "The target's account; or set " + AccountOptions.TARGET_VARIABLE + ".")
    private @Nullable String targetAccount;

    @Option(names = "--create", description = "Create the target if it is missing.")
    private boolean create;

    @Option(
            names = "--keep-timestamp",
            paramLabel = "NAME",
            description = "Store the source's Timestamp in this property, since the target sets its own.")
    private @Nullable String timestampName;

    @Option(names = "--checkpoint", paramLabel = "FILE", description = CommandListener.CHECKPOINT_HELP)
    private @Nullable Path checkpoint;

    @Mixin
    private RowOptions rows = new RowOptions();

    @Mixin
    private ThroughputOptions throughput = new ThroughputOptions();

    @Override
    int run(Terminal terminal) {
        Table table = table();
        CopyJob job = CopyJob.of(table, target(targetAccount).table(targetName))
                .rows(rows.selection(table, terminal))
                .createTable(create);
        if (timestampName != null) job = job.keepTimestamp(timestampName);
        if (checkpoint != null) job = job.checkpoint(checkpoint);
        CopyJob.Result result = CommandListener.run(throughput.apply(job), terminal, "copy");
        terminal.note(
                result.alreadyComplete()
                        ? Advice.nothingToDo(checkpoint)
                        : "Copied " + Display.rows(result.rows()) + ".");
        return 0;
    }
}
