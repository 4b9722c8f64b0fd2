package dev.tablewalk.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows that an import could not take, as CSV. The file is made only if there is one. Thread-safe. */
final class Rejects implements Closeable {
    private static final byte[] HEADER = "line,column,cause,row\n".getBytes(UTF_8);

    final Path path;
    private long count;
    private String first = "";
    private @Nullable PartialFile out;

    /** Keeps this many bytes and rows from an earlier run. */
    Rejects(Path path, long length, long count) throws IOException {
        this.path = path;
        this.count = count;
        if (Files.exists(path) && Files.size(path) > 0) {
            try (InputStream in = Files.newInputStream(path)) {
                if (!Arrays.equals(in.readNBytes(HEADER.length), HEADER)) {
                    throw new IllegalArgumentException(
                            path + " exists and is no rejects file; give --rejects another name");
                }
            }
        }
        if (length == 0) {
            Files.deleteIfExists(path);
        } else if (!Files.exists(path) || Files.size(path) < length) {
            throw new IllegalArgumentException(
                    path + " is missing, or shorter than the checkpoint says; remove the checkpoint to start afresh");
        } else {
            out = new PartialFile(path, false, length);
        }
    }

    synchronized void add(RowReader.Parsed bad) {
        long line = bad.line();
        String column = bad.column();
        // That advice is for programs.
        String cause = bad.cause().replace("; Keys.text() escapes it", "");
        if (out == null) {
            try {
                out = new PartialFile(path, false, 0);
            } catch (IOException e) {
                throw new UncheckedIOException(
                        "Cannot write the rejects: " + e.getMessage() + "; --rejects names another place", e);
            }
            out.write(HEADER);
        }
        out.write(
                (CsvLayout.join(Stream.of(Long.toString(line), column, cause, bad.source())
                                        .map(Cells::guard)
                                        .toList()) + "\n")
                        .getBytes(UTF_8));
        if (first.isEmpty()) first = "line " + line + (column.isEmpty() ? "" : ", " + column) + ": " + cause;
        count++;
    }

    synchronized long count() {
        return count;
    }

    /** One of this run's rejects, or empty. */
    synchronized String example() {
        return first;
    }

    /** Makes them durable, and returns the file's length. */
    synchronized long sync() {
        return out == null ? 0 : out.sync();
    }

    @Override
    public synchronized void close() throws IOException {
        try (PartialFile file = out) {
            if (file != null) file.sync();
        }
    }
}
