package dev.tablewalk.internal.bulk;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.write.BatchSize;
import dev.tablewalk.model.Entity;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Writes waiting to be sent, sorted into batches. Only the oldest write to a row is ever ready or in flight, which keeps
 * each row's order while a partition has several batches under way. Not thread-safe.
 */
final class WriteBuffer {
    /** A write with its place among all that the writer took, and the time of that. */
    record Item(BulkWrite write, long sequence, long takenAt) {}

    private static final class Partition {
        final String key;
        final Deque<Item> ready = new ArrayDeque<>();
        /** Each row that has a write ready or in flight, and the later writes to it. */
        final Map<String, Deque<Item>> rows = new HashMap<>();

        long readyBytes;
        int readyWrites;
        long readySince;

        Partition(String key) {
            this.key = key;
        }
    }

    private final Platform platform;
    private final int maxBatchBytes;
    private final long maxDelayNanos;
    private final Map<String, Partition> partitions = new HashMap<>();
    /** Those with writes ready, the longest waiting first. */
    private final Set<Partition> started = new LinkedHashSet<>();

    /** Those that have a full batch, or a write that spent its delay behind an earlier write to its row. */
    private final Set<Partition> sendable = new LinkedHashSet<>();

    WriteBuffer(Platform platform, int maxBatchBytes, long maxDelayNanos) {
        this.maxDelayNanos = maxDelayNanos;
        this.platform = platform;
        this.maxBatchBytes = maxBatchBytes;
    }

    void add(BulkWrite write, long sequence) {
        Item item = new Item(write, sequence, platform.nanoTime());
        Entity entity = write.asked().entity();
        Partition partition = partitions.computeIfAbsent(entity.partitionKey(), Partition::new);
        Deque<Item> later = partition.rows.get(entity.rowKey());
        if (later != null) {
            later.add(item);
            return;
        }
        partition.rows.put(entity.rowKey(), new ArrayDeque<>(0));
        makeReady(partition, item);
    }

    private void makeReady(Partition partition, Item item) {
        if (started.add(partition)) partition.readySince = item.takenAt;
        partition.ready.add(item);
        partition.readyBytes += item.write.bytes();
        partition.readyWrites += item.write.writes();
        if (isFull(partition)) sendable.add(partition);
    }

    private boolean isFull(Partition partition) {
        return partition.readyWrites >= ServiceLimits.MAX_BATCH_WRITES || partition.readyBytes > maxBatchBytes;
    }

    /** The oldest partition if it is due; else one with a full batch; else the oldest after all if room is needed. */
    private Optional<Partition> choose(boolean urgent, boolean outOfRoom, Predicate<String> admits) {
        long now = platform.nanoTime();
        for (Partition partition : started) {
            if (!urgent && now - partition.readySince < maxDelayNanos) break;
            if (admits.test(partition.key)) return Optional.of(partition);
        }
        for (Partition partition : sendable) {
            if (admits.test(partition.key)) return Optional.of(partition);
        }
        return outOfRoom
                ? started.stream()
                        .filter(partition -> admits.test(partition.key))
                        .findFirst()
                : Optional.empty();
    }

    /** The next batch, or none. {@code urgent} makes every write due, and {@code admits} is asked about the batch's partition. */
    List<Item> take(boolean urgent, boolean outOfRoom, Predicate<String> admits) {
        Partition partition = choose(urgent, outOfRoom, admits).orElse(null);
        if (partition == null) return List.of();
        List<Item> batch = new ArrayList<>();
        BatchSize size = new BatchSize(maxBatchBytes);
        while (!partition.ready.isEmpty()
                && size.add(
                        partition.ready.getFirst().write.writes(),
                        partition.ready.getFirst().write.bytes())) {
            Item item = partition.ready.removeFirst();
            batch.add(item);
            partition.readyBytes -= item.write.bytes();
            partition.readyWrites -= item.write.writes();
        }
        // To the back of both queues, so that partitions take turns.
        sendable.remove(partition);
        started.remove(partition);
        partition.readySince = platform.nanoTime();
        if (!partition.ready.isEmpty()) started.add(partition);
        if (isFull(partition)) sendable.add(partition);
        return batch;
    }

    /** Lets the next write to this one's row go. */
    void done(Item item) {
        Entity entity = item.write.asked().entity();
        Partition partition = requireNonNull(partitions.get(entity.partitionKey()));
        Item next = requireNonNull(partition.rows.get(entity.rowKey())).poll();
        if (next != null) {
            makeReady(partition, next);
            if (platform.nanoTime() - next.takenAt >= maxDelayNanos) sendable.add(partition);
        } else {
            partition.rows.remove(entity.rowKey());
        }
        if (partition.rows.isEmpty()) partitions.remove(partition.key);
    }
}
