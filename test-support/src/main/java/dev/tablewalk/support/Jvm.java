package dev.tablewalk.support;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Starts other Java processes on the test's own class path. */
public final class Jvm {
    private Jvm() {}

    /** What a finished process left. */
    public record Result(int exit, String out, String err) {}

    public static String launcher() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /** That of JAVA25_HOME, or of a JDK 25 in the usual place on Linux. Skips the calling test if there is none. */
    public static String launcher25() {
        Stream<String> installed = Stream.of(requireNonNullElse(new File("/usr/lib/jvm").listFiles(), new File[0]))
                .map(File::toString)
                .filter(home -> home.contains("25"));
        return Stream.concat(Stream.ofNullable(System.getenv("JAVA25_HOME")), installed)
                .map(home -> Path.of(home, "bin", "java").toString())
                .findFirst()
                .orElseGet(() -> Assumptions.abort("Skipped: set JAVA25_HOME to a JDK 25"));
    }

    /** The process never inherits a connection string, so no test can reach a developer's account. */
    public static ProcessBuilder command(List<String> options, Class<?> main, String... args) {
        List<String> command = new ArrayList<>(List.of(launcher(), "-XX:TieredStopAtLevel=1"));
        command.addAll(options);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(args));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeIf(name -> name.startsWith("AZURE_") || name.startsWith("TABLEWALK_"));
        return builder;
    }

    public static Result run(ProcessBuilder command) throws IOException, InterruptedException {
        Path out = Files.createTempFile("jvm", ".out");
        Path err = Files.createTempFile("jvm", ".err");
        Process process =
                command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        try {
            process.getOutputStream().close();
            if (!process.waitFor(4, TimeUnit.MINUTES)) throw new IOException("The process did not end");
            return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
        } finally {
            process.destroyForcibly();
            Files.delete(out);
            Files.delete(err);
        }
    }
}
