package dev.tablewalk.model;

/** A cursor is damaged or belongs to another query. A web endpoint would answer 400. */
public final class InvalidCursorException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    /** With a message that names the cause. */
    public InvalidCursorException(String message) {
        super(message);
    }
}
