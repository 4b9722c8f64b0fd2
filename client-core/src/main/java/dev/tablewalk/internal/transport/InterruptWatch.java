package dev.tablewalk.internal.transport;

import dev.tablewalk.internal.concurrent.Platform;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import okhttp3.Call;

/**
 * Cancels a call whose thread is interrupted, since a blocked socket read does not notice by itself. It watches real
 * sockets, so it keeps to the real clock.
 */
final class InterruptWatch {
    private static final long PERIOD_MILLIS = 50;
    private static final Map<Call, Thread> CALLS = new ConcurrentHashMap<>();
    private static final AtomicBoolean RUNNING = new AtomicBoolean();

    private InterruptWatch() {}

    static void add(Call call) {
        CALLS.put(call, Thread.currentThread());
        if (!RUNNING.getAndSet(true)) {
            Platform.threads("tablewalk-interrupt-watch")
                    .newThread(InterruptWatch::run)
                    .start();
        }
    }

    static void remove(Call call) {
        CALLS.remove(call);
    }

    private static void run() {
        do {
            for (int idle = 0; idle < 40; idle = CALLS.isEmpty() ? idle + 1 : 0) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PERIOD_MILLIS));
                CALLS.forEach((call, thread) -> {
                    if (thread.isInterrupted()) call.cancel();
                });
            }
            RUNNING.set(false);
            // A call added just now saw the flag still set, and counts on this thread.
        } while (!CALLS.isEmpty() && !RUNNING.getAndSet(true));
    }
}
