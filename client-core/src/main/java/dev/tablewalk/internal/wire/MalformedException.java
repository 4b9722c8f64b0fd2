package dev.tablewalk.internal.wire;

import dev.tablewalk.model.EntityKey;
import java.io.IOException;

/** Bytes that arrived whole, but are not what the protocol allows. Asking again is unlikely to help. */
public final class MalformedException extends IOException {
    private static final long serialVersionUID = 1L;

    private final EntityKey key;
    private final String member;

    public MalformedException(String message) {
        this(message, new EntityKey("", ""), "");
    }

    MalformedException(String message, EntityKey key, String member) {
        super(message);
        this.key = key;
        this.member = member;
    }

    /** As much of the row's key as had been read. */
    public EntityKey key() {
        return key;
    }

    /** The member at fault, or empty. */
    public String member() {
        return member;
    }
}
