package dev.tablewalk.cli.command;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.cli.option.ThroughputOptions;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.transfer.AccountBackup;
import dev.tablewalk.transfer.AccountBackupJob;
import dev.tablewalk.transfer.Backup;
import dev.tablewalk.transfer.BackupJob;
import dev.tablewalk.transfer.TransferException;
import java.nio.file.Path;
import java.time.Instant;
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
        if (names.isEmpty()) return backUpAccount(service, terminal, summary);
        return EachTable.run(names, terminal, summary, (name, part) -> {
            Table table = service.table(name);
            BackupJob job = BackupJob.of(table, folder).full(full);
            report(
                    CommandListener.run(throughput.apply(keep == null ? job : job.keep(keep)), terminal, "backup"),
                    terminal,
                    part);
            return 0;
        });
    }

    private int backUpAccount(TableService service, Terminal terminal, Summary summary) {
        AccountBackupJob job = AccountBackupJob.of(service, folder)
                .full(full)
                .onTable(table ->
                        report(table, terminal, summary.table(table.backup().table())))
                .onFailure((table, cause) -> {
                    terminal.error(table + ": " + cause);
                    summary.table(table).put("error", Terminal.masked(cause));
                });
        AccountBackupJob.Result result =
                CommandListener.run(throughput.apply(keep == null ? job : job.keep(keep)), terminal, "backup");
        summary.put("time", result.backup().time()).put("removed", (long) result.removed());
        terminal.note("Finished " + result.backup() + "." + removals(result.removed()));
        return 0;
    }

    private void report(BackupJob.Result result, Terminal terminal, Summary part) {
        String text = describe(result.backup(), part);
        part.put("path", result.backup().path()).count("removed", result.removed());
        terminal.note(
                result.backup().table() + ": " + text + "." + (names.isEmpty() ? "" : removals(result.removed())));
    }

    private static String removals(int count) {
        return count == 0 ? "" : " Old backups removed: " + count + ".";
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
        for (Instant run : names.isEmpty() ? AccountBackup.times(folder) : List.<Instant>of()) {
            summary.append("runs", run);
            terminal.note("A run over the whole account finished at " + run + ".");
        }
        terminal.flush();
        if (damaged > 0) {
            throw new IllegalStateException(damaged + " of " + backups.size() + " backups cannot be restored");
        }
        return 0;
    }
}
