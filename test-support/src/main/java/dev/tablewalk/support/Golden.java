package dev.tablewalk.support;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Files that releases wrote, in golden/VERSION. They are never edited, and every later version must read them. */
public final class Golden {
    private Golden() {}

    /** Makes a golden file's content. */
    public interface Writer {
        void write(Path file) throws Exception;
    }

    /** This file from each release that has it. With -Dgolden.add=VERSION, it is first written there if it is missing. */
    public static List<Path> all(String name, Writer writer) throws Exception {
        Path root = Project.root().resolve("golden");
        String adding = System.getProperty("golden.add");
        if (adding != null && !Files.exists(root.resolve(adding).resolve(name))) {
            writer.write(Files.createDirectories(root.resolve(adding)).resolve(name));
        }
        try (Stream<Path> releases = Files.list(root)) {
            List<Path> files = releases.map(release -> release.resolve(name))
                    .filter(Files::exists)
                    .sorted()
                    .toList();
            if (files.isEmpty()) throw new AssertionError("No release has the golden file " + name);
            return files;
        }
    }
}
