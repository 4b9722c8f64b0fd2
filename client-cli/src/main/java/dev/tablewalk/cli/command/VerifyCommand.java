package dev.tablewalk.cli.command;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.cli.option.BackupTimeOptions;
import dev.tablewalk.cli.option.FileOptions;
import dev.tablewalk.cli.option.RowOptions;
import dev.tablewalk.cli.option.TargetOptions;
import dev.tablewalk.cli.option.TemplateOptions;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.transfer.Backup;
import dev.tablewalk.transfer.VerifyJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description =
                "Compares a source with a target, types included, and prints the rows that differ. Each is a table or a file, and the target may be a backup's folder.",
        footer = {
            "%nExample:",
            "  tablewalk verify books books.jsonl.gz",
            "  tablewalk verify books ./backups",
            "  tablewalk verify --all-tables --target-connection-string \"$NEW\""
        })
final class VerifyCommand extends JobCommand {
    enum Differences {
        TEXT,
        JSONL,
        NONE
    }

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "SOURCE",
            description = "A table, or a file: a name with a dot or a slash.")
    private @Nullable String first;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "TARGET",
            description = "The same, or a folder of backups, like ./backups.")
    private @Nullable String second;

    @Option(
            names = "--all-tables",
            description =
                    "Compare the account with the target's, or with the folder of backups that is the only argument.")
    private boolean allTables;

    @Option(
            names = "--differences",
            paramLabel = "FORMAT",
            description = "text, jsonl or none. Default: text, or none with --json.")
    private @Nullable Differences differences;

    @Option(
            names = "--ignore",
            split = ",",
            paramLabel = "NAME",
            description = "Properties to leave out of the comparison.")
    private List<String> ignored = new ArrayList<>();

    @Mixin
    private BackupTimeOptions time = new BackupTimeOptions();

    @Mixin
    private RowOptions rows = new RowOptions();

    @Mixin
    private ThroughputOptions throughput = new ThroughputOptions();

    @Mixin
    private FileOptions file = new FileOptions();

    @Mixin
    private TemplateOptions template = new TemplateOptions();

    @Mixin
    private TargetOptions targetAccount = new TargetOptions();

    @Override
    int run(Terminal terminal, Summary summary) {
        return allTables ? compareAccount(terminal, summary) : compareOne(terminal, summary);
    }

    /** Only a difference is ever printed. */
    @Override
    int exitAfterClosedPipe() {
        return ExitCode.DIFFERENT;
    }

    private static boolean isPath(String name) {
        return name.matches("(?s).*[./\\\\].*");
    }

    private int compareOne(Terminal terminal, Summary summary) {
        if (first == null || second == null) {
            throw new IllegalArgumentException("Name a source and a target, or give --all-tables");
        }
        boolean ofPath = !second.matches("[$\\w]+");
        boolean ofBackup = ofPath && Files.isDirectory(Path.of(second));
        if (time.isGiven() && !ofBackup) {
            throw new IllegalArgumentException("--as-of goes with a folder of backups, like ./backups");
        }
        if (isPath(first)) {
            if (ofBackup) {
                throw new IllegalArgumentException(
                        "A backup is compared with its table, as in: verify books ./backups");
            }
            Table target = ofPath ? null : target(targetAccount).table(second);
            summary.put("source", first).put("target", target == null ? second : target.uri());
            VerifyJob job = target == null
                    ? VerifyJob.of(Path.of(first), Path.of(second))
                    : VerifyJob.of(Path.of(first), target);
            return compare(job.rows(rows.selection(target, terminal)), first, terminal, summary);
        }
        Table source = service().table(first);
        if (ofBackup) return withBackup(source, time.find(Path.of(second), source.name()), terminal, summary);
        if (!ofPath && Files.isDirectory(Path.of(second, first.toLowerCase(Locale.ROOT)))) {
            terminal.problem(
                    "Note: " + second + " is taken for a table. For the folder of that name, write ./" + second + ".");
        }
        if (!ofPath) return withTable(source, target(targetAccount).table(second), terminal, summary);
        summary.put("source", source.uri()).put("target", second);
        return compare(
                VerifyJob.of(source, Path.of(second)).rows(rows.selection(source, terminal)), first, terminal, summary);
    }

    private int withTable(Table source, Table target, Terminal terminal, Summary summary) {
        VerifyJob job = VerifyJob.of(source, target).rows(rows.selection(source, terminal));
        nameSides(source.uri(), target.uri(), summary);
        return compare(job, source.name(), terminal, summary);
    }

    private int withBackup(Table source, Backup backup, Terminal terminal, Summary summary) {
        VerifyJob job = VerifyJob.of(source, backup).rows(rows.selection(source, terminal));
        nameSides(source.uri(), backup.path(), summary);
        return compare(job, source.name(), terminal, summary);
    }

    private int compareAccount(Terminal terminal, Summary summary) {
        if (second != null || (first != null && !Files.isDirectory(Path.of(first)))) {
            throw new IllegalArgumentException("With --all-tables, name no table; only a folder of backups may follow"
                    + (second == null ? ", and there is no folder " + first : ""));
        }
        template.requireNone("--all-tables");
        Path folder = first == null ? null : Path.of(first);
        if (time.isGiven() && folder == null) {
            throw new IllegalArgumentException("--as-of goes with a folder of backups, like ./backups");
        }
        TableService source = service();
        TableService target = folder == null ? otherAccount(targetAccount) : source;
        nameSides(accountOf(source), folder == null ? accountOf(target) : folder, summary);
        boolean exact =
                Stream.of(source, target).allMatch(side -> side.table("any").dialect() == Dialect.COSMOS);
        Comparator<String> names = exact ? Comparator.naturalOrder() : String.CASE_INSENSITIVE_ORDER;
        Set<String> sources = new TreeSet<>(names);
        Set<String> targets = new TreeSet<>(names);
        sources.addAll(EachTable.allIn(source));
        Map<String, Backup> backups = new TreeMap<>(names);
        if (folder != null) {
            time.findAccount(folder, terminal).tables().forEach(backup -> backups.put(backup.table(), backup));
        }
        targets.addAll(folder == null ? EachTable.withData(target) : backups.keySet());
        List<String> all = Stream.concat(sources.stream(), targets.stream().filter(name -> !sources.contains(name)))
                .toList();
        return EachTable.run(all, terminal, summary, (name, part) -> {
            if (!sources.contains(name) || !targets.contains(name)) {
                return onOneSide(name, sources.contains(name), terminal, part);
            }
            return folder == null
                    ? withTable(source.table(name), target.table(name), terminal, part)
                    : withBackup(source.table(name), requireNonNull(backups.get(name)), terminal, part);
        });
    }

    private int onOneSide(String table, boolean inSource, Terminal terminal, Summary summary) {
        String text = "the table is only in " + (inSource ? "source" : "target");
        summary.count(inSource ? "tablesOnlyInSource" : "tablesOnlyInTarget", 1);
        print(
                terminal,
                () -> Words.printable(table + ": " + text),
                () -> new Summary()
                        .put("table", table)
                        .put("kind", inSource ? "tableOnlyInSource" : "tableOnlyInTarget")
                        .json());
        terminal.problem("Different: " + table + " is only in the " + (inSource ? "source." : "target."));
        return ExitCode.DIFFERENT;
    }

    private int compare(VerifyJob sides, String table, Terminal terminal, Summary summary) {
        String prefix = allTables ? Words.printable(table) + ": " : "";
        VerifyJob job = sides.template(template.template())
                .readOptions(file.readOptions())
                .ignore(ignored)
                .onDifference(difference -> print(
                        terminal,
                        () -> prefix + DifferenceText.line(difference),
                        () -> DifferenceText.json(table, difference)));
        VerifyJob.Result result = CommandListener.run(throughput.apply(job), terminal, "verify");
        terminal.flush();
        summary.count("equal", result.equal()).count("different", result.different());
        String equal = "Equal: " + Words.rows(result.equal()) + ".";
        if (result.different() == 0) {
            terminal.note(prefix + equal);
            return 0;
        }
        terminal.problem(prefix + "Different: " + Words.rows(result.different()) + ". " + equal);
        return ExitCode.DIFFERENT;
    }

    private void print(Terminal terminal, Supplier<String> text, Supplier<String> json) {
        if (differences == null) printResult(terminal, text.get());
        if (differences == Differences.TEXT) terminal.printNow(text.get());
        if (differences == Differences.JSONL) terminal.printNow(json.get());
    }
}
