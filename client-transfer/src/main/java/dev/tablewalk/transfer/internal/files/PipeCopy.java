package dev.tablewalk.transfer.internal.files;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary copy of a pipe, since a file is checked from end to end before any of it is used. */
public final class PipeCopy implements Closeable {
    private final Path path;

    public PipeCopy(InputStream pipe) throws IOException {
        path = Files.createTempFile("tablewalk", ".pipe");
        path.toFile().deleteOnExit();
        try (OutputStream out = Files.newOutputStream(path)) {
            pipe.transferTo(out);
        } catch (IOException e) {
            close();
            throw new IOException("Cannot copy the input to " + path + ": " + e.getMessage(), e);
        }
    }

    /** Whether this is a named pipe or a device, which can be read only once. */
    public static boolean isNeededFor(Path file) {
        return Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file);
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(path);
    }
}
