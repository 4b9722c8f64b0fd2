package dev.tablewalk.internal.concurrent;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.wire.ErrorCodes;
import dev.tablewalk.model.TableException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Carries results, failures and interrupts from one thread to another. */
public final class Tasks {

    private Tasks() {}

    /** Waits for a task, and throws what it threw. */
    public static <T> T await(Future<T> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            throw interrupted(e);
        } catch (ExecutionException e) {
            throw rethrow(requireNonNullElse(e.getCause(), e));
        }
    }

    /** Restores the flag, and makes the exception to throw. */
    public static TableException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new TableException(
                "Interrupted while waiting for the service",
                new TableException.Details(0, ErrorCodes.INTERRUPTED),
                cause);
    }

    public static RuntimeException rethrow(Throwable thrown) {
        if (thrown instanceof Error error) throw error;
        throw thrown instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(thrown);
    }
}
