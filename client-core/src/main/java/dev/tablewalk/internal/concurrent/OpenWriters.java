package dev.tablewalk.internal.concurrent;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A service's bulk writers that hold rows, or failures that nobody has heard of. Their threads are daemons, so without this a
 * program that forgets to close one would exit and lose them. Thread-safe.
 */
public final class OpenWriters {
    /** An exit waits while rows are being stored, but not for an outage, and never so long that it seems to hang. */
    private static final Duration STUCK_AT_EXIT = Duration.ofSeconds(10);

    private static final Duration MOST_AT_EXIT = Duration.ofMinutes(1);

    /** A job that a signal has stopped is still winding down, and then hears of its failures and reports them itself. */
    private static final Duration TIME_TO_HEAR = Duration.ofSeconds(3);

    /** A bulk writer. */
    public interface Writer {
        /** Waits until it holds no rows, and throws the failures that nobody has heard of. */
        void drain();

        /** Sends from now on without waiting for batches to fill, and returns how many writes it holds. It does not block. */
        long hurry();

        /** What a person must be told if the program ends now. */
        Optional<String> losses();
    }

    private final Platform platform;
    private final Set<Writer> holding = new HashSet<>();
    private final Set<Writer> failed = new HashSet<>();
    private @Nullable Runnable releaseJvm;
    private @Nullable Runnable removeHook;

    public OpenWriters(Platform platform) {
        this.platform = platform;
    }

    /** Takes note of a change in a writer. */
    public synchronized void update(Writer writer, boolean holdsRows, boolean hasUntoldFailures) {
        mark(holding, writer, holdsRows);
        mark(failed, writer, hasUntoldFailures);
        releaseJvm = keep(releaseJvm, !holding.isEmpty(), platform::keepJvmAlive);
        removeHook = keep(removeHook, !holding.isEmpty() || !failed.isEmpty(), () -> platform.atExit(this::atExit));
    }

    private static void mark(Set<Writer> writers, Writer writer, boolean in) {
        if (in) {
            writers.add(writer);
        } else {
            writers.remove(writer);
        }
    }

    /** Starts or ends something as needed, and returns what ends it. */
    private static @Nullable Runnable keep(@Nullable Runnable end, boolean needed, Supplier<Runnable> start) {
        if (needed) return end != null ? end : start.get();
        if (end != null) end.run();
        return null;
    }

    private synchronized List<Writer> all() {
        return Stream.concat(holding.stream(), failed.stream()).distinct().toList();
    }

    private synchronized boolean hasUntoldFailures() {
        return !failed.isEmpty();
    }

    /** Stores what every writer holds, and then throws the first writer's failures, if any has some. */
    public void flush() {
        RuntimeException first = null;
        for (Writer writer : all()) {
            try {
                writer.drain();
            } catch (RuntimeException e) {
                if (first != null) first.addSuppressed(e);
                if (first == null) first = e;
            }
        }
        if (first != null) throw first;
    }

    /** It keeps to the real clock, and prints by itself, since the logging system is shutting down too. */
    private void atExit() {
        Platform real = Platform.SYSTEM;
        long start = real.nanoTime();
        long moved = start;
        for (long before = -1;
                real.nanoTime() - moved < STUCK_AT_EXIT.toNanos()
                        && real.nanoTime() - start < MOST_AT_EXIT.toNanos(); ) {
            long held = all().stream().mapToLong(Writer::hurry).sum();
            if (held == 0) break;
            if (held != before) moved = real.nanoTime();
            before = held;
            real.pause(Duration.ofMillis(20));
        }
        long stored = real.nanoTime();
        while (hasUntoldFailures() && real.nanoTime() - stored < TIME_TO_HEAR.toNanos()) {
            real.pause(Duration.ofMillis(20));
        }
        all().forEach(writer -> writer.losses().ifPresent(System.err::println));
    }
}
