package dev.tablewalk.transfer;

import org.jspecify.annotations.Nullable;

/** A job cannot go on, for a reason other than the service's. Failures of the service stay {@code TableException}s. */
public final class TransferException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final TransferReason reason;

    TransferException(TransferReason reason, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    /** What went wrong, for a program to act on. */
    public TransferReason reason() {
        return reason;
    }
}
