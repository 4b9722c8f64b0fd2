package dev.tablewalk.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Microsoft's emulator: installed on first use, started once for each test JVM, on loopback. */
public final class Azurite {
    /** The emulator's fixed, published key. */
    public static final String KEY =
            "Eby8vdM02xNOcqFlqUwJPLlmEtlCDXJ1OUzFT50uSRZ6IFsuFq2UVErCz4I6tq/K1SZFPTOtr/KBHBeksoGMGw==";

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
    public static int start(String... options) {
        return start(Stream.concat(Stream.of("--inMemoryPersistence"), Stream.of(options))
                .toList());
    }

    /** The account of one more emulator, which keeps its tables in this folder. */
    public static String newAccountIn(Path folder) {
        return connectionString(endpoint(start(List.of("--location", folder.toString()))));
    }

    private static synchronized int start(List<String> options) {
        try {
            return launch(Npm.install("azurite", "3.35.0"), options);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private static int launch(Path home, List<String> options) throws IOException, InterruptedException {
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
                "--disableTelemetry",
                "--silent"));
        command.addAll(options);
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
