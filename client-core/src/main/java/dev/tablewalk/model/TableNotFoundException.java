package dev.tablewalk.model;

/** The table does not exist. */
public final class TableNotFoundException extends TableException {
    private static final long serialVersionUID = 1L;

    /** With a message and the facts. */
    public TableNotFoundException(String message, Details details) {
        super(message, details, null);
    }
}
