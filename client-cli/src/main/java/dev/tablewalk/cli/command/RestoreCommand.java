package dev.tablewalk.cli.command;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.Table;
import dev.tablewalk.TableService;
import dev.tablewalk.cli.option.AccountChoice;
import dev.tablewalk.cli.option.BackupTimeOptions;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.transfer.AccountBackup;
import dev.tablewalk.transfer.Backup;
import dev.tablewalk.transfer.SyncJob;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description =
                "Brings a table or a whole account back to a backup, by writing the rows that differ. Every file is checked before the first write.",
        footer = {
            "%nExample:",
            "  tablewalk restore backups books --create --delete",
            "  tablewalk restore backups --all-tables --as-of 2024-02-29 --create",
            "  tablewalk restore backups books --as-of 2024-02-29 --into oldBooks --create"
        })
final class RestoreCommand extends MirrorCommand {
    @Parameters(index = "0", paramLabel = "DIR", description = "The folder of backups.")
    private Path folder = Path.of("");

    @Parameters(index = "1", arity = "0..1", paramLabel = "TABLE", description = "The table that was backed up.")
    private @Nullable String name;

    @Option(
            names = "--all-tables",
            description = "Every table that the last whole run of backup saw. No table is ever dropped.")
    private boolean allTables;

    @Option(names = "--into", paramLabel = "TABLE", description = "Write this table instead.")
    private @Nullable String into;

    @Mixin
    private BackupTimeOptions time = new BackupTimeOptions();

    @Mixin
    private AccountChoice account = new AccountChoice();

    @Option(
            names = "--target-connection-string",
            paramLabel = "TEXT",
            order = 89,
            description = "Restore into this account.")
    private @Nullable String targetAccount;

    @Override
    int run(Terminal terminal, Summary summary) {
        if (allTables == (name != null)) {
            throw new IllegalArgumentException("Either name a table, or give --all-tables");
        }
        if (name == null) return restoreAccount(terminal, summary);
        Table target = service(account, targetAccount).table(requireNonNullElse(into, name));
        Backup backup = time.find(folder, name);
        summary.put("time", backup.time());
        nameSides(backup.path(), target.uri(), summary);
        return mirror(SyncJob.of(backup, target), true, "", terminal, summary);
    }

    private int restoreAccount(Terminal terminal, Summary summary) {
        if (into != null) {
            throw new IllegalArgumentException(
                    "--into names one table; for another account, give --target-connection-string");
        }
        TableService target = service(account, targetAccount);
        AccountBackup night = time.findAccount(folder, terminal).checked();
        summary.put("time", night.time());
        nameSides(folder, accountOf(target), summary);
        Map<String, Backup> backups = new TreeMap<>(
                target.table("any").dialect() == Dialect.COSMOS
                        ? Comparator.<String>naturalOrder()
                        : String.CASE_INSENSITIVE_ORDER);
        for (Backup backup : night.tables()) {
            if (backups.put(backup.table(), backup) != null) {
                throw new IllegalArgumentException("Two tables of the backup differ only in the case of "
                        + backup.table() + ", which this account ignores; restore them one by one, with --into");
            }
        }
        List<String> missing = backups.keySet().stream()
                .filter(table -> !target.table(table).exists())
                .toList();
        if (!creates() && !missing.isEmpty()) {
            throw new IllegalStateException("The account has no table " + String.join(" or ", missing)
                    + ". Nothing was written; --create makes them");
        }
        List<String> others = EachTable.withData(target).stream()
                .filter(table -> !backups.containsKey(table))
                .toList();
        int exit = EachTable.run(
                List.copyOf(backups.keySet()),
                terminal,
                summary,
                (table, part) -> mirror(
                        SyncJob.of(requireNonNull(backups.get(table)), target.table(table)),
                        true,
                        Words.printable(table) + ": ",
                        terminal,
                        part));
        terminal.note((isDryRun() ? "Checked " : "Restored ") + night + ".");
        if (!others.isEmpty()) {
            terminal.warn("the account also has " + String.join(", ", others)
                    + ", which that run did not see; 'tablewalk drop' removes a table");
        }
        return exit;
    }
}
