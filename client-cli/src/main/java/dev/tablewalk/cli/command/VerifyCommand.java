package dev.tablewalk.cli.command;

import dev.tablewalk.Table;
import dev.tablewalk.cli.option.AccountOptions;
import dev.tablewalk.cli.option.FileOptions;
import dev.tablewalk.cli.option.RowOptions;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.TextWidth;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.model.Entity;
import dev.tablewalk.transfer.RowDifference;
import dev.tablewalk.transfer.VerifyJob;
import dev.tablewalk.transfer.internal.io.Display;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description =
                "Compares a table with another or with a file, types included, and prints the rows that differ. It sorts both in temporary files.",
        footer = "%nExample:%n  tablewalk verify books books.jsonl.gz")
final class VerifyCommand extends TableCommand {

    @Parameters(index = "1", paramLabel = "TABLE|FILE", description = "A name with a dot or a slash is a file.")
    private String other = "";

    @Option(
            names = "--target-connection-string",
            paramLabel = "TEXT",
            description = "The second table's account; or set " + AccountOptions.TARGET_VARIABLE + ".")
    private @Nullable String targetAccount;

    @Option(
            names = "--ignore",
            split = ",",
            paramLabel = "NAME",
            description = "Properties to leave out of the comparison.")
    private List<String> ignored = new ArrayList<>();

    @Mixin
    private RowOptions rows = new RowOptions();

    @Mixin
    private ThroughputOptions throughput = new ThroughputOptions();

    @Mixin
    private FileOptions file = new FileOptions();

    @Override
    int run(Terminal terminal) {
        Table table = table();
        VerifyJob sides = other.matches("[$\\w]+")
                ? VerifyJob.of(table, target(targetAccount).table(other))
                : VerifyJob.of(table, Path.of(other));
        VerifyJob job = sides.rows(rows.selection(table, terminal))
                .readOptions(file.readOptions())
                .ignore(ignored)
                .onDifference(difference -> terminal.println(
                        Text.forTerminal(difference.key() + " " + describe(difference, table.name()))));
        VerifyJob.Result result;
        try {
            result = CommandListener.run(throughput.apply(job), terminal, "verify");
            terminal.flush();
        } catch (Terminal.ClosedPipe afterADifference) {
            return ExitCode.DIFFERENT;
        }
        String equal = "Equal: " + Display.rows(result.equal()) + ".";
        terminal.note(
                result.different() == 0 ? equal : "Different: " + Display.rows(result.different()) + ". " + equal);
        return result.different() == 0 ? 0 : ExitCode.DIFFERENT;
    }

    private String describe(RowDifference difference, String table) {
        return switch (difference.kind()) {
            case ONLY_IN_SOURCE -> "only in " + table;
            case ONLY_IN_TARGET -> "only in " + other;
            case REPEATED_IN_TARGET -> "repeated in " + other;
            case CHANGED ->
                difference.properties().stream()
                        .map(name -> name + ": " + describe(difference.source().orElseThrow(), name) + " against "
                                + describe(difference.target().orElseThrow(), name))
                        .collect(Collectors.joining("; "));
        };
    }

    private static String describe(Entity row, String name) {
        return row.find(name)
                .map(value -> Display.type(value) + " " + TextWidth.fit(Display.value(value), 40))
                .orElse("absent");
    }
}
