package dev.tablewalk.model;

import org.jspecify.annotations.Nullable;

/** A row arrived safely, but does not hold what the program expects. Asking again will not help. */
public final class EntityDataException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final EntityKey key;
    private final String property;

    /** With the row and the property at fault. */
    public EntityDataException(EntityKey key, String property, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.key = key;
        this.property = property;
    }

    /** The row. */
    public EntityKey key() {
        return key;
    }

    /** The property's stored name; empty if the row as a whole was refused. */
    public String property() {
        return property;
    }
}
