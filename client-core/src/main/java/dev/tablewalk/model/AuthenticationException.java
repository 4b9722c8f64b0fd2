package dev.tablewalk.model;

/** The service refused the credential (401 or 403). The message says whether the clock is the likely cause. */
public final class AuthenticationException extends TableException {
    private static final long serialVersionUID = 1L;

    /** With a message and the facts. */
    public AuthenticationException(String message, Details details) {
        super(message, details, null);
    }
}
