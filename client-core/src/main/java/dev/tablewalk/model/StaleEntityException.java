package dev.tablewalk.model;

/** The row has changed since it was read. Read it again, and apply your change to that. */
public final class StaleEntityException extends TableException {
    private static final long serialVersionUID = 1L;

    /** With a message and the facts. */
    public StaleEntityException(String message, Details details) {
        super(message, details, null);
    }
}
