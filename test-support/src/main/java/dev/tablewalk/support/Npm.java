package dev.tablewalk.support;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** Installs the Node packages that tests run, on first use, into the checkout's .cache folder. */
public final class Npm {
    private static final String NPM = System.getProperty("os.name").startsWith("Windows") ? "npm.cmd" : "npm";

    private Npm() {}

    /** Returns the folder that holds its node_modules. Without Node this skips the calling test, or fails it when CI=true. */
    public static synchronized Path install(String name, String version) throws IOException, InterruptedException {
        requireNode();
        Path home = Files.createDirectories(
                Project.root().resolve(".cache/" + name.replaceFirst(".*/", "") + "-" + version));
        // Tests run in several JVMs at once. Closing the channel releases the lock.
        try (FileChannel turn = FileChannel.open(home.resolve("lock"), CREATE, WRITE)) {
            turn.lock();
            Path done = home.resolve("installed");
            if (!Files.exists(done)) {
                runInstall(name + "@" + version, home);
                Files.writeString(done, "");
            }
        }
        return home;
    }

    private static void runInstall(String release, Path home) throws IOException, InterruptedException {
        Jvm.Result npm = Jvm.run(new ProcessBuilder(
                NPM, "install", "--no-audit", "--no-fund", "--ignore-scripts", "--prefix", home.toString(), release));
        if (npm.exit() != 0) throw new IOException("Could not install " + release + ":\n" + npm.err());
    }

    private static void requireNode() throws InterruptedException {
        if (runs("node") && runs(NPM)) return;
        String problem = "Azurite and the Node clients need node and npm on the PATH";
        if ("true".equals(System.getenv("CI"))) {
            throw new IllegalStateException(problem + ", and CI=true forbids skipping");
        }
        System.err.println("\n*** SKIPPING TESTS: " + problem + " ***\n");
        Assumptions.abort(problem);
    }

    private static boolean runs(String program) throws InterruptedException {
        try {
            return Jvm.run(new ProcessBuilder(program, "--version")).exit() == 0;
        } catch (IOException e) {
            return false;
        }
    }
}
