package dev.tablewalk.cli.command;

import dev.tablewalk.Table;
import dev.tablewalk.cli.option.RowOptions;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.transfer.ExportJob;
import dev.tablewalk.transfer.internal.io.Display;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description =
                "Writes rows to a file, in parallel and in no order. JSON Lines is lossless; CSV is Storage Explorer's.",
        footer = "%nExample:%n  tablewalk export books books.jsonl.gz --checkpoint export.checkpoint")
final class ExportCommand extends TableCommand {

    @Parameters(index = "1", paramLabel = "FILE", description = "Ends in .jsonl or .csv, and then perhaps .gz.")
    private Path file = Path.of("");

    @Option(names = "--checkpoint", paramLabel = "FILE", description = CommandListener.CHECKPOINT_HELP)
    private @Nullable Path checkpoint;

    @Option(names = "--force", description = "Replace FILE if it exists, once the new one is whole.")
    private boolean force;

    @Option(names = "--select", split = ",", paramLabel = "NAME", description = "Only these properties.")
    private List<String> select = new ArrayList<>();

    @Option(names = "--raw-cells", description = "Do not guard CSV cells that a spreadsheet would run as formulas.")
    private boolean rawCells;

    @Mixin
    private RowOptions rows = new RowOptions();

    @Mixin
    private ThroughputOptions throughput = new ThroughputOptions();

    @Override
    int run(Terminal terminal) {
        if (file.toString().equals("-")) {
            throw new IllegalArgumentException(
                    "The name - must end in .jsonl or .csv, and then perhaps .gz; for stdout, use query --format jsonl");
        }
        Table table = table();
        ExportJob job = ExportJob.of(table, file)
                .rows(rows.selection(table, terminal))
                .select(select)
                .rawCells(rawCells)
                .overwrite(force);
        if (checkpoint != null) job = job.checkpoint(checkpoint);
        ExportJob.Result result = CommandListener.run(throughput.apply(job), terminal, "export");
        terminal.note(
                result.alreadyComplete()
                        ? Advice.nothingToDo(checkpoint)
                        : "Exported " + Display.rows(result.rows()) + " to " + file + ".");
        return 0;
    }
}
