package dev.tablewalk.internal.wire;

/** The values of {@code TableException.code()} that come from this library and not from the service. docs/errors.md lists them. */
public final class ErrorCodes {
    public static final String CONNECTION_FAILED = "ConnectionFailed";
    public static final String TIMED_OUT = "TimedOut";
    public static final String INTERRUPTED = "Interrupted";
    public static final String MALFORMED_REPLY = "MalformedReply";
    public static final String REPLY_TOO_LARGE = "ReplyTooLarge";
    public static final String NO_TOKEN = "NoToken";
    public static final String NOT_SENT = "NotSent";
    public static final String PAGING_LOOP = "PagingLoop";
    public static final String OUT_OF_ORDER = "OutOfOrder";

    private ErrorCodes() {}
}
