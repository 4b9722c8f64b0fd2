package dev.tablewalk.transfer.internal.job;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.Table;
import dev.tablewalk.model.AuthenticationException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.transfer.internal.io.Display;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.stream.Collectors;

/**
 * The keys of a few rows that a job has written, kept in its checkpoint. A resumed job looks for them, since a table that was
 * dropped or emptied meanwhile lacks the rows that the checkpoint counts as done. Thread-safe.
 */
public final class TargetWitnesses {
    private static final String FIELD = "witnesses";
    /** Keys forbid both of these, so they can part them. */
    private static final String BETWEEN_KEYS = "/";

    private static final String BETWEEN_ROWS = "#";
    private static final int MOST = 24;

    private final Deque<EntityKey> keys = new ArrayDeque<>();
    private long offered;

    public TargetWitnesses(JobCheckpoint.Fields saved) {
        for (String row : requireNonNullElse(saved.text(FIELD), "").split(BETWEEN_ROWS, -1)) {
            String[] parts = row.split(BETWEEN_KEYS, -1);
            if (parts.length == 2) keys.add(new EntityKey(parts[0], parts[1]));
        }
    }

    /** It keeps the first, second, fourth and so on, so that they lie all over the table. */
    public synchronized void offer(Entity row) {
        if (Long.bitCount(++offered) == 1) keys.addLast(row.key());
        if (keys.size() > MOST) keys.removeFirst();
    }

    /** All the rows offered so far must have been dealt with. */
    public synchronized JobCheckpoint.Fields addTo(JobCheckpoint.Fields fields) {
        return fields.text(
                FIELD,
                keys.stream()
                        .map(key -> key.partitionKey() + BETWEEN_KEYS + key.rowKey())
                        .collect(Collectors.joining(BETWEEN_ROWS)));
    }

    /** Throws if the checkpoint counts rows as written, and the table shows none of them. Others may have deleted some. */
    public static void require(JobContext context, JobCheckpoint checkpoint, Table target, long written) {
        if (written == 0 || (checkpoint.load().flag("done") && !checkpoint.knowsItsStart())) return;
        Collection<EntityKey> keys = new TargetWitnesses(checkpoint.load()).keys;
        Table table = context.patient(target);
        String finding;
        try {
            if (keys.isEmpty()
                    ? table.query().select().first().isPresent()
                    : !table.getAll(keys, "RowKey").isEmpty()) {
                return;
            }
            finding = "it no longer has them";
        } catch (TableNotFoundException e) {
            finding = "that table is gone";
        } catch (AuthenticationException mayOnlyWrite) {
            return;
        }
        throw checkpoint.refused(
                "counts " + Display.rows(written) + " as written to " + target.name() + ", but " + finding);
    }
}
