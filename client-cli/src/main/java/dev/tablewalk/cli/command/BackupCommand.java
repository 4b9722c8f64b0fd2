package dev.tablewalk.cli.command;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.transfer.Backup;
import dev.tablewalk.transfer.BackupJob;
import dev.tablewalk.transfer.TransferException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description =
                "Backs up tables into a folder: in full at first, and then only what has changed, deletions included.",
        footer = {
            "%nExample:",
            "  tablewalk backup backups --keep 7 --quiet    # every night",
            "  tablewalk backup backups books --list"
        })
final class BackupCommand extends JobCommand {
    @Parameters(index = "0", paramLabel = "DIR", description = "The folder of backups. It is made if it is missing.")
    private Path folder = Path.of("");

    @Parameters(index = "1..*", paramLabel = "TABLE", description = "By default, every table of the account.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--full", description = "Write every row, and not only the changes.")
    private boolean full;

    @Option(
            names = "--keep",
            paramLabel = "N",
            description = "Remove what each table's newest N backups do not need. Every Nth backup is then full.")
    private @Nullable Integer keep;

    @Option(names = "--list", description = "Only list the backups. It needs no account.")
    private boolean list;

    @Mixin
    private ThroughputOptions throughput = new ThroughputOptions();

    @Override
    String howToGoOn() {
        return "The earlier backups are as they were. Run the same command again to make this one.";
    }

    @Override
    int run(Terminal terminal, Summary summary) {
        if (list && (full || keep != null)) {
            throw new IllegalArgumentException("--list only lists, so it takes neither --full nor --keep");
        }
        if (list) return list(terminal, summary);
        TableService service = service();
        names.forEach(service::table);
        nameSides(accountOf(service), folder, summary);
        return EachTable.run(names.isEmpty() ? EachTable.allIn(service) : names, terminal, summary, (name, part) -> {
            Table table = service.table(name);
            BackupJob job = BackupJob.of(table, folder).full(full);
            BackupJob.Result result =
                    CommandListener.run(throughput.apply(keep == null ? job : job.keep(keep)), terminal, "backup");
            String text = describe(result.backup(), part);
            part.put("path", result.backup().path()).count("removed", result.removed());
            terminal.note(name + ": " + text + "."
                    + (result.removed() == 0 ? "" : " Old backups removed: " + result.removed() + "."));
            return 0;
        });
    }

    private static String describe(Backup backup, Summary summary) {
        summary.put("time", backup.time()).put("full", backup.isFull());
        Backup.Contents contents = backup.contents();
        summary.count("rows", contents.rows())
                .count("written", contents.written())
                .count("deleted", contents.deleted())
                .count("bytes", contents.bytes());
        return (backup.isFull()
                        ? "full, "
                        : "incremental, " + Words.count(contents.written()) + " written, "
                                + Words.count(contents.deleted()) + " deleted, now ")
                + Words.rows(contents.rows()) + ", " + Words.count(contents.bytes()) + " bytes";
    }

    private int list(Terminal terminal, Summary summary) {
        for (String name : names) Backup.latest(folder, name);
        List<Backup> backups = Backup.list(folder).stream()
                .filter(backup -> names.isEmpty() || names.stream().anyMatch(backup.table()::equalsIgnoreCase))
                .toList();
        if (backups.isEmpty()) terminal.note("There are no backups in " + folder + ".");
        int damaged = 0;
        for (Backup backup : backups) {
            Summary item = new Summary().put("table", backup.table()).put("path", backup.path());
            summary.append("backups", item);
            String text;
            try {
                text = describe(backup, item);
            } catch (TransferException e) {
                item.put("error", Words.ofFailure(e));
                text = "DAMAGED. " + e.getMessage();
                damaged++;
            }
            printResult(terminal, Words.printable(backup.table() + "  " + backup.time() + "  " + text));
        }
        terminal.flush();
        if (damaged > 0) {
            throw new IllegalStateException(damaged + " of " + backups.size() + " backups cannot be restored");
        }
        return 0;
    }
}
