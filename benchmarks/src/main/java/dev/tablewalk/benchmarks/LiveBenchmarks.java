package dev.tablewalk.benchmarks;

import static dev.tablewalk.benchmarks.Report.header;
import static dev.tablewalk.benchmarks.Report.number;
import static dev.tablewalk.benchmarks.Report.row;
import static dev.tablewalk.benchmarks.Rig.Side.DATA_TABLES;
import static dev.tablewalk.benchmarks.Rig.Side.TABLEWALK;

import dev.tablewalk.benchmarks.Rig.Result;
import dev.tablewalk.support.KeyShape;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Benchmarks of a live account: single requests, limited capacity and large rows. */
final class LiveBenchmarks {
    private static final String HEAP = "256m";
    private static final int ACCOUNT_RATE = 20_000;
    private static final int PARTITION_RATE = 2_000;

    /** A table with a large partition is made smaller, so that its keys allow reading it in about this time. */
    private static final int MOST_SECONDS = 40;

    private final Rig rig;

    /** The service's command for one of its two models of capacity. */
    private final String model;

    LiveBenchmarks(Rig rig, String model) {
        this.model = model;
        this.rig = rig;
    }

    /** No latency is added, so this is the clients' own cost. */
    void single() throws IOException, InterruptedException {
        header("One request", "azure-data-tables", "Tablewalk", "Times faster", "Service CPU, for Tablewalk");
        for (String job : List.of("get", "upsert", "transact")) {
            rig.tell("load ONE_PADDED_PARTITION 1");
            int count = job.equals("transact") ? 200 : 1000;
            Result peer = rig.run(DATA_TABLES, HEAP, job, count, 8, 5);
            Result ours = rig.run(TABLEWALK, HEAP, job, count, 8, 5).agreeing(peer);
            row(
                    job,
                    number("%.2f ms", 1000 * peer.seconds() / count),
                    number("%.2f ms", 1000 * ours.seconds() / count),
                    number("%.1f", peer.seconds() / ours.seconds()),
                    number("%.2f ms", 1000 * ours.serviceCpu() / count));
        }
    }

    /** The job is "usualScan", "flatScan" or "timedLoop". */
    void readUnderCapacity(String job) throws IOException, InterruptedException {
        limitedHeader(job);
        for (KeyShape shape : KeyShape.values()) {
            int rows = (int) Math.min(500_000, 500_000 * MOST_SECONDS / leastSeconds(shape, 500_000));
            rig.tell("load " + shape + " " + rows);
            Result whole = rig.run(TABLEWALK, HEAP, "read", rows, 0, 1);
            double least = leastSeconds(shape, rows);
            if (job.equals("usualScan")
                    && (shape == KeyShape.GUID_PARTITIONS || shape == KeyShape.ONE_PADDED_PARTITION)) {
                limited(Report.title(shape) + ", azure-data-tables", DATA_TABLES, "read", rows, least)
                        .ifPresent(peer -> peer.agreeing(whole));
            }
            limited(Report.title(shape), TABLEWALK, job, rows, least)
                    .orElseThrow()
                    .agreeing(whole);
        }
    }

    /** The capacity sets the time here, so a smaller table shows the same. */
    void searchUnderCapacity() throws IOException, InterruptedException {
        header("One match, published capacity", "Time", "Of what the keys allow", "Rows examined");
        int rows = 500_000;
        rig.tell("sparse GUID_PARTITIONS " + rows);
        for (String job : List.of("searchSerial", "searchScan", "searchLoop")) {
            rig.tell("capacity 300");
            long before = rig.tell("examined");
            Result result = rig.run(TABLEWALK, HEAP, job, 0, 0, 1);
            if (result.rows() != 1) throw new IllegalStateException("Found " + result.rows() + " rows");
            row(
                    job,
                    number("%.1f s", result.seconds()),
                    number("%.0f%%", 100.0 * rows / ACCOUNT_RATE / result.seconds()),
                    number("%.2f", (double) (rig.tell("examined") - before) / rows));
        }
    }

    /** The account's limit, or that of the largest partition, whichever takes longer. */
    private static double leastSeconds(KeyShape shape, int rows) {
        Map<String, Integer> sizes = new HashMap<>();
        shape.generate(rows, Service.SEED, (partition, row) -> sizes.merge(partition, 1, Integer::sum));
        return Math.max((double) rows / ACCOUNT_RATE, (double) Collections.max(sizes.values()) / PARTITION_RATE);
    }

    void loadUnderCapacity() throws IOException, InterruptedException {
        limitedHeader("Bulk load");
        rig.tell("load ONE_PADDED_PARTITION 1");
        limited("azure-data-tables, full transactions", DATA_TABLES, "load", 20_000, 20_000.0 / ACCOUNT_RATE);
        limited("Tablewalk, 200 partitions", TABLEWALK, "load", 600_000, 600_000.0 / ACCOUNT_RATE);
        limited("Tablewalk, one partition", TABLEWALK, "fill", 80_000, 80_000.0 / PARTITION_RATE);
    }

    /** The columns that {@link #limited} prints. */
    private void limitedHeader(String work) {
        header(
                work + ", " + model,
                "Rows",
                "Time",
                "Rows a second",
                "Of what the keys allow",
                "Refused",
                "Requests",
                "Longest pause");
    }

    /** Runs one pass at 100 ms a request under the published capacity, and prints its line. Empty if the peer failed. */
    private Optional<Result> limited(String name, Rig.Side side, String job, int rows, double leastSeconds)
            throws IOException, InterruptedException {
        rig.tell(model + " 100");
        long before = rig.tell("throttled");
        Optional<Result> run = side == TABLEWALK
                ? Optional.of(rig.run(side, HEAP, job, rows, 0, 1))
                : rig.tryRun(side, HEAP, job, rows, 0, 1);
        if (run.isEmpty()) {
            row(name, number("%,.0f", rows), "Failed", "", "", "", "", "");
            return run;
        }
        Result result = run.get();
        if (result.rows() != rows) {
            throw new IllegalStateException(name + " did " + result.rows() + " of " + rows + " rows");
        }
        row(
                name,
                number("%,.0f", rows),
                number("%.1f s", result.seconds()),
                number("%,.0f", rows / result.seconds()),
                number("%.0f%%", 100 * leastSeconds / result.seconds()),
                number("%.1f%%", 100.0 * (rig.tell("throttled") - before) / result.requests()),
                "" + result.requests(),
                result.longestPause() == 0 ? "" : number("%.1f s", result.longestPause()));
        return run;
    }

    /** The client reports its point reads as rows, and those refused as its digest. */
    void besidePointReads() throws IOException, InterruptedException {
        header("Capped at half the capacity", "Point reads", "Refused");
        for (String job : List.of("scanBesideReads", "loadBesideReads")) {
            for (KeyShape shape : List.of(KeyShape.MID_SIZED_PARTITIONS, KeyShape.ONE_PADDED_PARTITION)) {
                int rate = (shape == KeyShape.ONE_PADDED_PARTITION ? PARTITION_RATE : ACCOUNT_RATE) / 2;
                rig.tell("load " + shape + " " + rate * Client.CAPPED_SECONDS);
                rig.tell("capacity 100");
                Result result = rig.run(TABLEWALK, HEAP, job + ":" + shape, rate, 0, 1);
                row(
                        (job.startsWith("scan") ? "Scan, " : "Rewrite, ") + Report.title(shape),
                        number("%,.0f", (double) result.rows()),
                        number("%.2f%%", 100.0 * result.digest() / result.rows()));
            }
        }
    }

    void largeRows() throws IOException, InterruptedException {
        CommandRuns command = new CommandRuns(rig.connectionString);
        header("Large rows, -Xmx256m", "azure-data-tables", "Loop", "Scan", "Export", "Import", "Verify");
        for (int kilobytes : new int[] {100, 900}) {
            int rows = 450_000 / kilobytes;
            rig.tell("large " + kilobytes + " " + rows);
            Result loop = rig.run(TABLEWALK, HEAP, "readLarge", rows, 0, 1);
            if (loop.rows() != rows) throw new IllegalStateException("Read " + loop.rows() + " of " + rows);
            row(
                    number("%,.0f rows of ", rows) + kilobytes + " KB",
                    rig.tryRun(DATA_TABLES, HEAP, "readLarge", rows, 0, 1)
                            .map(peer -> number("%.1f s", peer.agreeing(loop).seconds()))
                            .orElse("Failed"),
                    number("%.1f s", loop.seconds()),
                    number(
                            "%.1f s",
                            rig.run(TABLEWALK, HEAP, "scanLarge", rows, 0, 1)
                                    .agreeing(loop)
                                    .seconds()),
                    number("%.1f s", command.seconds("export rows large.jsonl --force")),
                    number("%.1f s", command.seconds("import back large.jsonl --create")),
                    number("%.1f s", command.seconds("verify rows back")));
        }
    }
}
