package dev.tablewalk.model;

import java.io.Serializable;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A failure of the service or of the way to it. For a write, every one but {@link OutcomeUnknownException} means that
 * nothing was changed. No message holds a secret.
 */
public class TableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Details details;

    /**
     * The facts of a failure, for those who make one.
     *
     * @param status the HTTP status, or 0 if no reply came
     * @param code the service's error code, one of this library's, or empty
     * @param writeIndex the failed write's place in its transaction, or -1
     */
    public record Details(
            int status,
            String code,
            @Nullable String requestId,
            int attempts,
            @Nullable EntityKey key,
            int writeIndex) implements Serializable {
        /** For a failure that concerns no one row. */
        public Details(int status, String code) {
            this(status, code, null, 1, null, -1);
        }
    }

    /** With a message and the facts. */
    public TableException(String message, Details details, @Nullable Throwable cause) {
        super(message, cause);
        this.details = details;
    }

    /** The HTTP status, or 0 if no reply came. For a transaction it is that of the failed write. */
    public int status() {
        return details.status;
    }

    /** The service's error code, one of this library's (see docs/errors.md), or empty if the reply gave none. */
    public String code() {
        return details.code;
    }

    /** The id that Microsoft's support asks for. */
    public Optional<String> requestId() {
        return Optional.ofNullable(details.requestId);
    }

    /** How often the request was tried. */
    public int attempts() {
        return details.attempts;
    }

    /** The row concerned, if the failure is known to concern one. */
    public Optional<EntityKey> key() {
        return Optional.ofNullable(details.key);
    }

    /** Which write of a transaction failed, from zero, if the service said. */
    public OptionalInt writeIndex() {
        return details.writeIndex < 0 ? OptionalInt.empty() : OptionalInt.of(details.writeIndex);
    }
}
