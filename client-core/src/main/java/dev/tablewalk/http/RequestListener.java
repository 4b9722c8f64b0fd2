package dev.tablewalk.http;

import java.time.Duration;

/**
 * Hears of each attempt as it ends, on the thread that made it, which may be one of the library's. It must be
 * thread-safe and quick. What it throws is logged and otherwise ignored.
 */
@FunctionalInterface
public interface RequestListener {
    /** Called once for each attempt, failed or not. */
    void onAttempt(Attempt attempt);

    /**
     * One request and its reply. It holds no secret, key or value.
     *
     * @param operation such as {@code query}, {@code insert} or {@code transact}; docs/observability.md lists them
     * @param table empty for an operation on the whole account
     * @param number 1 for the first try
     * @param status the HTTP status, or 0 if no reply came; for a failed transaction, that of the failed write
     * @param errorCode empty if and only if the attempt succeeded
     * @param rows rows read or written
     * @param requestId the service's id for it, or empty
     * @param willRetry whether another attempt is to follow
     */
    record Attempt(
            String operation,
            String table,
            int number,
            int status,
            String errorCode,
            Duration duration,
            int rows,
            long bytesSent,
            long bytesReceived,
            String requestId,
            boolean willRetry) {
        /** Whether the service refused it for being too busy. */
        public boolean throttled() {
            return status == 503 || status == 429;
        }
    }
}
