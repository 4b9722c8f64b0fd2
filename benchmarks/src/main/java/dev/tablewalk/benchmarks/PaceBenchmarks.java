package dev.tablewalk.benchmarks;

import static dev.tablewalk.benchmarks.Report.header;
import static dev.tablewalk.benchmarks.Report.number;
import static dev.tablewalk.benchmarks.Report.row;
import static dev.tablewalk.benchmarks.Rig.Side.TABLEWALK;

import dev.tablewalk.TableService;
import dev.tablewalk.benchmarks.Rig.Result;
import java.io.IOException;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Benchmarks of how jobs share a limited account: with an application, and with each other. */
final class PaceBenchmarks {
    private static final String HEAP = "256m";

    /** A job has as many rows as the whole capacity would serve in this time, so it takes about a minute. */
    private static final int SECONDS = 48;

    private final Rig rig;

    /** The service's command for one of its two models of capacity. */
    private final String model;

    PaceBenchmarks(Rig rig, String model) {
        this.rig = rig;
        this.model = model;
    }

    void besideApplication(int capacity) throws IOException, InterruptedException {
        header(
                "Beside an application, " + model + " " + capacity,
                "Job's share",
                "Application refused",
                "p99",
                "Failed");
        for (String job : List.of("usualScan", "loop", "getAll", "load", "countUp", "copy")) {
            // These read and write each row. Point reads are bound by their round trips, 32 at a time.
            int times = job.equals("countUp") || job.equals("copy") ? 2 : 1;
            int rows = SECONDS * (job.equals("getAll") ? 2000 : capacity) / times;
            rig.tell("load MID_SIZED_PARTITIONS " + (job.equals("load") ? 1 : rows));
            try (Application application = new Application(rig.connectionString, capacity)) {
                rig.tell(model + " " + (job.equals("getAll") ? 10 : 20) + " " + capacity);
                application.start();
                Thread.sleep(2000);
                double seconds = job.equals("copy")
                        ? copy(rows)
                        : whole(job.equals("getAll") ? "getAll:MID_SIZED_PARTITIONS" : job, rows)
                                .seconds();
                double end = application.now();
                List<Application.Call> calls = application.finish(end - seconds, end);
                double[] sorted = calls.stream()
                        .mapToDouble(Application.Call::seconds)
                        .sorted()
                        .toArray();
                row(
                        job,
                        number("%.0f%%", 100.0 * times * rows / seconds / capacity),
                        refused(calls),
                        number("%.0f ms", 1000 * sorted[sorted.length * 99 / 100]),
                        "" + calls.stream().filter(Application.Call::failed).count());
            }
        }
    }

    private Result whole(String job, int rows) throws IOException, InterruptedException {
        Result result = rig.run(TABLEWALK, HEAP, job, rows, 0, 1);
        if (result.rows() != rows) {
            throw new IllegalStateException(job + " did " + result.rows() + " of " + rows + " rows");
        }
        return result;
    }

    private double copy(int rows) throws IOException, InterruptedException {
        CommandRuns command = new CommandRuns(rig.connectionString);
        double seconds = command.seconds("copy rows twin --create --json");
        if (!command.output().contains(":" + rows + ",")) {
            throw new IllegalStateException("The copy is not whole: " + command.output());
        }
        return seconds;
    }

    private static String refused(List<Application.Call> calls) {
        return number(
                "%.1f%%",
                100.0 * calls.stream().filter(Application.Call::refused).count() / calls.size());
    }

    /** The application takes 70% from the 20th second to the 50th. The scan runs in this process, to be counted by the second. */
    void loadJump(int capacity) throws IOException, InterruptedException {
        rig.tell("keys MID_SIZED_PARTITIONS " + 100 * capacity);
        long[] rows = new long[600];
        try (Application application = new Application(rig.connectionString, capacity);
                TableService service = TableService.fromConnectionString(rig.connectionString)) {
            rig.tell(model + " 20 " + capacity);
            application.start();
            double start = application.now();
            CompletableFuture.delayedExecutor(20, TimeUnit.SECONDS)
                    .execute(() -> application.changeTo(7 * Application.USUAL_CALLS));
            CompletableFuture.delayedExecutor(50, TimeUnit.SECONDS)
                    .execute(() -> application.changeTo(Application.USUAL_CALLS));
            service.table("rows")
                    .query()
                    .scan()
                    .forEachPage(page -> rows[(int) (application.now() - start)] += page.size());
            DoubleUnaryOperator share =
                    until -> Arrays.stream(rows, (int) until - 3, (int) until).sum() / 3.0 / capacity;
            header(
                    "Load jump, " + model + " " + capacity,
                    "Under 30% after",
                    "Its share from 5 s on",
                    "Application refused from 5 s on",
                    "Failed",
                    "Back at 70% after");
            row(
                    "Scan",
                    firstSecond(20, second -> share.applyAsDouble(second) < 0.3),
                    number("%.0f%%", 100.0 * Arrays.stream(rows, 25, 50).sum() / 25 / capacity),
                    refused(application.finish(start + 25, start + 50)),
                    ""
                            + application.finish(start, start + 600).stream()
                                    .filter(Application.Call::failed)
                                    .count(),
                    firstSecond(50, second -> share.applyAsDouble(second) >= 0.7));
        }
    }

    private static String firstSecond(int from, IntPredicate test) {
        return IntStream.range(from, 500)
                .filter(test)
                .mapToObj(second -> second - from + " s")
                .findFirst()
                .orElse("Never");
    }

    void eightProcesses() throws IOException, InterruptedException {
        header("Eight processes, one partition, " + model, "Of the limit", "Refused", "Slowest, of the mean");
        int rows = 15_000;
        for (String job : List.of("fill", "usualScan")) {
            rig.tell("load ONE_PADDED_PARTITION " + rows);
            long requests = rig.tell(model + " 100");
            long refused = rig.tell("throttled");
            ExecutorService pool = Executors.newCachedThreadPool();
            List<Callable<Result>> clients = IntStream.range(0, 8)
                    .<Callable<Result>>mapToObj(i -> () -> whole(job + ":" + i, rows))
                    .toList();
            DoubleSummaryStatistics rates = new DoubleSummaryStatistics();
            try {
                for (Future<Result> client : pool.invokeAll(clients)) {
                    rates.accept(rows / client.get().seconds());
                }
            } catch (ExecutionException e) {
                throw new IOException(e.getCause());
            } finally {
                pool.shutdown();
            }
            row(
                    job,
                    number("%.0f%%", 100 * 8 * rates.getMin() / 2000),
                    number("%.1f%%", 100.0 * (rig.tell("throttled") - refused) / (rig.tell("count") - requests)),
                    number("%.2f", rates.getMin() / rates.getAverage()));
        }
    }

    /** The median of three, taking turns. */
    void refusalsByChance() throws IOException, InterruptedException {
        header("2% refused by chance", "Without", "With", "Ratio");
        for (String job : List.of("usualScan", "loop", "load", "getAll:MID_SIZED_PARTITIONS")) {
            int rows = job.startsWith("getAll") ? 10_000 : job.equals("load") ? 200_000 : 500_000;
            rig.tell("load MID_SIZED_PARTITIONS " + (job.equals("load") ? 1 : rows));
            double[][] seconds = new double[2][3];
            for (int i = 0; i < 6; i++) {
                rig.tell(i % 2 == 0 ? "latency 20" : "chance 20 " + i);
                seconds[i % 2][i / 2] = whole(job, rows).seconds();
            }
            Arrays.stream(seconds).forEach(Arrays::sort);
            row(
                    job.split(":", -1)[0],
                    number("%.1f s", seconds[0][1]),
                    number("%.1f s", seconds[1][1]),
                    number("%.2f", seconds[1][1] / seconds[0][1]));
        }
    }
}
