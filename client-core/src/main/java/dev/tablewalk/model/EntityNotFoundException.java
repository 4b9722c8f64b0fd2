package dev.tablewalk.model;

/** The table exists, but the row to change does not. */
public final class EntityNotFoundException extends TableException {
    private static final long serialVersionUID = 1L;

    /** With a message and the facts. */
    public EntityNotFoundException(String message, Details details) {
        super(message, details, null);
    }
}
