package dev.tablewalk.cli.command;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.Table;
import dev.tablewalk.cli.option.AccountChoice;
import dev.tablewalk.cli.option.BackupTimeOptions;
import dev.tablewalk.cli.terminal.Summary;
import dev.tablewalk.cli.terminal.Terminal;
import dev.tablewalk.transfer.Backup;
import dev.tablewalk.transfer.SyncJob;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description =
                "Brings a table back to a backup, by writing the rows that differ. Every file is checked before the first write.",
        footer = {
            "%nExample:",
            "  tablewalk restore backups books --create --delete",
            "  tablewalk restore backups books --as-of 2024-02-29 --into oldBooks --create"
        })
final class RestoreCommand extends MirrorCommand {
    @Parameters(index = "0", paramLabel = "DIR", description = "The folder of backups.")
    private Path folder = Path.of("");

    @Parameters(index = "1", paramLabel = "TABLE", description = "The table that was backed up.")
    private String name = "";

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
        Table target = service(account, targetAccount).table(requireNonNullElse(into, name));
        Backup backup = time.find(folder, name);
        summary.put("time", backup.time());
        nameSides(backup.path(), target.uri(), summary);
        return mirror(SyncJob.of(backup, target), true, "", terminal, summary);
    }
}
