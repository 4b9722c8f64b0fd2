package dev.tablewalk.benchmarks;

import static dev.tablewalk.benchmarks.Report.header;
import static dev.tablewalk.benchmarks.Report.number;
import static dev.tablewalk.benchmarks.Report.row;
import static dev.tablewalk.benchmarks.Rig.Side.DATA_TABLES;
import static dev.tablewalk.benchmarks.Rig.Side.TABLEWALK;

import dev.tablewalk.benchmarks.Rig.Result;
import dev.tablewalk.support.KeyShape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Benchmarks of the ordered parallel loop, of selective filters and of reading many keys. */
final class QueryBenchmarks {
    private static final String HEAP = "256m";
    private static final int ROWS = 500_000;
    private static final int SEARCHED_ROWS = 2_000_000;
    private static final int KEYS = 200;

    private final Rig rig;

    QueryBenchmarks(Rig rig) {
        this.rig = rig;
    }

    /** A sequential reader makes the same 500 requests whatever the keys, so the peer is timed on the first shape alone. */
    void loop() throws IOException, InterruptedException {
        Result peer = null;
        double warmPeer = 0;
        header(
                "Ordered loop",
                "Cold",
                "Times faster",
                "Warm",
                "Times faster",
                "Requests",
                "Left after 10 rows",
                "After 5,000");
        for (KeyShape shape : KeyShape.values()) {
            rig.tell("load " + shape + " " + ROWS);
            Result sequential = rig.run(TABLEWALK, HEAP, "read", ROWS, 0, 1);
            rig.tell("latency 100");
            if (peer == null) {
                peer = rig.run(DATA_TABLES, HEAP, "read", ROWS, 0, 1).agreeing(sequential);
                warmPeer = rig.run(DATA_TABLES, HEAP, "read", ROWS, 1, 1)
                        .agreeing(sequential)
                        .seconds();
                row(
                        "azure-data-tables",
                        number("%.1f s", peer.seconds()),
                        "1.0",
                        number("%.1f s", warmPeer),
                        "1.0",
                        "" + peer.requests(),
                        "",
                        "");
            }
            Result loop = rig.run(TABLEWALK, HEAP, "loop", ROWS, 0, 1).agreeing(sequential);
            Result warm = rig.run(TABLEWALK, HEAP, "loop", ROWS, 1, 1).agreeing(sequential);
            row(
                    Report.title(shape),
                    number("%.1f s", loop.seconds()),
                    number("%.1f", peer.seconds() / loop.seconds()),
                    number("%.1f s", warm.seconds()),
                    number("%.1f", warmPeer / warm.seconds()),
                    "" + loop.requests(),
                    "" + rig.run(TABLEWALK, HEAP, "leave", 10, 0, 1).requests(),
                    "" + rig.run(TABLEWALK, HEAP, "leave", 5000, 0, 1).requests());
        }
    }

    /** The serial time does not depend on the keys, so it is taken on the first shape alone. */
    void selective() throws IOException, InterruptedException {
        Result serial = null;
        header(
                "One match in two million rows",
                "Scan",
                "Times faster",
                "Rows examined",
                "Loop",
                "Times faster",
                "Rows examined");
        for (KeyShape shape : KeyShape.values()) {
            rig.tell("sparse " + shape + " " + SEARCHED_ROWS);
            rig.tell("latency 300");
            if (serial == null) {
                serial = rig.run(TABLEWALK, HEAP, "searchSerial", 0, 0, 1);
                if (serial.rows() != 1) throw new IllegalStateException("Found " + serial.rows() + " rows");
                row("One request after another", "", "", "", number("%.1f s", serial.seconds()), "1.0", "1.00");
            }
            List<String> cells = new ArrayList<>(List.of(Report.title(shape)));
            for (String job : List.of("searchScan", "searchLoop")) {
                long before = rig.tell("examined");
                Result search = rig.run(TABLEWALK, HEAP, job, 0, 0, 1).agreeing(serial);
                cells.addAll(List.of(
                        number("%.1f s", search.seconds()),
                        number("%.1f", serial.seconds() / search.seconds()),
                        number("%.2f", (double) (rig.tell("examined") - before) / SEARCHED_ROWS)));
            }
            row(cells.toArray(String[]::new));
        }
    }

    void getAll() throws IOException, InterruptedException {
        header("200 keys", "A loop of gets", "getAll", "Times faster");
        rig.tell("load ONE_PADDED_PARTITION " + KEYS);
        for (String service : List.of("latency", "capacity")) {
            rig.tell(service + " 100");
            Result loop = rig.run(TABLEWALK, HEAP, "getEach", KEYS, 0, 1);
            Result all = rig.run(TABLEWALK, HEAP, "getAll", KEYS, 0, 1).agreeing(loop);
            row(
                    service.equals("latency") ? "Uncapped" : "Published capacity",
                    number("%.1f s", loop.seconds()),
                    number("%.2f s", all.seconds()),
                    number("%.1f", loop.seconds() / all.seconds()));
        }
    }
}
