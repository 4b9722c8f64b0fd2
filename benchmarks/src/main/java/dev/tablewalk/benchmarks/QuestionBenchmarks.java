package dev.tablewalk.benchmarks;

import static dev.tablewalk.benchmarks.Report.header;
import static dev.tablewalk.benchmarks.Report.number;
import static dev.tablewalk.benchmarks.Report.row;
import static dev.tablewalk.benchmarks.Report.title;

import dev.tablewalk.support.KeyShape;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Benchmarks of sql, the export to Parquet, and describe. Each time is from the start of a process. */
final class QuestionBenchmarks {
    private static final Pattern RANGE = Pattern.compile("\"rows\":\\{\"least\":(\\d+),\"most\":(\\d+)");
    private static final int DESCRIBED_ROWS = 500_000;

    private final Rig rig;
    private final CommandRuns command;

    QuestionBenchmarks(Rig rig) {
        this.rig = rig;
        command = new CommandRuns(rig.connectionString);
    }

    /** Each time is the median of these runs, which take turns. */
    void againstAScan(int rows, int runs) throws IOException, InterruptedException {
        rig.tell("load MID_SIZED_PARTITIONS " + rows);
        rig.run(Rig.Side.TABLEWALK, "256m", "scan", 0, 0, 1);
        rig.tell("latency 100");
        double[][] times = new double[3][runs];
        for (int i = 0; i < runs; i++) {
            times[0][i] = rig.run(Rig.Side.TABLEWALK, "256m", "scan", 0, 0, 1).untilOutput();
            times[1][i] = command.seconds(List.of(
                    "sql",
                    "select City, count(*), sum(Total), avg(Price), max(Created) from rows group by 1",
                    "--format",
                    "csv"));
            if (!command.output().contains("Rotterdam," + rows / 5 * 4 + ",")) {
                throw new IllegalStateException(command.output());
            }
            times[2][i] = command.seconds("export rows rows.parquet --force");
            if (!command.output().contains(number("Exported %,.0f rows", rows))) {
                throw new IllegalStateException(command.output());
            }
        }
        Stream.of(times).forEach(Arrays::sort);
        double scan = times[0][runs / 2];
        double grouped = times[1][runs / 2];
        double exported = times[2][runs / 2];
        header("Rows, -Xmx256m", "Bare scan", "GROUP BY", "Ratio", "Parquet export", "Ratio");
        row(
                number("%,.0f", rows),
                number("%.1f s", scan),
                number("%.1f s", grouped),
                number("%.2f", grouped / scan),
                number("%.1f s", exported),
                number("%.2f", exported / scan));
    }

    void describe() throws IOException, InterruptedException {
        header("describe, 500,000 rows", "Requests", "Low end", "High end", "Holds the count");
        for (KeyShape shape : KeyShape.values()) {
            rig.tell("keys " + shape + " " + DESCRIBED_ROWS);
            long before = rig.tell("count");
            command.seconds("describe rows --json");
            MatchResult range =
                    RANGE.matcher(command.output()).results().findFirst().orElseThrow();
            double least = Double.parseDouble(range.group(1)) / DESCRIBED_ROWS;
            double most = Double.parseDouble(range.group(2)) / DESCRIBED_ROWS;
            row(
                    title(shape),
                    "" + (rig.tell("count") - before),
                    number("%.2f", least),
                    number("%.2f", most),
                    least <= 1 && most >= 1 ? "yes" : "**no**");
        }
    }
}
