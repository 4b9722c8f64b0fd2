package dev.tablewalk.internal.wire;

import java.io.IOException;

/** Bytes that arrived whole, but are not what the protocol allows. Asking again is unlikely to help. */
public final class MalformedException extends IOException {
    private static final long serialVersionUID = 1L;

    public MalformedException(String message) {
        super(message);
    }
}
