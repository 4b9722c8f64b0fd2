package dev.tablewalk.transfer.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.spi.FileGuard;
import dev.tablewalk.transfer.internal.csv.CsvLayout;
import dev.tablewalk.transfer.internal.csv.FormulaGuard;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.ParsedRow;
import dev.tablewalk.transfer.internal.io.PartialFile;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.job.JobContext;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The rows that an import could not take, as CSV. The file is made only if there is one. Thread-safe. */
final class RejectsFile implements Closeable {
    private static final byte[] HEADER = "line,column,cause,row\n".getBytes(UTF_8);

    private final JobContext context;
    private final Path path;
    private long count;
    private @Nullable String first;
    private @Nullable PartialFile out;
    private @Nullable FileGuard lock;
    /** Whether it is a pipe or a device, which is only ever written to. */
    private final boolean special;

    private @Nullable OutputStream stream;

    /** Keeps this many bytes and rows from an earlier run. */
    RejectsFile(JobContext context, Path path, long length, long count) throws IOException {
        this.context = context;
        this.path = path;
        this.count = count;
        if (Files.isDirectory(path)) throw new JobProblem(Reason.REJECTS_NAME_TAKEN, path + " is a folder");
        special = Files.exists(path) && !Files.isRegularFile(path);
        if (special) return;
        if (Files.exists(path)) lock = FileGuard.on(path.toRealPath());
        try {
            keep(length);
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    private void keep(long length) throws IOException {
        if (Files.exists(path) && Files.size(path) > 0) {
            try (InputStream in = Files.newInputStream(path)) {
                if (!Arrays.equals(in.readNBytes(HEADER.length), HEADER)) {
                    throw new JobProblem(Reason.REJECTS_NAME_TAKEN, path + " exists and is no rejects file");
                }
            }
        }
        if (length == 0
                && Files.exists(path)
                && Files.size(path) > 0
                && !path.toString().endsWith(".dry-run.rejects.csv")) setAside();
        if (length == 0 && Files.isSymbolicLink(path)) {
            out = new PartialFile(path, false, 0);
        } else if (length == 0) {
            Files.deleteIfExists(path);
        } else if (!Files.exists(path) && context.resuming().path() == null) {
            // Only the checkpoint has come along to this machine.
            context.notice(
                    Reason.REJECTS_KEPT,
                    "the rejects of the runs before this one are not here; a dry run finds those that the file itself causes");
            write(HEADER);
        } else if (Files.size(existing()) < length && context.resuming().path() == null) {
            out = new PartialFile(path, false, Files.size(path));
        } else if (Files.size(existing()) < length) {
            throw cutShort();
        } else {
            out = new PartialFile(path, false, length);
        }
    }

    private Path existing() {
        if (!Files.exists(path)) throw cutShort();
        return path;
    }

    private JobProblem cutShort() {
        return new JobProblem(
                Reason.BAD_CHECKPOINT,
                path + " is missing, or shorter than the checkpoint says; remove the checkpoint to start afresh");
    }

    /** An earlier import's rejects may be the only copy of those rows. The usual name stays this import's, since scripts look there. */
    private void setAside() throws IOException {
        String name = path.getFileName().toString();
        int dot = name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length();
        for (int number = 1; ; number++) {
            Path aside = path.resolveSibling(name.substring(0, dot) + "." + number + name.substring(dot));
            if (Files.exists(aside, LinkOption.NOFOLLOW_LINKS)) continue;
            if (Files.isSymbolicLink(path)) {
                Files.copy(path, aside);
            } else {
                Files.move(path, aside);
            }
            context.notice(Reason.REJECTS_KEPT, "the rejects of an earlier import are now in " + aside);
            return;
        }
    }

    synchronized void add(ParsedRow.Bad bad) {
        long line = bad.line();
        String column = bad.column();
        String cause = context.describe(bad.problem());
        if (count == 0 || (special && stream == null)) write(HEADER);
        write((CsvLayout.join(Stream.of(Long.toString(line), column, cause, bad.source())
                                .map(FormulaGuard::add)
                                .toList())
                        + "\n")
                .getBytes(UTF_8));
        if (first == null) first = "line " + line + (column.isEmpty() ? "" : ", " + column) + ": " + cause;
        count++;
    }

    private void write(byte[] bytes) {
        try {
            if (special) {
                if (stream == null) stream = new FileOutputStream(path.toFile(), true);
                stream.write(bytes);
                return;
            }
            if (lock == null) lock = FileGuard.on(path);
            if (out == null) out = new PartialFile(path, false, 0);
        } catch (IOException e) {
            throw new JobProblem(Reason.REJECTS_UNWRITABLE, "Cannot write the rejects: " + Display.ofFailure(e), e);
        }
        out.write(bytes);
    }

    synchronized long count() {
        return count;
    }

    /** One of this run's rejects. */
    synchronized Optional<String> example() {
        return Optional.ofNullable(first);
    }

    /** Makes them durable, and returns the file's length. */
    synchronized long sync() {
        return out == null ? 0 : out.sync();
    }

    @Override
    public synchronized void close() throws IOException {
        try {
            sync();
        } finally {
            IOUtils.close(out, stream, lock);
        }
    }
}
