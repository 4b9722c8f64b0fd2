package dev.tablewalk.model;

import org.jspecify.annotations.Nullable;

/**
 * No whole reply came in the time allowed: an attempt's timeout, the retry policy's deadline, or that of
 * {@code withTimeout}. Its code is {@code TimedOut}. If a write may have been applied, this is instead the cause of an
 * {@link OutcomeUnknownException}.
 */
public final class TableTimeoutException extends TableException {
    private static final long serialVersionUID = 1L;

    /** With a message and the facts. */
    public TableTimeoutException(String message, Details details, @Nullable Throwable cause) {
        super(message, details, cause);
    }
}
