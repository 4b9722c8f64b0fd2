package dev.tablewalk.cli.command;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.cli.option.AllowedColumns;
import dev.tablewalk.cli.option.CheckpointOptions;
import dev.tablewalk.cli.option.RowOptions;
import dev.tablewalk.cli.option.TargetOptions;
import dev.tablewalk.cli.option.TemplateOptions;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.option.TimestampOptions;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.transfer.CopyJob;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "copy",
        description =
                "Copies rows to another table, in parallel. Rows there with the same keys are replaced; others stay.",
        footer = {
            "%nExample:",
            "  tablewalk copy books booksCopy --create --checkpoint copy.checkpoint",
            "  tablewalk copy orders padded --create --row-key '{RowKey:pad10}'"
        })
final class CopyCommand extends TableJobCommand {
    @Parameters(index = "1", paramLabel = "TARGET", description = "The table to write.")
    private String targetName = "";

    @Option(names = "--create", description = "Create the target if it is missing.")
    private boolean create;

    @Mixin
    private TimestampOptions timestamp = new TimestampOptions();

    @Mixin
    private TemplateOptions template = new TemplateOptions();

    @Mixin
    private CheckpointOptions checkpoint = new CheckpointOptions();

    @Mixin
    private AllowedColumns allowed = new AllowedColumns();

    @Mixin
    private RowOptions rows = new RowOptions();

    @Mixin
    private ThroughputOptions throughput = new ThroughputOptions();

    @Mixin
    private TargetOptions targetAccount = new TargetOptions();

    @Override
    String howToGoOn() {
        return checkpoint.howToResume();
    }

    @Override
    int run(Terminal terminal, Summary summary) {
        Table table = table();
        TableService account = target(targetAccount);
        Table target = account.table(targetName);
        nameSides(table.uri(), target.uri(), summary);
        CopyJob job = checkpoint
                .apply(
                        CopyJob.of(table, target),
                        () -> account,
                        CopyJob::checkpoint,
                        CopyJob::checkpoint,
                        CopyJob::skipIfComplete)
                .template(template.template())
                .rows(rows.selection(null, terminal))
                .createTable(create);
        job = timestamp.apply(job, CopyJob::keepTimestamp);
        CopyJob.Result result =
                CommandListener.run(throughput.apply(allowed.apply(job, CopyJob::allowColumn)), terminal, "copy");
        summary.count("rows", result.rows()).put("alreadyComplete", result.alreadyComplete());
        terminal.note(
                result.alreadyComplete() ? checkpoint.nothingToDo() : "Copied " + Words.rows(result.rows()) + ".");
        tellSince(result.runningSince(), terminal, summary);
        return 0;
    }
}
