package dev.tablewalk.model;

/** An insert met a row with the same keys. */
public final class EntityExistsException extends TableException {
    private static final long serialVersionUID = 1L;

    /** With a message and the facts. */
    public EntityExistsException(String message, Details details) {
        super(message, details, null);
    }
}
