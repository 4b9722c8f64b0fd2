package dev.tablewalk.model;

/** A table of that name is still being deleted, which takes 40 seconds or more. */
public final class TableBeingDeletedException extends TableException {
    private static final long serialVersionUID = 1L;

    /** With a message and the facts. */
    public TableBeingDeletedException(String message, Details details) {
        super(message, details, null);
    }
}
