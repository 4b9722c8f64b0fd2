package dev.tablewalk.model;

/** A checkpoint is damaged or belongs to another query. It has been left as it was. */
public final class InvalidCheckpointException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    /** With a message that names the cause. */
    public InvalidCheckpointException(String message) {
        super(message);
    }
}
