package dev.tablewalk.support;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** Places in and beside the checkout. */
public final class Project {
    private Project() {}

    public static Path root() {
        return Path.of(System.getProperty("tablewalk.root", ".."))
                .toAbsolutePath()
                .normalize();
    }

    /** Third-party test data that is not ours to ship. Skips the calling test where it is missing. */
    public static Path externalData(String name) {
        Path path = root().resolveSibling("shared").resolve(name);
        Assumptions.assumeTrue(Files.exists(path), "Skipped: no external test data at " + path);
        return path;
    }
}
