package dev.tablewalk.benchmarks;

import static dev.tablewalk.benchmarks.Report.header;
import static dev.tablewalk.benchmarks.Report.number;
import static dev.tablewalk.benchmarks.Report.row;
import static dev.tablewalk.benchmarks.Rig.Side.INDEXES;
import static java.util.Objects.requireNonNull;

import dev.tablewalk.benchmarks.Rig.Result;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What indexes and lookups cost, beside the same work without them. */
final class IndexBenchmarks {
    private static final String HEAP = "256m";
    private static final String EMPTY_TABLE = "keys MID_SIZED_PARTITIONS 1";
    private static final int LOAD_ROWS = 200_000;

    private final Rig rig;

    IndexBenchmarks(Rig rig) {
        this.rig = rig;
    }

    /** The latency is long, so that a call's time is a count of its round trips. */
    void calls() throws IOException, InterruptedException {
        rig.tell(EMPTY_TABLE);
        rig.run(INDEXES, HEAP, "members", 0, 0, 1);
        rig.tell("latency 300");
        double get = rig.run(INDEXES, HEAP, "get", 1, 3, 5).seconds();
        header("Call", "Rows", "Time of a point read", "Requests");
        for (String call : List.of("findBy 1", "insert 1", "queryBy 25", "queryBy 100", "byCopy 25", "byCopy 100")) {
            String[] words = call.split(" ", -1);
            Result result = rig.run(INDEXES, HEAP, words[0], Integer.parseInt(words[1]), 3, 5);
            row(words[0], "" + result.rows(), number("%.1f", result.seconds() / get), "" + result.requests());
        }
    }

    void load() throws IOException, InterruptedException {
        Map<String, List<Result>> results = new LinkedHashMap<>();
        for (int run = 0; run < 3; run++) {
            for (String job : List.of("plainLoad", "indexLoad", "uniqueLoad")) {
                rig.tell(EMPTY_TABLE);
                rig.tell("latency 20");
                results.computeIfAbsent(job, unused -> new ArrayList<>()).add(whole(job, LOAD_ROWS));
            }
        }
        results.values().forEach(runs -> runs.sort(Comparator.comparingDouble(Result::seconds)));
        double plain = requireNonNull(results.get("plainLoad")).get(1).seconds();
        header("Load", "Time", "Ratio", "Requests");
        results.forEach((job, runs) -> row(
                job,
                number("%.1f s", runs.get(1).seconds()),
                number("%.2f", runs.get(1).seconds() / plain),
                "" + runs.get(1).requests()));
    }

    void build() throws IOException, InterruptedException {
        header("Rows, -Xmx256m", "Build of two indexes", "Microseconds a row", "Requests");
        for (int rows : new int[] {100_000, 300_000, 1_000_000}) {
            rig.tell("load MID_SIZED_PARTITIONS " + rows);
            rig.tell("latency 20");
            Result result = whole("build", rows);
            row(
                    number("%,.0f", rows),
                    number("%.1f s", result.seconds()),
                    number("%.0f", 1e6 * result.seconds() / rows),
                    "" + result.requests());
        }
    }

    private Result whole(String job, int rows) throws IOException, InterruptedException {
        Result result = rig.run(INDEXES, HEAP, job, rows, 0, 1);
        if (result.rows() != rows) throw new IllegalStateException(job + " took " + result.rows() + " rows of " + rows);
        return result;
    }
}
