package dev.tablewalk.benchmarks;

import dev.tablewalk.support.Jvm;
import dev.tablewalk.support.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The service's process, and the means to run a client against it. */
final class Rig implements AutoCloseable {
    /** A client, by the name of its class and of its peer file. */
    enum Side {
        TABLEWALK("TablewalkClient", ""),
        INDEXES("IndexClient", ""),
        DATA_TABLES("DataTablesClient", "azure-data-tables"),
        LEGACY("LegacyClient", "azure-storage");

        final String main;
        final String peer;

        Side(String main, String peer) {
            this.main = main;
            this.peer = peer;
        }
    }

    /**
     * What one client process reported.
     *
     * @param longestPause between two rows, in seconds
     * @param untilOutput from starting the process to its first line, in seconds
     * @param serviceCpu and the requests are averages over all passes
     */
    record Result(
            double seconds,
            double cpu,
            long rows,
            long digest,
            double heap,
            double longestPause,
            double untilOutput,
            long requests,
            double serviceCpu) {
        Result agreeing(Result other) {
            if (rows != other.rows || digest != other.digest) {
                throw new IllegalStateException("The clients disagree: " + this + " and " + other);
            }
            return this;
        }
    }

    private final Map<Side, String> classPaths = new EnumMap<>(Side.class);
    private final Process service;
    final String connectionString;

    Rig() throws IOException, InterruptedException {
        Path module = Project.root().resolve("benchmarks");
        for (Side side : List.of(Side.TABLEWALK, Side.INDEXES)) {
            classPaths.put(side, System.getProperty("java.class.path"));
        }
        for (Side side : List.of(Side.DATA_TABLES, Side.LEGACY)) {
            Path list = module.resolve("target/" + side.peer + ".classpath");
            Path maven =
                    Path.of(System.getProperty("maven.home"), "bin", File.separatorChar == '/' ? "mvn" : "mvn.cmd");
            Jvm.Result resolved = Jvm.run(new ProcessBuilder(
                    maven.toString(),
                    "-q",
                    "-f",
                    module.resolve("peers/" + side.peer + ".xml").toString(),
                    "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath",
                    "-Dmdep.outputFile=" + list));
            if (resolved.exit() != 0) throw new IOException(resolved.out());
            classPaths.put(side, module.resolve("target/classes") + File.pathSeparator + Files.readString(list));
        }
        service = new ProcessBuilder(
                        Jvm.launcher(),
                        "-Xms6g",
                        "-Xmx14g",
                        "-XX:+UseParallelGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Service.class.getName())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        connectionString = service.inputReader().readLine();
    }

    /** Sends the service a command, and returns its count of requests. */
    synchronized long tell(String command) throws IOException {
        service.outputWriter().append(command).append('\n').flush();
        return Long.parseLong(service.inputReader().readLine());
    }

    Result run(Side side, String heap, String job, int size, int warmUps, int passes)
            throws IOException, InterruptedException {
        return tryRun(side, heap, job, size, warmUps, passes)
                .orElseThrow(() -> new IOException(side + " failed at " + job + "; see benchmarks/target/client.log"));
    }

    /** Empty if the client failed, or had no result after five minutes. */
    Optional<Result> tryRun(Side side, String heap, String job, int size, int warmUps, int passes)
            throws IOException, InterruptedException {
        long requests = tell("count");
        Duration serviceCpu = service.info().totalCpuDuration().orElseThrow();
        long start = System.nanoTime();
        Process client = new ProcessBuilder(
                        Jvm.launcher(),
                        "-Xmx" + heap,
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        classPaths.get(side),
                        "dev.tablewalk.benchmarks." + side.main,
                        job,
                        connectionString,
                        "" + size,
                        "" + warmUps,
                        "" + passes)
                .redirectError(
                        Project.root().resolve("benchmarks/target/client.log").toFile())
                .start();
        // A client that runs out of direct memory may hang instead of exiting.
        CompletableFuture.delayedExecutor(5, TimeUnit.MINUTES).execute(client::destroyForcibly);
        String line = client.inputReader().readLine();
        double untilOutput = (System.nanoTime() - start) / 1e9;
        if (client.waitFor() != 0) return Optional.empty();
        String[] fields = line.split(" ", -1);
        int all = warmUps + passes;
        return Optional.of(new Result(
                Double.parseDouble(fields[0]),
                Double.parseDouble(fields[1]),
                Long.parseLong(fields[2]),
                Long.parseLong(fields[3]),
                Double.parseDouble(fields[4]),
                Double.parseDouble(fields[5]),
                untilOutput,
                (tell("count") - requests) / all,
                service.info()
                                .totalCpuDuration()
                                .orElseThrow()
                                .minus(serviceCpu)
                                .toNanos()
                        / 1e9
                        / all));
    }

    @Override
    public void close() {
        service.destroyForcibly();
    }
}
