package dev.tablewalk.cli;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "delete", description = "Deletes the rows that the flags choose, after counting them and asking.")
final class DeleteCommand extends OnTable {
    @Mixin
    private Where where = new Where();

    @Mixin
    private Speed speed = new Speed();

    @Option(names = "--all", description = "Every row. The table itself stays.")
    private boolean all;

    @Option(names = "--dry-run", description = "Only print how many rows would go.")
    private boolean dryRun;

    @Option(names = "--yes", description = "Do not ask.")
    private boolean yes;

    @Override
    int run(Shell shell) throws IOException {
        if (all == where.narrows()) {
            throw new IllegalArgumentException(
                    "Say which rows: either --all, or flags such as --filter and --partition");
        }
        Table table = table();
        Query<Entity> query = where.in(table);
        if (dryRun || !yes) {
            long count = CountCommand.count(query, speed, shell);

            if (dryRun || count == 0) {
                shell.println(Long.toString(count));
                shell.note(Cells.rows(count) + " would be deleted. Nothing was changed.");
                return 0;
            }
            shell.nothingToWindDown();
            if (!shell.confirm("Delete " + Cells.rows(count) + " from " + table.name() + "?")) {
                shell.note("Nothing was deleted. --yes deletes without asking.");
                return Main.FAILED;
            }
        }
        long deleted;
        AtomicLong found = new AtomicLong();
        try (Meter meter = new Meter(shell, "delete", false)) {
            deleted = table.deleteAll(speed.scan(query, shell, meter).onProgress(progress -> {
                found.set(progress.rows());
                meter.show(progress);
            }));
        } catch (CancellationException e) {
            shell.note("Deleted up to " + Cells.rows(found.get()) + ". The same command deletes the rest.");
            throw e;
        }
        shell.note("Deleted " + Cells.rows(deleted) + ".");
        return 0;
    }
}
