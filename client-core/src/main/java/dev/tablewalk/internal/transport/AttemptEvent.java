package dev.tablewalk.internal.transport;

import dev.tablewalk.http.RequestListener;
import java.time.Duration;

/** What listeners get. They see only an interface, so that a later release can tell them more. */
public record AttemptEvent(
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
        boolean willRetry)
        implements RequestListener.Attempt {}
