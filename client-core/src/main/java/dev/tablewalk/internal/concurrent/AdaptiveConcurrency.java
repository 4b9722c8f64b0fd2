package dev.tablewalk.internal.concurrent;

import dev.tablewalk.http.RequestListener;

/** How many requests may be in flight: halved when the service is too busy, and raised slowly while it is not. Thread-safe. */
public final class AdaptiveConcurrency implements RequestListener {
    private final Platform platform;
    private final int most;
    private double limit;
    /** Requests sent before the last cut say nothing about the new limit. */
    private long lastCut;

    public AdaptiveConcurrency(Platform platform, int most) {
        this.platform = platform;
        lastCut = platform.nanoTime();
        this.most = most;
        this.limit = most;
    }

    public synchronized int limit() {
        return (int) limit;
    }

    @Override
    public synchronized void onAttempt(Attempt attempt) {
        long now = platform.nanoTime();
        if (attempt.errorCode().isEmpty()) {
            limit = Math.min(most, limit + 1 / limit);
        } else if ((attempt.throttled() || attempt.errorCode().equals("OperationTimedOut"))
                && now - attempt.duration().toNanos() - lastCut > 0) {
            limit = Math.max(1, limit / 2);
            lastCut = now;
        }
    }
}
