package dev.tablewalk.model;

import org.jspecify.annotations.Nullable;

/** A write may or may not have been applied: an attempt got no answer, and no later one succeeded. Read the row to decide what to do. The cause is the last failure, which may be the echo of our own first attempt. */
public final class OutcomeUnknownException extends TableException {
    private static final long serialVersionUID = 1L;

    /** With a message and the facts. */
    public OutcomeUnknownException(String message, Details details, @Nullable Throwable cause) {
        super(message, details, cause);
    }
}
