package dev.tablewalk.benchmarks;

import static dev.tablewalk.benchmarks.Report.header;
import static dev.tablewalk.benchmarks.Report.number;
import static dev.tablewalk.benchmarks.Report.row;
import static dev.tablewalk.benchmarks.Rig.Side.TABLEWALK;
import static java.util.Objects.requireNonNull;

import dev.tablewalk.benchmarks.Rig.Result;
import dev.tablewalk.support.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Benchmarks of sync, incremental backup and updating in place. */
final class MigrationBenchmarks {
    private static final String HEAP = "256m";

    private final Rig rig;

    MigrationBenchmarks(Rig rig) {
        this.rig = rig;
    }

    /** Each time is from the start of a process, since the command's is. Requests and sizes do not depend on latency, so those runs have none. */
    void run() throws IOException, InterruptedException {
        CommandRuns command = new CommandRuns(rig.connectionString);
        Path backups = Project.root().resolve("benchmarks/target/backups-" + System.currentTimeMillis());
        header(
                "Rows, -Xmx256m",
                "Ordered loop",
                "Sync that finds nothing",
                "Ratio",
                "Full backup",
                "Increment",
                "Share",
                "Requests: scan and load",
                "updateAll",
                "Ratio");
        for (int rows : new int[] {300_000, 3_000_000}) {
            rig.tell("twins MID_SIZED_PARTITIONS " + rows);
            command.seconds("backup " + backups + "/" + rows + " rows");
            rig.tell("latency 100");
            Result loop = rig.run(TABLEWALK, HEAP, "loop", rows, 0, 1);

            double sync = command.seconds("sync rows twin");
            if (!command.output().startsWith("Added 0 rows, changed 0")) {
                throw new IllegalStateException(command.output());
            }

            rig.tell("latency 0");
            rig.run(TABLEWALK, HEAP, "touch", 100, 0, 1);
            command.seconds("backup " + backups + "/" + rows + " rows");
            long[] bytes = sizes(backups.resolve(rows + "/rows"));
            Result copy = rig.run(TABLEWALK, HEAP, "scanAndLoad", rows, 0, 1);
            Result update = rig.run(TABLEWALK, HEAP, "touch", 1, 0, 1).agreeing(copy);
            row(
                    number("%,.0f", rows),
                    number("%.1f s", loop.untilOutput()),
                    number("%.1f s", sync),
                    number("%.2f", sync / loop.untilOutput()),
                    number("%,.0f KB", bytes[0] / 1e3),
                    number("%,.0f KB", bytes[1] / 1e3),
                    number("%.2f%%", 100.0 * bytes[1] / bytes[0]),
                    "" + copy.requests(),
                    "" + update.requests(),
                    number("%.2f", (double) update.requests() / copy.requests()));
        }
    }

    /** Of each backup of a table, from the oldest. */
    private static long[] sizes(Path folder) throws IOException {
        try (Stream<Path> backups = Files.list(folder)) {
            return backups.sorted()
                    .mapToLong(
                            backup -> Stream.of(requireNonNull(backup.toFile().listFiles()))
                                    .mapToLong(File::length)
                                    .sum())
                    .toArray();
        }
    }
}
