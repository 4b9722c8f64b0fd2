package dev.tablewalk.internal.transport;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The time that {@code withTimeout} allows for each whole call, however many requests that makes. Thread-safe. */
public final class CallTimeout {
    private final Duration length;

    /**
     * The end of the call that this thread is in. A call such as {@code update} runs code that uses the table again, and those
     * requests must count toward it.
     */
    @SuppressWarnings("ThreadLocalUsage") // Each table's own, and removed when the call ends.
    private final ThreadLocal<@Nullable Long> end = new ThreadLocal<>();

    public CallTimeout(Duration length) {
        this.length = length;
    }

    Duration length() {
        return length;
    }

    /** When a call that begins now, or the one around it, must have ended. */
    long deadline(long now) {
        return requireNonNullElse(end.get(), now + length.toNanos());
    }

    <T> T asOneCall(long deadline, Supplier<T> call) {
        if (end.get() != null) return call.get();
        end.set(deadline);
        try {
            return call.get();
        } finally {
            end.remove();
        }
    }
}
