package dev.tablewalk.benchmarks;

import static dev.tablewalk.benchmarks.Report.header;
import static dev.tablewalk.benchmarks.Report.number;
import static dev.tablewalk.benchmarks.Report.row;
import static dev.tablewalk.benchmarks.Rig.Side.TABLEWALK;
import static java.util.Objects.requireNonNull;

import dev.tablewalk.benchmarks.Rig.Result;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a checkpoint costs an update, and what the mapper costs a bulk writer. Each pair of runs takes turns, and the medians are compared. */
final class WriteBenchmarks {
    private static final String HEAP = "256m";
    private static final int RUNS = 3;

    private final Rig rig;

    WriteBenchmarks(Rig rig) {
        this.rig = rig;
    }

    void checkpoint() throws IOException, InterruptedException {
        header("Rows, -Xmx256m", "updateAll", "With a checkpoint", "Ratio");
        for (int rows : new int[] {300_000, 3_000_000}) {
            rig.tell("load MID_SIZED_PARTITIONS " + rows);
            rig.tell("latency 20");
            List<Result> pair = inTurns("countUp", "countUp:checkpoint", rows, "count");
            row(
                    number("%,.0f", rows),
                    number("%.1f s", pair.get(0).seconds()),
                    number("%.1f s", pair.get(1).seconds()),
                    number("%.2f", pair.get(1).seconds() / pair.get(0).seconds()));
        }
    }

    void mappedLoad() throws IOException, InterruptedException {
        header("Row", "Rows", "Partitions", "Requests: raw", "Mapped", "Ratio", "Time: raw", "Mapped", "Ratio");
        for (int[] size : new int[][] {{100, 200_000}, {1000, 100_000}, {100_000, 3000}}) {
            for (int partitions : new int[] {1, 100, 10_000}) {
                String shape = ":" + size[0] + ":" + partitions;
                List<Result> pair = inTurns(
                        "rawLoad" + shape, "mappedLoad" + shape, size[1], "keys MID_SIZED_PARTITIONS 1", "latency 20");
                Result raw = pair.get(0);
                Result mapped = pair.get(1);
                row(
                        number("%,.0f B", size[0]),
                        number("%,.0f", size[1]),
                        number("%,.0f", partitions),
                        "" + raw.requests(),
                        "" + mapped.requests(),
                        number("%.2f", (double) mapped.requests() / raw.requests()),
                        number("%.1f s", raw.seconds()),
                        number("%.1f s", mapped.seconds()),
                        number("%.2f", mapped.seconds() / raw.seconds()));
            }
        }
    }

    /** The median run of each of two jobs. The service gets these commands before every run. */
    private List<Result> inTurns(String one, String other, int size, String... before)
            throws IOException, InterruptedException {
        Map<String, List<Result>> results = Map.of(one, new ArrayList<>(), other, new ArrayList<>());
        for (int i = 0; i < 2 * RUNS; i++) {
            String job = i % 2 == 0 ? one : other;
            for (String command : before) rig.tell(command);
            Result result = rig.run(TABLEWALK, HEAP, job, size, 0, 1);
            if (result.rows() != size) {
                throw new IllegalStateException(job + " wrote " + result.rows() + " rows of " + size);
            }
            requireNonNull(results.get(job)).add(result);
        }
        return Stream.of(one, other)
                .map(job -> requireNonNull(results.get(job)).stream()
                        .sorted(Comparator.comparingDouble(Result::seconds))
                        .toList()
                        .get(RUNS / 2))
                .toList();
    }
}
