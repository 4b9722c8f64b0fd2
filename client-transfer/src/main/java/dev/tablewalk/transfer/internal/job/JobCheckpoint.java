package dev.tablewalk.transfer.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.Checkpoint;
import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import dev.tablewalk.spi.HeldCheckpoint;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.undolog.UndoFile;
import java.io.Closeable;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Where a job keeps its state. It is one line: a prefix, URL-encoded fields in the order of their names, and a
 * checksum. Without a store it keeps nothing. While it is open, no other job can use a file or a table's checkpoint.
 */
public final class JobCheckpoint implements Closeable {
    private static final String PREFIX = "tablewalk-job:1:";
    private static final String IDENTITY = "job";
    private static final String STARTED = "started";
    private static final String DONE = "done";
    private static final String UNDO_LOGS = "undoLogs";

    /** A state's fields by their stored names. One that is absent reads as zero or false. */
    public static final class Fields {
        private final SortedMap<String, String> values = new TreeMap<>();

        public long number(String name) {
            return Long.parseLong(values.getOrDefault(name, "0"));
        }

        public boolean flag(String name) {
            return number(name) != 0;
        }

        @Nullable
        public String text(String name) {
            return values.get(name);
        }

        public Fields number(String name, long value) {
            return text(name, Long.toString(value));
        }

        public Fields flag(String name, boolean value) {
            return text(name, value ? "1" : null);
        }

        public Fields text(String name, @Nullable String value) {
            if (value != null) values.put(name, value);
            return this;
        }
    }

    private final String name;
    private final String identity;

    private final Fields loaded;
    private final Instant started;

    /** Those of all the job's runs. An undo of any takes back rows that the checkpoint counts as done. */
    private final Set<String> undoLogs = new TreeSet<>();

    private final @Nullable HeldCheckpoint held;

    /** For a job that must not be repeated by mistake. */
    public JobCheckpoint(JobContext context, Table table, String identity) {
        this(context, table, identity, saved -> false);
    }

    /** {@code replaces} says whether a saved state may be dropped, since the job is harmless to start afresh. */
    public JobCheckpoint(JobContext context, Table table, String identity, Predicate<Fields> replaces) {
        Resuming resuming = context.resuming();
        this.identity = identity;
        Checkpoint store = resuming.store();
        name = String.valueOf(store);
        held = store == null ? null : store.hold(table.uri(), message -> context.notice(Reason.IN_USE, message));
        try {
            Fields saved =
                    held == null ? new Fields() : held.load().map(this::parse).orElseGet(Fields::new);
            boolean own = identity.equals(requireNonNullElse(saved.text(IDENTITY), identity));
            boolean skips = own && saved.flag(DONE) && resuming.skipIfComplete();
            String undone = undoLogsIn(saved)
                    .filter(log -> UndoFile.wasUndone(Path.of(log)))
                    .findFirst()
                    .orElse(null);
            if (undone != null && !resuming.rerun()) throw refused("is of a job that was undone with " + undone);
            loaded = !skips && ((resuming.rerun() && (saved.flag(DONE) || undone != null)) || replaces.test(saved))
                    ? new Fields()
                    : saved;
            undoLogsIn(loaded).forEach(undoLogs::add);
            Optional.ofNullable(context.keeping().undo())
                    .ifPresent(log -> undoLogs.add(log.path().toAbsolutePath().toString()));
            if (!own && loaded.equals(saved)) {
                throw refused("belongs to another command, table, file or set of flags, or its input has changed");
            }
            started = Instant.ofEpochMilli(knowsItsStart() ? loaded.number(STARTED) : System.currentTimeMillis());
            if (isComplete() && !skips) {
                throw new JobProblem(
                        Reason.ALREADY_COMPLETE,
                        "The checkpoint " + name + " says that this job is complete"
                                + (knowsItsStart() ? "; it began at " + started : "") + ". Nothing was done.");
            }
            runningSince()
                    .ifPresent(time -> context.notice(
                            Reason.RESUMED, "this job resumes from " + name + ", and has been running since " + time));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private static Stream<String> undoLogsIn(Fields fields) {
        return Stream.ofNullable(fields.text(UNDO_LOGS)).flatMap(String::lines);
    }

    /** When the job's first run began. */
    public Instant started() {
        return started;
    }

    /** The same, if this run resumes an earlier one. */
    public Optional<Instant> runningSince() {
        return knowsItsStart() && !isComplete() ? Optional.of(started) : Optional.empty();
    }

    /** Whether the job is to be skipped. */
    public boolean isComplete() {
        return loaded.flag(DONE);
    }

    /** False before the first save, and for what version 1.0.0 saved, which says less about the job's results. */
    public boolean knowsItsStart() {
        return loaded.text(STARTED) != null;
    }

    @Override
    public void close() {
        if (held != null) held.close();
    }

    /** The table, with requests that stop once another run has taken the checkpoint over. */
    public Table guarding(Table table) {
        return held == null ? table : table.under(held);
    }

    public boolean isKept() {
        return held != null;
    }

    /** No fields before the first save. */
    public Fields load() {
        return loaded;
    }

    private Fields parse(String text) {
        int end = text.lastIndexOf(':');
        if (!text.startsWith(PREFIX) || end < PREFIX.length() || !text.equals(sealed(text.substring(0, end)))) {
            throw refused("is damaged, or is not a checkpoint of this version");
        }
        Fields fields = new Fields();
        for (String pair : text.substring(PREFIX.length(), end).split("&", -1)) {
            String[] parts = pair.split("=", 2);
            fields.text(parts[0], URLDecoder.decode(parts[parts.length - 1], UTF_8));
        }
        return fields;
    }

    public void save(Fields fields) {
        if (held == null) return;
        held.save(sealed(fields
                .text(IDENTITY, identity)
                .text(UNDO_LOGS, undoLogs.isEmpty() ? null : String.join("\n", undoLogs))
                .number(STARTED, started.toEpochMilli())
                .values
                .entrySet()
                .stream()
                .map(entry -> entry.getKey() + "=" + URLEncoder.encode(entry.getValue(), UTF_8))
                .collect(Collectors.joining("&", PREFIX, ""))));
    }

    private static String sealed(String text) {
        return text + ":" + DigestUtils.sha256Hex(text).substring(0, 16);
    }

    public JobProblem refused(String why) {
        return new JobProblem(
                Reason.BAD_CHECKPOINT,
                "The checkpoint " + name + " " + why + ". It was left as it is; remove it to start afresh");
    }

    /** Makes a scan start from a saved place and hand over each new one, so that it is saved together with the job's state. A scan that had ended just before the job was stopped reads nothing. */
    public <T> Scan<T> resuming(Scan<T> scan, @Nullable String saved, Consumer<String> save) {
        if (held == null) return scan;
        return scan.skipIfComplete().checkpoint(new Checkpoint() {
            @Override
            public Optional<String> load() {
                return Optional.ofNullable(saved);
            }

            @Override
            public void save(String state) {
                save.accept(state);
            }

            @Override
            public String toString() {
                return name;
            }
        });
    }
}
