package dev.tablewalk.internal.bulk;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.concurrent.ActionLock;
import dev.tablewalk.internal.concurrent.OpenWriters;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.pace.Backpressure;
import dev.tablewalk.internal.query.IndexCatalog;
import dev.tablewalk.internal.transport.JobControl;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.wire.ErrorCodes;
import dev.tablewalk.internal.write.RowFaults;
import dev.tablewalk.internal.write.WriteGroup;
import dev.tablewalk.internal.write.WriteRun;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Waiting;
import dev.tablewalk.model.Write;
import dev.tablewalk.model.WriteFailure;
import dev.tablewalk.spi.IndexWatch;
import dev.tablewalk.spi.JobSettings;
import dev.tablewalk.spi.PlannedWrite;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The engine of a bulk writer: it buffers writes, starts batches when they are due, and accounts for each write. Thread-safe.
 *
 * <p>It gives up as a whole: when its deadline passes without progress, when it is cancelled while stuck, or when its
 * {@code close} is interrupted. It then cuts its requests short, reports every write that it still holds, and takes no more.
 */
public final class BulkDispatcher implements AutoCloseable, OpenWriters.Writer {
    /** A cancelled writer goes on emptying its buffer while batches end at least this often. */
    private static final long STUCK_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final long CANCEL_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** A writer starts with this many requests, and each that ends earns one more. So a full service does not have to refuse them all. */
    private static final int FIRST_BATCHES = 4;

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
    private final BulkSettings settings;
    private final JobControl job;

    private final FailureLog failures;
    private final ExecutorService pool;

    private final ActionLock lock = new ActionLock();
    private final Condition progressed = lock.newCondition();
    private final WriteBuffer buffer;
    private final List<Flush> flushes = new ArrayList<>();
    private final Set<Thread> senders = new HashSet<>();
    private long taken;
    private long written;
    private long failed;
    /** The writes that are not yet accounted for. */
    private long open;

    private long bytes;
    private int inFlight;
    private long batchesEnded;

    /** When a batch last ended, or the first one after a pause began. */
    private long lastMoved;

    private boolean timerSet;
    private boolean closed;
    private boolean hurried;

    /** Once the writer has given up, the cause with which its remaining writes are reported. */
    private volatile @Nullable TableException givenUp;

    public BulkDispatcher(TableApi tableApi, String table, BulkSettings settings) {
        Platform platform = tableApi.platform();
        this.table = table;
        this.settings = settings;
        job = new JobControl(tableApi, waiting -> lock.run(() -> report(Optional.of(waiting))));
        api = tableApi.pacedBy(settings.job(), table).inJob(job).permittedBy(() -> {
            tableApi.transport().scope().permit().run();
            throwIfGivenUp();
        });
        failures = new FailureLog();
        pool = platform.pool("tablewalk-bulk", settings.parallelism());
        buffer = new WriteBuffer(
                platform, api.maxBatchBytes(), settings.maxDelay().toNanos());
    }

    /** The account and the table. A copy's checkpoint stores this, by way of its fingerprint. */
    public String place() {
        return api.transport().endpoint().account() + "/" + table.toLowerCase(Locale.ROOT);
    }

    public IndexWatch indexWatch(JobSettings feeder) {
        return IndexCatalog.watch(api, table, feeder, IndexWatch::log);
    }

    private URI uri() {
        return api.uri(table);
    }

    public boolean writesTo(TableApi other, String name) {
        return api.isSameTable(table, other, name);
    }

    /** Takes a planned write. Without a handler of its own, a failure goes to the writer's. */
    public void write(PlannedWrite planned, Write asked, @Nullable Consumer<TableException> onFailure) {
        write(WriteGroup.ahead(planned), asked, onFailure, () -> {});
    }

    public void write(WriteGroup group, Write asked, @Nullable Consumer<TableException> onFailure, Runnable onEnd) {
        Consumer<WriteFailure> shared = settings.onFailure();
        write(BulkWrite.of(
                api,
                table,
                group,
                asked,
                onFailure != null || shared == null
                        ? onFailure
                        : cause -> shared.accept(new WriteFailure(asked, cause)),
                onEnd));
    }

    private void write(BulkWrite write) {
        if (failures.hopeless()) throwFailures();
        int weight = write.weight();
        // The handler runs before its batch frees any room, so it must not wait for room.
        boolean fromHandler = failures.insideHandler();
        TableException end;
        lock.lock();
        try {
            if (!fromHandler) awaitRoom(weight);
            if (closed && !fromHandler) throw new IllegalStateException("The BulkWriter is closed");
            end = givenUp;
            if (end == null) {
                bytes += weight;
                // What a handler writes belongs to every flush under way, as the write that failed did.
                if (fromHandler) flushes.forEach(flush -> flush.open++);
                buffer.add(write, fromHandler ? -1 - taken : taken);
                taken++;
                if (open++ == 0) tellService();
                dispatch(false);
                return;
            }
            // So that the exception lists every write that the writer held.
            while (!fromHandler && open > 0) progressed.await();
        } catch (InterruptedException e) {
            throw Tasks.interrupted(e);
        } finally {
            lock.unlock();
        }
        throwFailures();
        throw new BulkWriteException(List.of(new WriteFailure(write.asked(), end)));
    }

    private void awaitRoom(int weight) throws InterruptedException {
        while (!closed && givenUp == null && bytes > 0 && bytes + weight > settings.maxBufferedBytes()) {
            dispatch(true);
            progressed.await();
        }
    }

    public void flush() {
        awaitTaken();
        throwFailures();
    }

    private void awaitTaken() {
        if (failures.insideHandler()) {
            throw new IllegalStateException("A failure handler cannot flush or close its own writer");
        }
        lock.lock();
        Flush flush = new Flush(taken, open);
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
    }

    private void throwFailures() {
        try {
            failures.throwIfAny();
        } catch (BulkWriteException e) {
            lock.run(this::tellService);
            throw e;
        }
    }

    private void tellService() {
        api.transport().writers().update(this, open > 0, failures.hasUntold());
    }

    @Override
    public void drain() {
        if (failures.insideHandler()) return;
        awaitTaken();
        if (failures.hasUntold()) throwFailures();
    }

    @Override
    public long hurry() {
        lock.run(() -> {
            hurried = true;
            dispatch(false);
        });
        return progress().pending();
    }

    @Override
    public Optional<String> losses() {
        String start = "Tablewalk: a bulk writer for " + uri() + " was not closed, and ";
        long pending = progress().pending();
        if (pending > 0) return Optional.of(start + pending + " of its writes are not known to be stored");
        try {
            throwFailures();
            return Optional.empty();
        } catch (BulkWriteException e) {
            return Optional.of(start + e.getMessage());
        }
    }

    @Override
    public void close() {
        lock.run(() -> closed = true);
        try {
            flush();
        } catch (TableException e) {
            if (!e.code().equals(ErrorCodes.INTERRUPTED)) throw e;
            lock.run(() -> {
                giveUp(e);
                while (open > 0) progressed.awaitUninterruptibly();
            });
            throwFailures();
            throw e;
        }
    }

    private void throwIfGivenUp() {
        TableException end = givenUp;
        if (end != null) throw end;
    }

    /** Attempts under way are left to end, since one that was cut off could still land later. */
    public void abort() {
        // A listener or a handler runs inside a batch, and so cannot wait for that to end.
        boolean calledBack = lock.isHeldByCurrentThread() || failures.insideHandler();
        lock.run(() -> {
            closed = true;
            if (givenUp == null) givenUp = RowFaults.notSent("the writer was aborted", null);
            dispatch(false);
            progressed.signalAll();
            while (open > 0 && !calledBack) progressed.awaitUninterruptibly();
        });
        if (calledBack) return;
        try {
            throwFailures();
        } catch (BulkWriteException asked) {
            // The caller knows that writes were dropped, and close() still lists them.
        }
    }

    public BulkProgress progress() {
        lock.lock();
        try {
            return new BulkProgress(written, failed, open, Optional.empty(), api.pace());
        } finally {
            lock.unlock();
        }
    }

    private void giveUp(TableException cause) {
        if (givenUp != null) return;
        givenUp = cause;
        senders.forEach(Thread::interrupt);
        dispatch(false);
        progressed.signalAll();
    }

    private void giveUp(String why, Throwable cause) {
        giveUp(new TableException(
                "The write was not applied: the writer gave up, since " + why,
                new TableException.Details(0, ErrorCodes.NOT_SENT),
                cause));
    }

    /** Starts what batches it may. One that is not full waits for more rows, unless somebody is waiting for it. */
    private void dispatch(boolean outOfRoom) {
        boolean urgent = closed || hurried || givenUp != null || !flushes.isEmpty();
        Backpressure pace = givenUp != null ? Backpressure.NONE : api.backpressure();
        while (inFlight < Math.min(settings.parallelism(), FIRST_BATCHES + batchesEnded) && pace.hasRoom()) {
            List<WriteBuffer.Item> batch = buffer.take(urgent, outOfRoom, pace::admit);
            if (batch.isEmpty()) break;
            if (inFlight++ == 0) lastMoved = api.platform().nanoTime();
            pool.execute(() -> send(batch));
        }
        if (!timerSet && bytes > 0) {
            timerSet = true;
            long delay = Math.max(settings.maxDelay().toNanos() / 4, 1_000_000);
            api.platform()
                    .schedule(
                            settings.job().cancellation() == null ? delay : Math.min(delay, CANCEL_POLL_NANOS),
                            () -> lock.run(this::onTimer));
        }
    }

    private void onTimer() {
        timerSet = false;
        BooleanSupplier cancelled = settings.job().cancellation();
        boolean stuck = inFlight > 0 && api.platform().nanoTime() - lastMoved > STUCK_NANOS;
        try {
            if (stuck && cancelled != null && cancelled.getAsBoolean()) {
                giveUp("it was cancelled", new CancellationException());
            }
        } catch (Throwable e) {
            giveUp("its condition for cancelling threw " + e, e);
        }
        dispatch(false);
    }

    private void send(List<WriteBuffer.Item> batch) {
        attempt(batch.stream().map(item -> item.write().group()).toList());
        List<BulkWrite> refused = batch.stream()
                .map(WriteBuffer.Item::write)
                .filter(write -> write.group().failure() != null)
                .toList();
        if (!refused.isEmpty() && job.isOutOfTime()) {
            TableException last = causeOf(refused.get(0));
            // An unknown outcome belongs to that batch alone, so the others get the failure behind it.
            Throwable cause = requireNonNullElse(RowFaults.lastFailure(last), last);
            lock.run(() ->
                    giveUp("its deadline passed without progress. The last failure: " + cause.getMessage(), cause));
        }
        refused.forEach(write -> failures.add(new WriteFailure(write.asked(), causeOf(write)), write.onFailure()));
        batch.forEach(item -> item.write().onEnd().run());
        lock.run(() -> finish(batch));
    }

    private void finish(List<WriteBuffer.Item> batch) {
        for (WriteBuffer.Item item : batch) {
            buffer.done(item);
            bytes -= item.write().weight();
            if (item.write().group().state() == WriteGroup.State.APPLIED) written++;
            if (item.write().group().state() == WriteGroup.State.FAILED) failed++;
            for (Flush flush : flushes) {
                if (item.sequence() < flush.before) flush.open--;
            }
        }
        open -= batch.size();
        if (open == 0) tellService();
        lastMoved = api.platform().nanoTime();
        inFlight--;
        batchesEnded++;
        dispatch(false);
        if (inFlight == 0) job.onIdle();
        progressed.signalAll();
        report(Optional.empty());
    }

    private void report(Optional<Waiting> waiting) {
        try {
            settings.onProgress().accept(new BulkProgress(written, failed, open, waiting, api.pace()));
        } catch (Throwable e) {
            giveUp("its progress listener threw " + e, e);
        }
    }

    private void attempt(List<WriteGroup> groups) {
        try {
            lock.run(() -> senders.add(Thread.currentThread()));
            throwIfGivenUp();
            api.awaitCap(groups.size());
            WriteRun.batch(api, table, groups);
        } catch (Throwable e) {
            TableException cause = e instanceof TableException known
                    ? known
                    : new OutcomeUnknownException("Sending a batch threw " + e, new TableException.Details(0, ""), e);
            groups.stream().filter(WriteGroup::isOpen).forEach(group -> group.fail(cause));
        } finally {
            lock.run(() -> senders.remove(Thread.currentThread()));
            // The interrupt was meant for the request, not for the handler.
            Thread.interrupted();
        }
    }

    /** A request that the writer cut short itself is reported with the writer's reason, unless it is in doubt. */
    private TableException causeOf(BulkWrite write) {
        RuntimeException failure = requireNonNull(write.group().failure());
        TableException cause =
                failure instanceof TableException known ? known : RowFaults.notSent(failure.toString(), failure);
        boolean cutShort = cause.code().equals(ErrorCodes.INTERRUPTED) && !(cause instanceof OutcomeUnknownException);
        return cutShort ? requireNonNullElse(givenUp, cause) : cause;
    }
}
