package dev.tablewalk.transfer.internal.undolog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tablewalk.EntityJson;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.FileGuard;
import dev.tablewalk.spi.Texts;
import dev.tablewalk.spi.WritePlan;
import dev.tablewalk.spi.WriteWatcher;
import dev.tablewalk.transfer.internal.io.Folders;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** An undo log on disk. It is only ever added to, and is opened and locked at its first use. Thread-safe. */
public final class UndoFile implements Closeable {
    private static final String HEADER = "tablewalk-undo: 1";

    private final Path path;
    private final Object syncing = new Object();
    private @Nullable FileGuard lock;
    private @Nullable FileOutputStream file;
    private @Nullable OutputStream out;
    private @Nullable String account;
    private long appended;
    private volatile long durable;
    private @Nullable IOException failure;

    public UndoFile(Path path) {
        this.path = path;
    }

    /** The table's account, without any signature. The port counts, since it alone tells two emulators apart. */
    public static String accountOf(Table table) {
        URI uri = table.uri();
        String place = uri.getHost()
                + (uri.getPort() < 0 ? "" : ":" + uri.getPort())
                + uri.getRawPath().replaceFirst("/[^/]*$", "");
        return place.toLowerCase(Locale.ROOT).replaceFirst("^localhost\\b", "127.0.0.1");
    }

    /** Begins a job's part of the log. The log of a job that was stopped goes on, and that of one that ended is refused, since an undo would then take back both. */
    public synchronized Section begin(String job, Table table) throws IOException {
        if (out == null) {
            account = null;
            read(line -> {
                if (line.kind() == UndoLine.Kind.JOB && account == null) {
                    account = line.etag();
                    if (!line.detail().equals(job)
                            || !line.table().equalsIgnoreCase(Texts.percentEncode(table.name()))) {
                        throw new JobProblem(
                                Reason.UNDO_LOG_USED,
                                path + " is the undo log of the " + line.detail() + " of " + line.table()
                                        + " that began at " + line.row()
                                        + ". Nothing was written; give this job a log of its own");
                    }
                }
                if (line.kind() == UndoLine.Kind.END || line.kind() == UndoLine.Kind.UNDO) {
                    throw new JobProblem(
                            Reason.UNDO_LOG_USED,
                            path
                                    + " is the undo log of a job that has ended. Nothing was written; give this job a log of its own");
                }
            });
        }
        if (account != null && !account.equals(accountOf(table))) {
            throw new JobProblem(
                    Reason.UNDO_LOG_USED,
                    path + " is the undo log of a job on " + account
                            + ". Nothing was written; give this job a log of its own");
        }
        account = accountOf(table);
        openForAdding();
        String name = Texts.percentEncode(table.name());
        append(new UndoLine(UndoLine.Kind.JOB, name, account, job, Instant.now().toString()));
        requireIntact();
        return new Section(name);
    }

    /** Hands over each whole line, in order. A last one without a line break was cut by a crash, and so its write never left. */
    public synchronized void read(Consumer<UndoLine> lines) throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new JobProblem(Reason.BAD_FILE, path + " is not a plain file, which an undo log must be");
        }
        if (lock == null) lock = FileGuard.on(path);
        if (!Files.exists(path)) return;
        try (InputStream in = Files.newInputStream(path)) {
            String start = new String(in.readNBytes(HEADER.length() + 1), UTF_8).stripTrailing();
            if (!(start.length() < HEADER.length()
                    ? HEADER.startsWith(start) && wholeLength() == 0
                    : start.equals(HEADER))) {
                throw new JobProblem(
                        Reason.BAD_FILE, path + " is no undo log of this version of Tablewalk. It was left as it is");
            }
        }
        try (BufferedReader in = new BufferedReader(
                new InputStreamReader(
                        BoundedInputStream.builder()
                                .setPath(path)
                                .setMaxCount(wholeLength())
                                .get(),
                        UTF_8),
                1 << 16)) {
            in.readLine();
            long number = 2;
            for (String text = in.readLine(); text != null; text = in.readLine(), number++) {
                UndoLine line = UndoLine.decode(text).orElse(null);
                if (line == null) {
                    throw new JobProblem(
                            Reason.BAD_FILE,
                            path + ", line " + number + ": the undo log is damaged. Nothing was written");
                }
                lines.accept(line);
            }
        }
    }

    /** Up to the last line break. */
    private long wholeLength() throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            ByteBuffer block = ByteBuffer.allocate(1 << 13);
            for (long end = channel.size(); end > 0; end -= block.capacity()) {
                long start = Math.max(0, end - block.capacity());
                IOUtils.readFully(channel.position(start), block.clear().limit((int) (end - start)));
                for (int i = block.limit() - 1; i >= 0; i--) {
                    if (block.get(i) == '\n') return start + i + 1;
                }
            }
            return 0;
        }
    }

    /** It must have been read. */
    public void beginUndo() throws IOException {
        openForAdding();
        awaitDurable(append(
                new UndoLine(UndoLine.Kind.UNDO, "", "", "", Instant.now().toString())));
    }

    /** Whether an undo of this log has begun. */
    public static boolean wasUndone(Path log) {
        if (!Files.isRegularFile(log)) return false;
        try (Stream<String> lines = Files.lines(log, StandardCharsets.ISO_8859_1)) {
            return lines.anyMatch(line -> line.startsWith(UndoLine.Kind.UNDO.word + "\t", line.indexOf('\t') + 1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path path() {
        return path;
    }

    private synchronized void openForAdding() throws IOException {
        if (out != null) return;
        long whole = Files.exists(path) ? wholeLength() : 0;
        file = new FileOutputStream(path.toFile(), true);
        file.getChannel().truncate(whole);
        Folders.sync(requireNonNull(path.toAbsolutePath().getParent()));
        out = new BufferedOutputStream(file, 1 << 16);
        if (whole == 0) out.write((HEADER + "\n").getBytes(UTF_8));
    }

    /** Returns the line's place, for {@link #awaitDurable}. A failure is kept until then, and nothing is added after it. */
    public long append(UndoLine line) {
        byte[] bytes = (line.encode() + "\n").getBytes(UTF_8);
        synchronized (this) {
            try {
                if (failure == null) requireNonNull(out).write(bytes);
            } catch (IOException e) {
                failure = e;
            }
            return ++appended;
        }
    }

    /** One sync serves all the lines that wait for it. */
    private void awaitDurable(long place) {
        if (durable >= place) return;
        synchronized (syncing) {
            if (durable >= place) return;
            try {
                long upTo;
                synchronized (this) {
                    requireIntact();
                    upTo = appended;
                    requireNonNull(out).flush();
                }
                // Not through its channel, which an interrupt would close.
                requireNonNull(file).getFD().sync();
                durable = upTo;
            } catch (IOException e) {
                synchronized (this) {
                    if (failure == null) failure = e;
                }
                throw new UncheckedIOException("Cannot write the undo log " + path + ": " + e.getMessage(), e);
            }
        }
    }

    private synchronized void requireIntact() throws IOException {
        if (failure != null) throw failure;
    }

    /** Whether a job has used it. */
    public synchronized boolean hasBegun() {
        return out != null;
    }

    public void finish() {
        if (hasBegun()) awaitDurable(append(new UndoLine(UndoLine.Kind.END, "", "", "", "")));
    }

    @Override
    public void close() throws IOException {
        try {
            long place;
            synchronized (this) {
                place = failure == null ? appended : 0;
            }
            awaitDurable(place);
        } finally {
            IOUtils.close(file, lock);
        }
    }

    /** One job's writes to one table. */
    public final class Section {
        private final String table;

        private Section(String table) {
            this.table = table;
        }

        public WriteWatcher newWatcher() {
            return new WriteWatcher() {
                /** Null for a mapped class's copy, which an undo makes anew from its row. */
                private @Nullable EntityKey key;

                private long place;

                @Override
                public void onSending(@Nullable Entity stored, WritePlan plan) {
                    Entity row = plan.row().entity();
                    if (row.isCopy()) return;
                    key = row.key();
                    String after = UndoLine.digest(result(stored, plan.row()));
                    place = append(
                            stored == null
                                    ? UndoLine.about(UndoLine.Kind.WRITE, table, key, "", after)
                                    : new UndoLine(
                                            UndoLine.Kind.WRITE,
                                            table,
                                            stored.etag().orElseThrow(),
                                            after,
                                            EntityJson.write(stored)));
                }

                @Override
                public void awaitRecorded() {
                    awaitDurable(place);
                }

                @Override
                public void onNotApplied() {
                    if (key != null) append(UndoLine.about(UndoLine.Kind.REFUSED, table, key, "", ""));
                }

                @Override
                public void onApplied(String etag) {
                    if (key != null) append(UndoLine.about(UndoLine.Kind.APPLIED, table, key, etag, ""));
                }
            };
        }
    }

    private static @Nullable Entity result(@Nullable Entity stored, Write write) {
        if (write.kind() == Write.Kind.DELETE) return null;
        if (stored == null || write.kind() != Write.Kind.MERGE) return write.entity();
        Entity.Builder merged = stored.toBuilder().unchecked();
        write.entity().forEach(merged::set);
        return merged.build();
    }
}
