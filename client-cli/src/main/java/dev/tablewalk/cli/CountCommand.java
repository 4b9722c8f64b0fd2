package dev.tablewalk.cli;

import dev.tablewalk.Query;
import dev.tablewalk.model.Entity;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "count", description = "Counts rows, in parallel, and prints the number alone.")
final class CountCommand extends OnTable {
    @Mixin
    private Where where = new Where();

    @Mixin
    private Speed speed = new Speed();

    @Override
    int run(Shell shell) {
        shell.println(Long.toString(count(where.in(table()), speed, shell)));
        return 0;
    }

    static long count(Query<Entity> query, Speed speed, Shell shell) {
        try (Meter meter = new Meter(shell, "count", false)) {
            return speed.scan(query, shell, meter).count();
        }
    }
}
