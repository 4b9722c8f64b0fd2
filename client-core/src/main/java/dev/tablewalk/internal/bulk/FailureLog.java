package dev.tablewalk.internal.bulk;

import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.TableNotFoundException;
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
    private @Nullable Consumer<WriteFailure> handler;
    private @Nullable Throwable handlerFailure;
    private long keptBytes;
    private volatile boolean hopeless;

    FailureLog(@Nullable Consumer<WriteFailure> handler) {
        this.handler = handler;
    }

    void add(WriteFailure failure) {
        lock.lock();
        try {
            if (!handled(failure)) {
                kept.add(failure);
                keptBytes += failure.write().entity().size();
                TableException cause = failure.cause();
                hopeless = hopeless
                        || handlerFailure != null
                        || kept.size() >= MAX_KEPT
                        || keptBytes >= MAX_KEPT_BYTES
                        || cause instanceof TableNotFoundException;
            }
        } finally {
            lock.unlock();
        }
    }

    private boolean handled(WriteFailure failure) {
        if (handler == null) return false;
        try {
            handler.accept(failure);
            return true;
        } catch (Throwable e) {
            handlerFailure = e;
            handler = null;
            return false;
        }
    }

    boolean insideHandler() {
        return lock.isHeldByCurrentThread();
    }

    /** Whether taking more rows would only pile up failures. */
    boolean hopeless() {
        return hopeless;
    }

    /** Throws every time, so that no caller's flush can hide a failure from another's. */
    void throwIfAny() {
        lock.lock();
        try {
            if (kept.isEmpty()) return;
            BulkWriteException all = new BulkWriteException(kept);
            if (handlerFailure != null && !handlerFailure.equals(all.getCause())) all.addSuppressed(handlerFailure);
            throw all;
        } finally {
            lock.unlock();
        }
    }
}
