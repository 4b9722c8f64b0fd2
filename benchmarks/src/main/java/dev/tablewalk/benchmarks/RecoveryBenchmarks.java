package dev.tablewalk.benchmarks;

import static dev.tablewalk.benchmarks.Report.header;
import static dev.tablewalk.benchmarks.Report.number;
import static dev.tablewalk.benchmarks.Report.row;

import dev.tablewalk.support.Azurite;
import dev.tablewalk.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Benchmarks of undo logs, of changing keys, and of the local service on disk. Each time is from the start of a process. */
final class RecoveryBenchmarks {
    private static final String KEYS = " --partition-key all{PartitionKey} --row-key x{RowKey}";

    private final Rig rig;
    private final CommandRuns command;
    private final Path folder = Project.root().resolve("benchmarks/target/recovery-" + System.currentTimeMillis());

    RecoveryBenchmarks(Rig rig) throws IOException {
        this.rig = rig;
        command = new CommandRuns(rig.connectionString);
        Files.createDirectories(folder);
    }

    private static double run(CommandRuns command, String args, String expected)
            throws IOException, InterruptedException {
        double seconds = command.seconds(args);
        if (!command.output().contains(expected)) throw new IllegalStateException(command.output());
        return seconds;
    }

    /** The updates take turns, and each time is the median. */
    void undo(int rows, int runs) throws IOException, InterruptedException {
        rig.tell("load MID_SIZED_PARTITIONS " + rows);
        rig.tell("latency 100");
        String all = number("%,.0f", rows);
        double[] plain = new double[runs];
        double[] logged = new double[runs];
        Path log = folder.resolve("update.undo");
        for (int i = 0; i < runs; i++) {
            Files.deleteIfExists(log);
            plain[i] = run(command, "update rows --yes --set Count=" + (-1 - 2 * i), all + " changed");
            logged[i] = run(
                    command, "update rows --yes --set Count=" + (-2 - 2 * i) + " --undo-log " + log, all + " changed");
        }
        Arrays.sort(plain);
        Arrays.sort(logged);
        double megabytes = (double) Files.size(log) / 1e6;
        double undone = run(command, "undo --yes " + log, "Put back " + all);
        Files.delete(log);
        header("Rows, -Xmx256m", "update", "With an undo log", "Ratio", "The log", "undo");
        row(
                all,
                number("%.1f s", plain[runs / 2]),
                number("%.1f s", logged[runs / 2]),
                number("%.2f", logged[runs / 2] / plain[runs / 2]),
                number("%,.0f MB", megabytes),
                number("%.1f s", undone));
    }

    void rekey(int rows) throws IOException, InterruptedException {
        rig.tell("load MID_SIZED_PARTITIONS " + rows);
        rig.tell("latency 100");
        double first = run(command, "sync rows rekeyed --create --delete" + KEYS, number("Added %,.0f rows", rows));
        rig.run(Rig.Side.TABLEWALK, "256m", "touch", 100, 0, 1);
        double last = command.seconds("sync rows rekeyed --delete" + KEYS);
        header("Rows, -Xmx256m", "First pass", "Last pass, 1% changed", "It said");
        row(
                number("%,.0f", rows),
                number("%.1f s", first),
                number("%.1f s", last),
                command.output()
                        .lines()
                        .filter(line -> line.startsWith("Added"))
                        .findFirst()
                        .orElseThrow());
    }

    /** The command imports a file into each service, and exports the table again. */
    void serve(int rows, boolean withAzurite) throws IOException, InterruptedException {
        rig.tell("load MID_SIZED_PARTITIONS " + rows);
        command.seconds("export rows served.jsonl --force");
        rig.tell("load MID_SIZED_PARTITIONS 1");
        header(number("%,.0f rows", rows), "Load", "Scan", "From a kill to the first row");
        Process first = command.serve(folder.resolve("ours"));
        Process second = null;
        try {
            List<String> times = loadAndScan(first.inputReader().readLine(), rows);
            first.destroyForcibly().waitFor();
            long start = System.nanoTime();
            second = command.serve(folder.resolve("ours"));
            CommandRuns again = new CommandRuns(second.inputReader().readLine());
            run(again, "query rows --limit 1", "Customer");
            double restart = (double) (System.nanoTime() - start) / 1e9;
            run(again, "count rows", rows + "\n");
            row("serve --data, -Xmx256m", times.get(0), times.get(1), number("%.1f s", restart));
        } finally {
            first.destroyForcibly();
            if (second != null) second.destroyForcibly();
        }
        if (!withAzurite) return;
        List<String> times =
                loadAndScan(Azurite.newAccountIn(Files.createDirectories(folder.resolve("azurite"))), rows);
        row("Azurite on disk", times.get(0), times.get(1), "");
    }

    private static List<String> loadAndScan(String connectionString, int rows)
            throws IOException, InterruptedException {
        CommandRuns client = new CommandRuns(connectionString);
        String all = number("%,.0f", rows);
        return List.of(
                number("%.1f s", run(client, "import rows served.jsonl --create --flat-out", all + " written")),
                number("%.1f s", run(client, "export rows scanned.jsonl --force --flat-out", "Exported " + all)));
    }
}
