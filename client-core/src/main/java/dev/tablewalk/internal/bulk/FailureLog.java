package dev.tablewalk.internal.bulk;

import dev.tablewalk.internal.write.RowFaults;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.WriteFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands a bulk writer's failures to its handler, one at a time, and keeps those that no handler took. Thread-safe. */
final class FailureLog {
    /** Beyond this many kept failures, or this many bytes of rows, the writer takes no more, which bounds the memory. */
    private static final int MAX_KEPT = 1000;

    private static final long MAX_KEPT_BYTES = 32L * 1024 * 1024;

    private final ReentrantLock lock = new ReentrantLock();
    private final List<WriteFailure> kept = new ArrayList<>();

    private @Nullable Throwable handlerFailure;
    private long keptBytes;
    private volatile boolean hopeless;

    /** Whether some of the kept failures have not been thrown yet. */
    private volatile boolean untold;

    void add(WriteFailure failure, @Nullable Consumer<TableException> handler) {
        lock.lock();
        try {
            if (!handled(failure, handler)) {
                kept.add(failure);
                untold = true;
                keptBytes += failure.write().entity().size();
                TableException cause = failure.cause();
                hopeless = hopeless
                        || handlerFailure != null
                        || kept.size() >= MAX_KEPT
                        || keptBytes >= MAX_KEPT_BYTES
                        || RowFaults.blamesTheTable(cause);
            }
        } finally {
            lock.unlock();
        }
    }

    private boolean handled(WriteFailure failure, @Nullable Consumer<TableException> handler) {
        if (handler == null || handlerFailure != null) return false;
        try {
            handler.accept(failure.cause());
            return true;
        } catch (Throwable e) {
            handlerFailure = e;

            return false;
        }
    }

    boolean insideHandler() {
        return lock.isHeldByCurrentThread();
    }

    boolean hasUntold() {
        return untold;
    }

    /** Whether taking more rows would only pile up failures. */
    boolean hopeless() {
        return hopeless;
    }

    /** Throws every time, so that no caller's flush can hide a failure from another's. */
    void throwIfAny() {
        lock.lock();
        try {
            untold = false;
            if (kept.isEmpty()) return;
            BulkWriteException all = new BulkWriteException(kept);
            if (handlerFailure != null && !handlerFailure.equals(all.getCause())) all.addSuppressed(handlerFailure);
            throw all;
        } finally {
            lock.unlock();
        }
    }
}
