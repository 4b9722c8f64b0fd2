package dev.tablewalk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.text.TableUrls;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.InvalidCheckpointException;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.spi.HeldCheckpoint;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * A checkpoint in one partition of a table. docs/stored-formats.md specifies its rows.
 *
 * @param lease how long a holder must have been silent before another run takes over
 */
record TableCheckpoint(Table table, String name, Duration lease) implements Checkpoint {
    static final Duration LEASE = Duration.ofSeconds(30);

    static final String HEAD = "checkpoint";
    static final String PARTS = "part-";
    private static final String STATE = "State";
    private static final String OVERFLOW = "Overflow";
    private static final String CHECKSUM = "Checksum";
    private static final String FORMAT = "Format";
    private static final int PROPERTY_BYTES = 60_000;
    private static final int ROW_BYTES = 15 * PROPERTY_BYTES;
    private static final int MOST_NAME_CHARS = 100;

    TableCheckpoint {
        requireNonNull(table);
        if (name.isBlank() || name.length() > MOST_NAME_CHARS) {
            throw new IllegalArgumentException(
                    "A checkpoint's name must have 1 to " + MOST_NAME_CHARS + " characters. Is a variable unset?");
        }
    }

    String partition() {
        return Keys.text().encode(name);
    }

    @Override
    public HeldCheckpoint hold(URI job, Consumer<String> onWait) {
        if (TableUrls.same(job, table.uri())) {
            throw new IllegalArgumentException("The checkpoint must lie in another table than " + table.name()
                    + ", or the job would take it for data");
        }
        return new CheckpointLease(this, onWait);
    }

    @Override
    public Optional<String> load() {
        return head(table).flatMap(head -> stateIn(head, table));
    }

    @Override
    public void save(String state) {
        try (HeldCheckpoint held = new CheckpointLease(this, waiting -> {})) {
            held.save(state);
        }
    }

    Optional<Entity> head(Table through) {
        try {
            return through.get(partition(), HEAD);
        } catch (TableNotFoundException e) {
            return Optional.empty();
        }
    }

    /** The head row for a state, and then the rows for what does not fit into it. Those have keys of their own each time, so the head alone makes a save count. */
    List<Entity> rowsFor(String state) {
        byte[] bytes = state.getBytes(UTF_8);
        String parts = PARTS + UUID.randomUUID() + "-";
        List<Entity> rows = new ArrayList<>();
        for (int start = 0; start == 0 || start < bytes.length; start += ROW_BYTES) {
            Entity.Builder row = Entity.builder(
                    partition(), start == 0 ? HEAD : parts + Text.zeroPad(Integer.toString(rows.size()), 4));
            for (int at = start; at < Math.min(bytes.length, start + ROW_BYTES); at += PROPERTY_BYTES) {
                row.set(
                        STATE + (at - start) / PROPERTY_BYTES,
                        Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + PROPERTY_BYTES)));
            }
            if (start == 0) {
                row.set(FORMAT, 1)
                        .set(CHECKSUM, DigestUtils.sha256Hex(bytes))
                        .set(OVERFLOW, bytes.length > ROW_BYTES ? parts : null);
            }
            rows.add(row.build());
        }
        return rows;
    }

    Optional<String> stateIn(Entity head, Table through) {
        if (Set.of(CheckpointLease.OWNER).containsAll(head.names())) return Optional.empty();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        append(head, bytes);
        if (head.find(OVERFLOW).orElse(null) instanceof String parts && parts.matches("[-\\w]{1,100}")) {
            through.query().partition(partition()).rowKeys(KeyRange.prefix(parts)).stream()
                    .sorted(Comparator.comparing(Entity::rowKey))
                    .forEach(part -> append(part, bytes));
        }
        if (!head.find(FORMAT).equals(Optional.of(1))
                || !head.find(CHECKSUM).equals(Optional.of(DigestUtils.sha256Hex(bytes.toByteArray())))) {
            throw new InvalidCheckpointException("The checkpoint " + this
                    + " is damaged, or of a later version. It was left as it is; delete its partition to start afresh");
        }
        return Optional.of(bytes.toString(UTF_8));
    }

    private static void append(Entity row, ByteArrayOutputStream out) {
        for (int i = 0; row.find(STATE + i).orElse(null) instanceof byte[] bytes; i++) out.writeBytes(bytes);
    }

    static boolean hasParts(Entity head) {
        return head.has(OVERFLOW);
    }

    @Override
    public String toString() {
        return Text.quote(name) + " in table " + table.name();
    }
}
