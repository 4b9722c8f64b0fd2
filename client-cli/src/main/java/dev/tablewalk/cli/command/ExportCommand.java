package dev.tablewalk.cli.command;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.Table;
import dev.tablewalk.cli.option.AllowedColumns;
import dev.tablewalk.cli.option.CheckpointOptions;
import dev.tablewalk.cli.option.RowOptions;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.transfer.ExportJob;
import dev.tablewalk.transfer.FileFormat;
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
                "Writes rows to a file, in parallel and in no order. JSON Lines is lossless; CSV is Storage Explorer's; Parquet is for analysis.",
        footer = {
            "%nExample:",
            "  tablewalk export books books.parquet",
            "  tablewalk export books - | jq .Title",
            "Afresh every night, and resuming after a stop:",
            "  tablewalk export books books.jsonl.gz --force --checkpoint state"
        })
final class ExportCommand extends TableJobCommand {

    @Parameters(
            index = "1",
            paramLabel = "FILE",
            description =
                    "Ends in .jsonl or .csv, and then perhaps .gz, or in .parquet. A dash is standard output, which takes no checkpoint.")
    private Path file = Path.of("");

    @Option(names = "--format", paramLabel = "FORMAT", description = "For standard output: jsonl (the default) or csv.")
    private @Nullable FileFormat format;

    @Option(names = "--plain", description = "CSV without the columns for types, for a spreadsheet. It is no backup.")
    private boolean plain;

    @Mixin
    private CheckpointOptions checkpoint = new CheckpointOptions();

    @Option(names = "--force", description = "Replace FILE if it exists, once the new one is whole.")
    private boolean force;

    @Option(names = "--select", split = ",", paramLabel = "NAME", description = "Only these properties.")
    private List<String> select = new ArrayList<>();

    @Option(names = "--raw-cells", description = "Do not guard CSV cells that a spreadsheet would run as formulas.")
    private boolean rawCells;

    @Mixin
    private AllowedColumns allowed = new AllowedColumns();

    @Mixin
    private RowOptions rows = new RowOptions();

    @Mixin
    private ThroughputOptions throughput = new ThroughputOptions();

    private boolean toPipe() {
        return file.toString().equals("-");
    }

    @Override
    String howToGoOn() {
        if (file.toString().matches("(?is).*\\.parquet")) return "No file was written.";
        return toPipe() ? "The output has only some of the rows, and a pipe cannot resume." : checkpoint.howToResume();
    }

    @Override
    int run(Terminal terminal, Summary summary) {
        if (format != null
                && !toPipe()
                && !file.toString()
                        .matches(
                                "(?is).*\\." + (format == FileFormat.JSONL ? "(jsonl|ndjson)" : format) + "(\\.gz)?")) {
            throw new IllegalArgumentException(
                    "A file's name decides its format, and " + file + " does not agree with --format");
        }
        Table table = table();
        FileFormat piped = requireNonNullElse(format, plain ? FileFormat.CSV : FileFormat.JSONL);
        if (toPipe() && piped == FileFormat.CSV && terminal.outIsTerminal()) {
            throw new IllegalArgumentException(
                    "CSV may hold control characters, so it is not written to a terminal; use query --format csv");
        }
        summary.put("source", table.uri()).put("target", file);
        ExportJob job = checkpoint
                .apply(
                        toPipe() ? ExportJob.of(table, terminal.takeOut(), piped) : ExportJob.of(table, file),
                        this::service,
                        ExportJob::checkpoint,
                        ExportJob::checkpoint,
                        ExportJob::skipIfComplete)
                .rows(rows.selection(null, terminal))
                .select(select)
                .rawCells(rawCells)
                .plain(plain)
                .overwrite(force);
        ExportJob.Result result =
                CommandListener.run(throughput.apply(allowed.apply(job, ExportJob::allowColumn)), terminal, "export");
        summary.count("rows", result.rows()).put("alreadyComplete", result.alreadyComplete());
        terminal.note(
                result.alreadyComplete()
                        ? checkpoint.nothingToDo()
                        : "Exported " + Words.rows(result.rows()) + (toPipe() ? "" : " to " + file) + ".");
        tellSince(result.runningSince(), terminal, summary);
        return 0;
    }
}
