package dev.tablewalk.benchmarks;

import dev.tablewalk.support.Jvm;
import dev.tablewalk.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Runs the command's jar against the service, with -Xmx256m. */
final class CommandRuns {
    private static final Pattern LIVE_HEAP = Pattern.compile("Pause Full.*->(\\d+)M");

    private static final String JAR =
            Project.root().resolve("client-cli/target/tablewalk.jar").toString();

    private final Path folder = Project.root().resolve("benchmarks/target");
    private final String connectionString;

    CommandRuns(String connectionString) {
        this.connectionString = connectionString;
    }

    /** From start to exit. */
    double seconds(String args) throws IOException, InterruptedException {
        return seconds(List.of(args.split(" ", -1)));
    }

    double seconds(List<String> args) throws IOException, InterruptedException {
        long start = System.nanoTime();
        finish(start(args), String.join(" ", args));
        return (System.nanoTime() - start) / 1e9;
    }

    /** What the last run printed. */
    String output() throws IOException {
        return Files.readString(folder.resolve("client.log"));
    }

    /** The most that was live, in MiB, at collections forced about once a second. */
    int peakHeap(String args) throws IOException, InterruptedException {
        Process process = start(List.of(args.split(" ", -1)));
        String jcmd = Path.of(Jvm.launcher()).resolveSibling("jcmd").toString();
        while (!process.waitFor(800, TimeUnit.MILLISECONDS)) {
            Jvm.run(new ProcessBuilder(jcmd, "" + process.pid(), "GC.run"));
        }
        finish(process, args);
        return LIVE_HEAP
                .matcher(Files.readString(folder.resolve("gc.log")))
                .results()
                .mapToInt(match -> Integer.parseInt(match.group(1)))
                .max()
                .orElseThrow();
    }

    /** Starts the local service on this folder. Its first line is its connection string. */
    Process serve(Path data) throws IOException {
        return new ProcessBuilder(
                        Jvm.launcher(), "-Xmx256m", "-jar", JAR, "serve", "--port", "0", "--data", data.toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    private Process start(List<String> args) throws IOException {
        List<String> command =
                new ArrayList<>(List.of(Jvm.launcher(), "-Xmx256m", "-Xlog:gc:file=gc.log::filecount=0", "-jar", JAR));
        command.addAll(args);
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("client.log").toFile());
        builder.environment().remove("TABLEWALK_TARGET_CONNECTION_STRING");
        builder.environment().put("AZURE_STORAGE_CONNECTION_STRING", connectionString);
        return builder.start();
    }

    private static void finish(Process process, String args) throws IOException, InterruptedException {
        if (process.waitFor() != 0) {
            throw new IOException("tablewalk " + args + " failed; see benchmarks/target/client.log");
        }
    }
}
