package dev.tablewalk.mapper.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Table;
import dev.tablewalk.internal.bulk.RowFaults;
import dev.tablewalk.internal.concurrent.ActionLock;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.model.WriteFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.Condition;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The engine of a mapped bulk writer. It collects each partition's writes into a chunk, and sends a chunk as one transaction, after
 * reading the rows that its plans need. Every write that it took ends as applied or as reported. Thread-safe.
 */
public final class ObjectBatcher<T> {
    private static final int PARALLELISM = 16;
    private static final long MAX_BUFFERED_BYTES = 16L * 1024 * 1024;

    /** A write's objects take about this much beyond its row's size. */
    private static final int WRITE_OVERHEAD = 500;

    /** Beyond this many failures that no handler took, it gives up, which bounds their memory. */
    private static final int MAX_KEPT_FAILURES = 1000;

    private record Item<T>(T object, WritePlanner.Request request) {
        EntityKey key() {
            return request.wanted().key();
        }

        long bytes() {
            return request.wanted().size() + WRITE_OVERHEAD;
        }
    }

    private final Table job;
    private final WritePlanner<T> planner;
    private final int chunkSize;
    private final @Nullable BiConsumer<? super T, TableException> onFailure;
    private final ExecutorService pool = Platform.SYSTEM.pool("tablewalk-mapped-bulk", PARALLELISM);
    private final ActionLock lock = new ActionLock();
    private final Condition progressed = lock.newCondition();
    private final Map<String, List<Item<T>>> waiting = new HashMap<>();

    /** The writes that are waiting or under way. A row has at most one, which keeps its order. */
    private final Map<EntityKey, Item<T>> open = new HashMap<>();

    private final List<WriteFailure> kept = new ArrayList<>();
    private long bytes;
    private long keptBytes;
    private long written;
    private long failed;
    private boolean closed;
    private volatile @Nullable TableException givenUp;

    /** Without a handler, failures are kept and thrown. */
    public ObjectBatcher(
            Table table, SchemaMapping<T> schema, @Nullable BiConsumer<? super T, TableException> onFailure) {
        job = table.asJob();
        planner = new WritePlanner<>(table.name(), schema);
        // A copy that moves is a delete and an upsert.
        chunkSize = Math.max(1, ServiceLimits.MAX_BATCH_WRITES / (1 + 2 * schema.mostCopies()));
        this.onFailure = onFailure;
    }

    public void add(WriteAction action, T object) {
        Item<T> item = new Item<>(object, planner.request(action, object));
        String partition = item.key().partitionKey();
        locked(() -> {
            while (open.containsKey(item.key()) || bytes > MAX_BUFFERED_BYTES) {
                (bytes > MAX_BUFFERED_BYTES ? List.copyOf(waiting.keySet()) : List.of(partition))
                        .forEach(this::dispatch);
                await();
            }
            if (closed) throw new IllegalStateException("The MappedBulkWriter is closed");
            TableException end = givenUp;
            if (end != null) {
                throw new BulkWriteException(Stream.concat(kept.stream(), Stream.of(failure(item, end)))
                        .toList());
            }
            open.put(item.key(), item);
            bytes += item.bytes();
            List<Item<T>> chunk = waiting.computeIfAbsent(partition, unused -> new ArrayList<>());
            chunk.add(item);
            if (chunk.size() == chunkSize) dispatch(partition);
        });
    }

    @SuppressWarnings("ReferenceEquality") // An equal write that was taken later is not this flush's concern.
    public void flush() {
        locked(() -> {
            List<Item<T>> awaited = List.copyOf(open.values());
            List.copyOf(waiting.keySet()).forEach(this::dispatch);
            for (Item<T> item : awaited) {
                while (open.get(item.key()) == item) await();
            }
            if (!kept.isEmpty()) throw new BulkWriteException(kept);
        });
    }

    public void close() {
        locked(() -> closed = true);
        flush();
    }

    public long written() {
        lock.lock();
        try {
            return written;
        } finally {
            lock.unlock();
        }
    }

    public long failed() {
        lock.lock();
        try {
            return failed;
        } finally {
            lock.unlock();
        }
    }

    private void dispatch(String partition) {
        List<Item<T>> chunk = waiting.remove(partition);
        if (chunk != null) pool.execute(job.decorate(() -> send(chunk)));
    }

    private void send(List<Item<T>> chunk) {
        TableException end = givenUp;
        if (end != null) {
            finish(chunk, end);
            return;
        }
        try {
            PlanRunner.run(job, () -> plan(chunk));
        } catch (Throwable e) {
            handle(chunk, e);
            return;
        }
        finish(chunk, null);
    }

    private List<WritePlan> plan(List<Item<T>> chunk) {
        Map<EntityKey, Entity> stored = job.getAll(chunk.stream()
                .filter(item -> item.request.needsRow())
                .map(Item::key)
                .toList());
        return chunk.stream()
                .map(item -> planner.plan(item.request, stored.get(item.key())))
                .toList();
    }

    private void handle(List<Item<T>> chunk, Throwable thrown) {
        TableException cause =
                thrown instanceof TableException known ? known : RowFaults.notSent(thrown.toString(), thrown);
        boolean unknown = cause instanceof OutcomeUnknownException;
        boolean rowsFault = blamesARow(unknown ? cause.getCause() : thrown);
        if (!rowsFault) {
            givenUp = RowFaults.notSent(
                    "the writer gave up after this: " + cause.getMessage(), RowFaults.lastFailure(cause));
        }
        if (chunk.size() == 1 || unknown || !rowsFault) {
            finish(chunk, cause);
            return;
        }
        Optional<EntityKey> blamed = thrown instanceof EntityDataException bad ? Optional.of(bad.key()) : cause.key();
        Map<Boolean, List<Item<T>>> parts =
                chunk.stream().collect(Collectors.partitioningBy(item -> blamed.equals(Optional.of(item.key()))));
        List<Item<T>> culprit = requireNonNull(parts.get(true));
        if (culprit.isEmpty()) {
            send(chunk.subList(0, chunk.size() / 2));
            send(chunk.subList(chunk.size() / 2, chunk.size()));
        } else {
            finish(culprit, cause);
            send(requireNonNull(parts.get(false)));
        }
    }

    private static boolean blamesARow(@Nullable Throwable failure) {
        return failure instanceof TableException known
                ? RowFaults.blamesARow(known)
                : failure instanceof RuntimeException;
    }

    private void finish(List<Item<T>> items, @Nullable TableException cause) {
        locked(() -> {
            for (Item<T> item : items) {
                open.remove(item.key());
                bytes -= item.bytes();
                if (cause != null) report(item, cause);
            }
            written += cause == null ? items.size() : 0;
            failed += cause == null ? 0 : items.size();
            progressed.signalAll();
        });
    }

    private void report(Item<T> item, TableException cause) {
        try {
            if (onFailure != null) {
                onFailure.accept(item.object, cause);
                return;
            }
        } catch (Throwable e) {
            givenUp = RowFaults.notSent("the writer gave up, since its failure handler threw " + e, e);
        }
        kept.add(failure(item, cause));
        keptBytes += item.bytes();
        if (givenUp == null && (kept.size() >= MAX_KEPT_FAILURES || keptBytes > MAX_BUFFERED_BYTES)) {
            givenUp = RowFaults.notSent("the writer gave up after " + kept.size() + " failures", cause);
        }
    }

    private WriteFailure failure(Item<T> item, TableException cause) {
        return new WriteFailure(Write.of(item.request.kind(), item.request.wanted()), cause);
    }

    @SuppressWarnings("WaitNotInLoop") // Each caller has the loop.
    private void await() {

        try {
            progressed.await();
        } catch (InterruptedException e) {
            throw Tasks.interrupted(e);
        }
    }

    private void locked(Runnable action) {
        if (lock.isHeldByCurrentThread()) {
            throw new IllegalStateException("A failure handler cannot write to or flush its own writer");
        }
        lock.run(action);
    }
}
