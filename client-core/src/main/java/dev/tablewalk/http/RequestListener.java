package dev.tablewalk.http;

import java.time.Duration;

/**
 * Hears of each attempt as it ends, on the thread that made it, which may be one of the library's. It must be
 * thread-safe and quick. What it throws is logged and otherwise ignored.
 *
 * <pre>{@code
 * builder.listener(attempt -> log.debug(attempt.operation() + " took " + attempt.duration()));
 * }</pre>
 */
@FunctionalInterface
public interface RequestListener {
    /** Called once for each attempt, failed or not. */
    void onAttempt(Attempt attempt);

    /** Called just before each attempt, on the thread that will call {@link #onAttempt}. It lets you count the requests in flight. */
    default void onAttemptStart(String operation, String table) {}

    /** One request and its reply. Immutable. It holds no secret, key or value. */
    interface Attempt {
        /** Such as {@code query}, {@code insert} or {@code transact}; docs/live-account.md#observability lists them. */
        String operation();

        /** Empty for an operation on the whole account. */
        String table();

        /** 1 for the first try. */
        int number();

        /** The HTTP status, or 0 if no reply came; for a failed transaction, that of the failed write. */
        int status();

        /** Empty if and only if the attempt succeeded. */
        String errorCode();

        /** Until the reply was read whole. */
        Duration duration();

        /** Rows read or written. */
        int rows();

        /** The size of the request's body. */
        long bytesSent();

        /** How much of the reply's body was read. */
        long bytesReceived();

        /** The service's id for it, or empty. */
        String requestId();

        /** Whether another attempt is to follow. */
        boolean willRetry();

        /** Whether the service refused it for being too busy. */
        default boolean throttled() {
            return status() == 503 || status() == 429;
        }
    }
}
