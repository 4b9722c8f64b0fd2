package dev.tablewalk.model;

/** A table of that name exists already. */
public final class TableExistsException extends TableException {
    private static final long serialVersionUID = 1L;

    /** With a message and the facts. */
    public TableExistsException(String message, Details details) {
        super(message, details, null);
    }
}
