package dev.tablewalk.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.Checkpoint;
import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import dev.tablewalk.model.InvalidCheckpointException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * A command's checkpoint: named values on one line, tied to the job that wrote them and closed by a checksum. Without a
 * path it keeps nothing.
 */
final class JobFile {
    static final Duration INTERVAL = Duration.ofSeconds(3);
    static final String HELP = "Keeps the place in this file, so that the same command resumes after any stop.";

    private static final String PREFIX = "tablewalk-job:1:";

    private final @Nullable Path path;
    private final Map<String, String> values = new TreeMap<>();

    /** {@code job} is all that must be the same for the run to go on. Its text is stored data, by way of a hash. */
    JobFile(@Nullable Path path, Object... job) {
        this.path = path;
        String identity = DigestUtils.sha256Hex(Arrays.toString(job)).substring(0, 16);
        Optional<String> saved =
                path == null ? Optional.empty() : Checkpoint.file(path).load();

        saved.ifPresent(this::parse);
        if (!identity.equals(values.getOrDefault("job", identity))) {
            throw refused("belongs to another command, table, file or set of flags");
        }
        values.put("job", identity);
    }

    /** Without the port, which an emulator may change when it restarts. */
    static String place(Table table) {
        return table.uri().getHost() + table.uri().getPath();
    }

    private void parse(String text) {
        int end = text.lastIndexOf(':');
        if (!text.startsWith(PREFIX) || end < PREFIX.length() || !text.equals(sealed(text.substring(0, end)))) {
            throw refused("is damaged, or is not a checkpoint of this version");
        }
        for (String pair : text.substring(PREFIX.length(), end).split("&", -1)) {
            String[] parts = pair.split("=", 2);
            values.put(parts[0], URLDecoder.decode(parts[parts.length - 1], UTF_8));
        }
    }

    private static String sealed(String text) {
        return text + ":" + DigestUtils.sha256Hex(text).substring(0, 16);
    }

    InvalidCheckpointException refused(String why) {
        return new InvalidCheckpointException(
                "The checkpoint " + path + " " + why + ". It was left as it is; remove it to start afresh");
    }

    boolean kept() {
        return path != null;
    }

    /** Says so if an earlier run finished the job. */
    boolean done(Shell shell) {
        if (number("done") == 0) return false;
        shell.note("Nothing to do: " + path + " says that this job is complete. Remove it to run the job again.");
        return true;
    }

    long number(String name) {
        return Long.parseLong(values.getOrDefault(name, "0"));
    }

    Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name));
    }

    JobFile put(String name, Object value) {
        values.put(name, value.toString());
        return this;
    }

    void save() {
        if (path == null) return;
        Checkpoint.file(path)
                .save(sealed(values.entrySet().stream()
                        .map(entry -> entry.getKey() + "=" + URLEncoder.encode(entry.getValue(), UTF_8))
                        .collect(Collectors.joining("&", PREFIX, ""))));
    }

    /** Makes a scan keep its place here, in one write with the other values. */
    <T> Scan<T> resuming(Scan<T> scan) {
        return path == null
                ? scan
                : scan.checkpoint(new Checkpoint() {
                    @Override
                    public Optional<String> load() {
                        return text("scan");
                    }

                    @Override
                    public void save(String state) {
                        put("scan", state).save();
                    }

                    @Override
                    public String toString() {
                        return String.valueOf(path);
                    }
                });
    }
}
