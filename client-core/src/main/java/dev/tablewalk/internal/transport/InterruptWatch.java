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
    private final Map<Call, Thread> calls = new ConcurrentHashMap<>();
    private final AtomicBoolean running = new AtomicBoolean();

    void add(Call call) {
        calls.put(call, Thread.currentThread());
        if (!running.getAndSet(true)) {
            Platform.threads("tablewalk-interrupt-watch").newThread(this::run).start();
        }
    }

    void remove(Call call) {
        calls.remove(call);
    }

    private void run() {
        do {
            for (int idle = 0; idle < 40; idle = calls.isEmpty() ? idle + 1 : 0) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PERIOD_MILLIS));
                calls.forEach((call, thread) -> {
                    if (thread.isInterrupted()) call.cancel();
                });
            }
            running.set(false);
            // A call added just now saw the flag still set, and counts on this thread.
        } while (!calls.isEmpty() && !running.getAndSet(true));
    }
}
