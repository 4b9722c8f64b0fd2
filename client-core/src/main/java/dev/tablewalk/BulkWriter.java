package dev.tablewalk;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.transport.Failure;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.transport.Threads;
import dev.tablewalk.internal.wire.BatchPart;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.model.WriteFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes any number of rows, given in any order, as concurrent batches. Thread-safe. Writes to one row keep their order;
 * nothing else is ordered or atomic. A call blocks while the buffer is full.
 *
 * <p>Every write that it takes is either applied or reported: to the {@link Builder#onFailure handler}, or else by
 * {@link BulkWriteException} from each later {@link #flush()} and {@link #close()}. One bad row does not fail its
 * neighbours. Close it: its threads do not keep the JVM alive, so what is still buffered at exit is lost.
 */
public final class BulkWriter implements AutoCloseable {
    /** The writes taken before one flush that are not yet accounted for. */
    private static final class Flush {
        final long before;
        long open;

        Flush(long before, long open) {
            this.before = before;
            this.open = open;
        }
    }

    private final TableApi api;
    private final String table;
    private final long maxBytes;
    private final long maxDelayNanos;
    private final Throttle throttle;
    private final Pace pace;
    private final FailureLog failures;
    private final ExecutorService pool;

    private final Lock lock = new ReentrantLock();
    private final Condition progressed = lock.newCondition();
    private final WriteBuffer buffer;
    private final List<Flush> flushes = new ArrayList<>();
    private final Set<Thread> senders = new HashSet<>();
    private long taken;
    private long written;
    private long failed;
    private long bytes;
    private int inFlight;

    private boolean timerSet;
    private boolean closed;
    private boolean abandoned;

    /** The account and the table. */
    String place() {
        return api.transport().endpoint().account() + "/" + table.toLowerCase(Locale.ROOT);
    }

    private BulkWriter(Builder settings) {
        throttle = new Throttle(settings.parallelism);
        api = settings.api.observedBy(throttle);
        table = settings.table;
        maxBytes = settings.maxBufferedBytes;
        maxDelayNanos = settings.maxDelay.toNanos();
        pace = new Pace(settings.rowsPerSecond);
        failures = new FailureLog(settings.onFailure);
        pool = Threads.bounded("tablewalk-bulk", settings.parallelism);
        buffer = new WriteBuffer(api.maxBatchBytes());
    }

    /** See {@link Table#insert}. */
    public void insert(Entity entity) {
        write(Write.insert(entity));
    }

    /** See {@link Table#upsert}. */
    public void upsert(Entity entity) {
        write(Write.upsert(entity));
    }

    /** See {@link Table#upsertMerge}. */
    public void upsertMerge(Entity entity) {
        write(Write.upsertMerge(entity));
    }

    /** See {@link Table#replace}. */
    public void replace(Entity entity) {
        write(Write.replace(entity));
    }

    /** See {@link Table#merge}. */
    public void merge(Entity entity) {
        write(Write.merge(entity));
    }

    /** See {@link Table#delete(Entity)}. */
    public void delete(Entity entity) {
        write(Write.delete(entity));
    }

    /**
     * Takes a write of any kind. If this throws, the write was not taken.
     *
     * @throws BulkWriteException if going on is pointless: the table is missing, the handler threw, or 1,000 failures
     *     have met no handler
     */
    public void write(Write write) {
        if (failures.hopeless()) failures.throwIfAny();
        BatchPart part = api.encode(table, write);
        // The handler runs before its batch frees any room, so it must not wait for room.
        boolean fromHandler = failures.insideHandler();
        lock.lock();
        try {
            if (!fromHandler) awaitRoom(part.size());
            if (closed && !fromHandler) throw new IllegalStateException("The BulkWriter is closed");
            bytes += part.size();
            // What a handler writes belongs to every flush under way, as the write that failed did.
            if (fromHandler) flushes.forEach(flush -> flush.open++);
            buffer.add(new WriteBuffer.Item(part, fromHandler ? -1 - taken : taken));
            taken++;
            dispatch(false);
        } catch (InterruptedException e) {
            throw Threads.interrupted(e);
        } finally {
            lock.unlock();
        }
    }

    private void awaitRoom(int size) throws InterruptedException {
        while (!closed && bytes > 0 && bytes + size > maxBytes) {
            dispatch(true);
            progressed.await();
        }
    }

    /**
     * Waits until every write taken so far is applied or reported.
     *
     * @throws BulkWriteException if any write, ever, failed without a handler
     */
    public void flush() {
        if (failures.insideHandler()) {
            throw new IllegalStateException("A failure handler cannot flush or close its own writer");
        }
        lock.lock();
        Flush flush = new Flush(taken, taken - written - failed);
        try {
            flushes.add(flush);
            dispatch(false);
            while (flush.open > 0) progressed.await();
        } catch (InterruptedException e) {
            throw Threads.interrupted(e);
        } finally {
            flushes.remove(flush);
            lock.unlock();
        }
        failures.throwIfAny();
    }

    /** Flushes, and takes no more writes. If the thread is interrupted, the writes not yet sent are reported as failed. */
    @Override
    public void close() {
        locked(() -> closed = true);
        try {
            flush();
        } catch (TableException e) {
            if (!e.code().equals(Failure.INTERRUPTED)) throw e;
            abandon();
            failures.throwIfAny();
            throw e;
        }
    }

    private void abandon() {
        locked(() -> {
            abandoned = true;
            senders.forEach(Thread::interrupt);
            dispatch(false);
            while (written + failed < taken) progressed.awaitUninterruptibly();
            return true;
        });
    }

    /** The writes applied so far. */
    public long written() {
        return locked(() -> written);
    }

    /** The writes reported as failed so far. */
    public long failed() {
        return locked(() -> failed);
    }

    /** Starts what batches it may. One that is not full waits for more rows, unless somebody is waiting for it. */
    private void dispatch(boolean outOfRoom) {
        boolean urgent = closed || !flushes.isEmpty();
        while (inFlight < throttle.limit()) {
            List<WriteBuffer.Item> batch = buffer.take(urgent ? 0 : maxDelayNanos, outOfRoom);
            if (batch.isEmpty()) break;
            inFlight++;
            pool.execute(() -> send(batch));
        }
        if (!timerSet && bytes > 0) {
            timerSet = true;
            CompletableFuture.delayedExecutor(
                            Math.max(maxDelayNanos / 4, 1_000_000), TimeUnit.NANOSECONDS, Threads.shared())
                    .execute(() -> locked(() -> {
                        timerSet = false;
                        dispatch(false);
                        return true;
                    }));
        }
    }

    private void send(List<WriteBuffer.Item> batch) {
        List<WriteFailure> refused =
                attempt(batch.stream().map(WriteBuffer.Item::part).toList());
        refused.forEach(failures::add);
        locked(() -> {
            for (WriteBuffer.Item item : batch) {
                buffer.done(item);
                bytes -= item.part().size();
                for (Flush flush : flushes) {
                    if (item.sequence() < flush.before) flush.open--;
                }
            }
            failed += refused.size();
            written += batch.size() - refused.size();
            inFlight--;
            dispatch(false);
            progressed.signalAll();
            return true;
        });
    }

    private List<WriteFailure> attempt(List<BatchPart> parts) {
        try {
            if (locked(() -> senders.add(Thread.currentThread()) && abandoned)) {
                throw Threads.interrupted(new InterruptedException());
            }
            pace.await(parts.size());
            return BatchSender.send(api, table, parts);
        } catch (Throwable e) {
            TableException cause = e instanceof TableException known
                    ? known
                    : new OutcomeUnknownException("Sending a batch threw " + e, new TableException.Details(0, ""), e);
            return parts.stream()
                    .map(part -> new WriteFailure(part.write(), cause))
                    .toList();
        } finally {
            locked(() -> senders.remove(Thread.currentThread()));
            // The interrupt was meant for the request, not for the handler.
            Thread.interrupted();
        }
    }

    private <T> T locked(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }

    /** Settings for a {@link BulkWriter}. */
    public static final class Builder {
        private final TableApi api;
        private final String table;
        private int parallelism = 32;
        private long maxBufferedBytes = 32L * 1024 * 1024;
        private long rowsPerSecond = Pace.UNLIMITED;
        private Duration maxDelay = Duration.ofSeconds(5);
        private @Nullable Consumer<WriteFailure> onFailure;

        Builder(TableApi api, String table) {
            this.api = api;
            this.table = table;
        }

        /** The most requests in flight. The default is 32. Fewer are used while the service throttles. */
        public Builder parallelism(int requests) {
            parallelism = Arguments.inRange("parallelism", requests, 1, 1024);
            return this;
        }

        /**
         * The buffer's size in encoded bytes; the heap needs two to three times that. The default is 32 MiB. Batches fill
         * up only if it has room for 100 rows of each partition that is being written.
         */
        public Builder maxBufferedBytes(long bytes) {
            maxBufferedBytes = Arguments.inRange("maxBufferedBytes", bytes, 1, Long.MAX_VALUE);
            return this;
        }

        /** Spares a live account. */
        public Builder maxRowsPerSecond(long rows) {
            rowsPerSecond = Arguments.inRange("maxRowsPerSecond", rows, 1, Long.MAX_VALUE);
            return this;
        }

        /** About how long a batch that is not full waits for more rows. The default is 5 seconds. */
        public Builder maxDelay(Duration delay) {
            if (delay.isNegative() || delay.toDays() > 0) {
                throw new IllegalArgumentException("maxDelay must be from zero to a day, not " + delay);
            }
            maxDelay = delay;
            return this;
        }

        /**
         * Takes each failed write, one at a time, on the writer's threads; flush and close then do not throw for it. It
         * may write again. If it throws, that failure and all later ones count as unhandled.
         */
        public Builder onFailure(Consumer<WriteFailure> handler) {
            onFailure = requireNonNull(handler);
            return this;
        }

        /** The writer. */
        public BulkWriter build() {
            return new BulkWriter(this);
        }
    }
}
