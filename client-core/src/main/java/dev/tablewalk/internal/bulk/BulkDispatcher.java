package dev.tablewalk.internal.bulk;

import dev.tablewalk.internal.concurrent.AdaptiveConcurrency;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.concurrent.RateLimiter;
import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.wire.BatchPart;
import dev.tablewalk.internal.wire.ErrorCodes;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.model.WriteFailure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** The engine of a bulk writer: it buffers writes, starts batches when they are due, and accounts for each write. Thread-safe. */
public final class BulkDispatcher implements AutoCloseable {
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
    private final AdaptiveConcurrency concurrency;
    private final RateLimiter rate;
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

    /** The account and the table. A copy's checkpoint stores this, by way of its fingerprint. */
    public String place() {
        return api.transport().endpoint().account() + "/" + table.toLowerCase(Locale.ROOT);
    }

    public BulkDispatcher(TableApi tableApi, String table, BulkSettings settings) {
        Platform platform = tableApi.platform();
        concurrency = new AdaptiveConcurrency(platform, settings.parallelism());
        api = tableApi.observedBy(concurrency);
        this.table = table;
        maxBytes = settings.maxBufferedBytes();
        maxDelayNanos = settings.maxDelay().toNanos();
        rate = new RateLimiter(platform, (double) settings.rowsPerSecond());
        failures = new FailureLog(settings.onFailure());
        pool = platform.pool("tablewalk-bulk", settings.parallelism());
        buffer = new WriteBuffer(platform, api.maxBatchBytes());
    }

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
            throw Tasks.interrupted(e);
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
            throw Tasks.interrupted(e);
        } finally {
            flushes.remove(flush);
            lock.unlock();
        }
        failures.throwIfAny();
    }

    @Override
    public void close() {
        locked(() -> closed = true);
        try {
            flush();
        } catch (TableException e) {
            if (!e.code().equals(ErrorCodes.INTERRUPTED)) throw e;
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

    public long written() {
        return locked(() -> written);
    }

    public long failed() {
        return locked(() -> failed);
    }

    /** Starts what batches it may. One that is not full waits for more rows, unless somebody is waiting for it. */
    private void dispatch(boolean outOfRoom) {
        boolean urgent = closed || !flushes.isEmpty();
        while (inFlight < concurrency.limit()) {
            List<WriteBuffer.Item> batch = buffer.take(urgent ? 0 : maxDelayNanos, outOfRoom);
            if (batch.isEmpty()) break;
            inFlight++;
            pool.execute(() -> send(batch));
        }
        if (!timerSet && bytes > 0) {
            timerSet = true;
            api.platform()
                    .schedule(
                            Math.max(maxDelayNanos / 4, 1_000_000),
                            () -> locked(() -> {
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
                throw Tasks.interrupted(new InterruptedException());
            }
            rate.awaitStart(parts.size());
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
}
