package dev.tablewalk.model;

/** The service was still too busy (503 or 429) when the retries ran out. */
public final class ThrottledException extends TableException {
    private static final long serialVersionUID = 1L;

    /** With a message and the facts. */
    public ThrottledException(String message, Details details) {
        super(message, details, null);
    }
}
