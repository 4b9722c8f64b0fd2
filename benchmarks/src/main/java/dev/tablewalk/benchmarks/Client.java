package dev.tablewalk.benchmarks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A client under measurement, in its own process. It prints: seconds, CPU seconds, rows, digest, peak live heap in MiB, and the longest pause. */
abstract class Client {
    static final int LOAD_PARTITIONS = 200;
    static final int TRANSACTION_ROWS = 30;
    static final int CAPPED_SECONDS = 20;
    static final String LONG_TEXT = "x".repeat(12_000);

    long rows;
    long digest;

    /** Does one job on the table. */
    abstract void run(String job, String connectionString, int size) throws Exception;

    /** Arguments: job, connection string, size, passes to warm up, passes to measure. The median pass is reported. */
    final void measure(String[] args) throws Exception {
        int size = Integer.parseInt(args[2]);
        if (args[0].equals("first")) {
            run("first", args[1], size);
            System.out.println("0 0 " + rows + " " + digest + " 0 0");
            System.exit(0);
        }
        for (int i = Integer.parseInt(args[3]); i > 0; i--) run(args[0], args[1], size);
        int passes = Integer.parseInt(args[4]);
        double[] seconds = new double[passes];
        double[] cpu = new double[passes];
        for (int i = 0; i < passes; i++) {
            rows = 0;
            digest = 0;
            long cpuBefore = cpuNanos();
            long before = System.nanoTime();
            run(args[0], args[1], size);
            seconds[i] = (System.nanoTime() - before) / 1e9;
            cpu[i] = (cpuNanos() - cpuBefore) / 1e9;
        }
        Arrays.sort(seconds);
        Arrays.sort(cpu);
        System.out.println(seconds[passes / 2] + " " + cpu[passes / 2] + " " + rows + " " + digest + " "
                + peakHeap / 1048576.0 + " " + longestPause / 1e9);
        System.exit(0);
    }

    private long peakHeap;

    /** Notes what is live now. */
    final void sampleHeap() {
        System.gc();
        peakHeap = Math.max(
                peakHeap,
                Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
    }

    private static long cpuNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }

    final void add(long rowDigest) {
        rows++;
        digest += rowDigest;
    }

    private long lastRow;
    private long longestPause;

    /** Notes the time since the row before. */
    final void timeRow() {
        long now = System.nanoTime();
        if (lastRow != 0) longestPause = Math.max(longestPause, now - lastRow);
        lastRow = now;
    }

    /** The numbers of the rows to load, shuffled. */
    static List<Integer> shuffled(int size) {
        List<Integer> numbers = new ArrayList<>(IntStream.range(0, size).boxed().toList());
        Collections.shuffle(numbers, new Random(1));
        return numbers;
    }
}
