package dev.tablewalk.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;

/** Microsoft's emulator: installed on first use, started once for each test JVM, on loopback. */
public final class Azurite {
    /** The emulator's fixed, published key. */
    public static final String KEY =
            "Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw==";

    private static final String VERSION = "3.35.0";
    private static final String NPM = System.getProperty("os.name").startsWith("Windows") ? "npm.cmd" : "npm";
    private static @Nullable String endpoint;

    private Azurite() {}

    public static String connectionString() {
        return connectionString(endpoint());
    }

    /** The account of one more emulator, which no other test shares. */
    public static String newAccount() {
        return connectionString(endpoint(start()));
    }

    private static String connectionString(String endpoint) {
        return "DefaultEndpointsProtocol=http;AccountName=devstoreaccount1;AccountKey=" + KEY + ";TableEndpoint="
                + endpoint;
    }

    private static String endpoint(int port) {
        return "http://127.0.0.1:" + port + "/devstoreaccount1";
    }

    /** Without Node this skips the calling test, or fails it when CI=true. */
    public static synchronized String endpoint() {
        if (endpoint == null) endpoint = endpoint(start());
        return endpoint;
    }

    /** Starts one more emulator, which ends with this JVM, and returns its port. */
    public static synchronized int start(String... options) {
        try {
            requireNode();
            return launch(install(), options);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private static void requireNode() throws InterruptedException {
        if (runs("node") && runs(NPM)) return;
        String problem = "Azurite needs node and npm on the PATH";
        if ("true".equals(System.getenv("CI"))) {
            throw new IllegalStateException(problem + ", and CI=true forbids skipping");
        }
        System.err.println("\n*** SKIPPING THE AZURITE TESTS: " + problem + " ***\n");
        Assumptions.abort(problem);
    }

    private static boolean runs(String program) throws InterruptedException {
        try {
            return Jvm.run(new ProcessBuilder(program, "--version")).exit() == 0;
        } catch (IOException e) {
            return false;
        }
    }

    private static Path install() throws IOException, InterruptedException {
        Path home = Files.createDirectories(Project.root().resolve(".cache/azurite-" + VERSION));
        Path done = home.resolve("installed");
        if (!Files.exists(done)) {
            Jvm.Result npm = Jvm.run(new ProcessBuilder(
                    NPM,
                    "install",
                    "--no-audit",
                    "--no-fund",
                    "--ignore-scripts",
                    "--prefix",
                    home.toString(),
                    "azurite@" + VERSION));
            if (npm.exit() != 0) throw new IOException("Could not install Azurite:\n" + npm.err());
            Files.createFile(done);
        }
        return home;
    }

    private static int launch(Path home, String... options) throws IOException, InterruptedException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        List<String> command = new ArrayList<>(List.of(
                "node",
                "node_modules/azurite/dist/src/table/main.js",
                "--tableHost",
                "127.0.0.1",
                "--tablePort",
                String.valueOf(port),
                "--inMemoryPersistence",
                "--disableTelemetry",
                "--silent"));
        command.addAll(List.of(options));
        Path log = Files.createTempFile("azurite", ".log");
        log.toFile().deleteOnExit();
        Process process = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        for (int i = 0; i < 600 && process.isAlive(); i++) {
            if (Files.readString(log).contains("successfully")) return port;
            Thread.sleep(100);
        }
        process.destroyForcibly();
        throw new IOException("Azurite did not start:\n" + Files.readString(log));
    }
}
