package dev.tablewalk;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.concurrent.ActionLock;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.text.Log;
import dev.tablewalk.internal.wire.ErrorCodes;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.spi.FileGuard;
import dev.tablewalk.spi.HeldCheckpoint;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run's hold on a checkpoint in a table. The holder writes the head row ten times in each lease, always on its ETag. Another run takes over only after it has seen one ETag
 * stand for a whole lease, and the holder sends nothing once a third of a lease has passed since its last write. So no clocks need agree. Thread-safe.
 */
final class CheckpointLease implements HeldCheckpoint {
    static final String OWNER = "Owner";

    /** The service refuses a client whose clock is off by more than a quarter of this. */
    private static final Duration LONG_DEAD = Duration.ofHours(1);

    private static final Duration RELEASE_TIME = Duration.ofSeconds(5);
    private static final int MOST_TRIES = 10;

    private final TableCheckpoint checkpoint;
    private final Table table;
    private final Platform platform;
    private final long leaseNanos;
    private final String owner = UUID.randomUUID().toString();
    private final ActionLock lock = new ActionLock();

    /** As it was last read or written. Without an ETag it does not exist yet. */
    private Entity head;

    private volatile long confirmedAt;
    private volatile boolean ended;

    CheckpointLease(TableCheckpoint checkpoint, Consumer<String> onWait) {
        this.checkpoint = checkpoint;
        table = checkpoint.table().patient();
        platform = table.platform();
        leaseNanos = checkpoint.lease().toNanos();
        head = checkpoint
                .head(table)
                .orElseGet(() -> Entity.builder(checkpoint.partition(), TableCheckpoint.HEAD)
                        .build());
        if (head.etag().isEmpty() && !table.exists()) table.createIfMissing();
        awaitSilence(onWait);
        if (!write(table, null, owner)) throw busy();
        beatLater();
    }

    private FileGuard.Busy busy() {
        return new FileGuard.Busy("the checkpoint " + checkpoint);
    }

    private void awaitSilence(Consumer<String> onWait) {
        if (isFree()
                || head.timestamp()
                        .filter(time -> time.isBefore(platform.now().minus(LONG_DEAD)))
                        .isPresent()) {
            return;
        }
        onWait.accept("another run has the checkpoint " + checkpoint + ". If it stays silent for "
                + checkpoint.lease().toSeconds() + " s, this one takes over");
        Optional<String> etag = head.etag();
        for (long start = platform.nanoTime(); platform.nanoTime() - start < leaseNanos; ) {
            platform.pause(checkpoint.lease().dividedBy(30));
            head = checkpoint.head(table).orElseThrow(this::busy);
            if (isFree()) return;
            if (!head.etag().equals(etag)) throw busy();
        }
    }

    private boolean isFree() {
        return head.find(OWNER).orElse("").equals("");
    }

    /** Writes the owner, with a new state if one is given. False means that another run has written the row. */
    private boolean write(Table through, @Nullable Entity state, String newOwner) {
        for (int tries = 1; ; tries++) {
            long sent = platform.nanoTime();
            Entity row = (state == null ? head.toBuilder().clear() : state.toBuilder())
                    .set(OWNER, newOwner)
                    .etag(head.etag().orElse(null))
                    .build();
            try {
                String etag = head.etag().isEmpty()
                        ? through.insert(row)
                        : state == null ? through.merge(row) : through.replace(row);
                head = (state == null ? head : state).withEtag(etag);
                confirmedAt = sent;
                return true;
            } catch (StaleEntityException
                    | EntityExistsException
                    | EntityNotFoundException
                    | OutcomeUnknownException e) {
                // It may have been an attempt of our own whose reply was lost.
                Entity present = checkpoint.head(through).orElse(null);
                boolean ours = present != null && present.find(OWNER).equals(Optional.of(owner));
                if (!ours && !head.etag().equals(Optional.ofNullable(present).flatMap(Entity::etag))) return false;
                if (tries == MOST_TRIES) throw e;
                head = requireNonNullElse(present, head);
            }
        }
    }

    private void renew(@Nullable Entity state) {
        if (!ended && write(table, state, owner)) return;
        ended = true;
        throw new TableException(
                "Another run has taken over the checkpoint " + checkpoint + ", so this one stopped",
                new TableException.Details(0, ErrorCodes.NOT_SENT),
                null);
    }

    private void beatLater() {
        platform.schedule(
                leaseNanos / 10,
                () -> platform.shared().execute(() -> {
                    try {
                        lock.run(() -> renew(null));
                    } catch (RuntimeException e) {
                        // The run meets the same failure before its next request.
                        Log.LOGGER.log(
                                System.Logger.Level.DEBUG, "The checkpoint " + checkpoint + " was not renewed", e);
                    }
                    if (!ended) beatLater();
                }));
    }

    private boolean isFresh() {
        return !ended && platform.nanoTime() - confirmedAt < leaseNanos / 3;
    }

    @Override
    public void requireHeld() {
        if (isFresh()) return;
        lock.run(() -> {
            while (!isFresh()) renew(null);
        });
    }

    @Override
    public Optional<String> load() {
        lock.lock();
        try {
            return checkpoint.stateIn(head, table);
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void save(String state) {
        List<Entity> rows = checkpoint.rowsFor(state);
        List<Entity> parts = rows.subList(1, rows.size());
        lock.run(() -> {
            // Listed before the head is written, so that none can be of a run that has taken over since.
            List<Entity> old = parts.isEmpty() && !TableCheckpoint.hasParts(head)
                    ? List.of()
                    : table
                            .query()
                            .partition(checkpoint.partition())
                            .rowKeys(KeyRange.prefix(TableCheckpoint.PARTS))
                            .select()
                            .stream()
                            .toList();
            parts.forEach(table::upsert);
            renew(rows.get(0));
            old.forEach(part -> table.deleteIfExists(part.partitionKey(), part.rowKey()));
        });
    }

    @Override
    public void close() {
        if (ended) return;
        ended = true;
        try {
            lock.run(() -> write(checkpoint.table().withTimeout(RELEASE_TIME), null, ""));
        } catch (TableException e) {
            Log.LOGGER.log(
                    System.Logger.Level.DEBUG,
                    "The checkpoint " + checkpoint + " was not released, so the next run has to wait",
                    e);
        }
    }
}
