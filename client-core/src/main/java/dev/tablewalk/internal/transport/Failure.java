package dev.tablewalk.internal.transport;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.wire.ErrorBody;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Why one attempt failed, and what follows from that. */
public final class Failure extends IOException {
    public static final String CONNECTION_FAILED = "ConnectionFailed";
    public static final String TIMED_OUT = "TimedOut";
    public static final String INTERRUPTED = "Interrupted";
    public static final String MALFORMED_REPLY = "MalformedReply";
    public static final String REPLY_TOO_LARGE = "ReplyTooLarge";
    public static final String NO_TOKEN = "NoToken";
    public static final String PAGING_LOOP = "PagingLoop";
    public static final String OUT_OF_ORDER = "OutOfOrder";

    private static final long serialVersionUID = 1L;

    final int status;
    final String code;
    final boolean retryable;
    /** Whether the service said no, so that a write is known not to have been applied. */
    final boolean refused;

    final int writeIndex;
    final Duration retryAfter;

    private Failure(
            int status,
            String code,
            String text,
            boolean retryable,
            boolean refused,
            int writeIndex,
            Duration retryAfter,
            @Nullable Throwable cause) {
        super(text, cause);
        this.status = status;
        this.code = code;
        this.retryable = retryable;
        this.refused = refused;
        this.writeIndex = writeIndex;
        this.retryAfter = retryAfter;
    }

    /** An error status, of a whole request or of one write in a batch. */
    static Failure answered(int status, Function<String, @Nullable String> header, byte[] body) {
        ErrorBody error = ErrorBody.parse(body);
        String code = error.code().isEmpty() ? requireNonNullElse(header.apply("x-ms-error-code"), "") : error.code();
        boolean unsure = status == 408 || (status >= 500 && status != 501 && status != 503 && status != 505);
        return new Failure(
                status,
                code.matches("\\w{1,80}") ? code : "",
                error.message(),
                unsure || status == 503 || status == 429,
                !unsure,
                error.writeIndex(),
                retryAfter(header),
                null);
    }

    /** No usable answer, for a reason on our side or on the way. */
    static Failure local(int status, String code, String text, @Nullable Throwable cause) {
        boolean retryable = code.equals(CONNECTION_FAILED) || code.equals(TIMED_OUT);
        return new Failure(status, code, text, retryable, false, -1, Duration.ZERO, cause);
    }

    private static Duration retryAfter(Function<String, @Nullable String> header) {
        String millis = requireNonNullElse(header.apply("x-ms-retry-after-ms"), "");
        String after = requireNonNullElse(
                header.apply(Signer.RETRY_AFTER), requireNonNullElse(header.apply("retry-after"), ""));
        // Capped at about thirty years, which keeps the arithmetic in range.
        if (millis.matches("\\d+(\\.\\d+)?")) {
            return Duration.ofMillis((long) Math.min(Double.parseDouble(millis), 1e12));
        }
        if (after.matches("\\d+")) return Duration.ofSeconds((long) Math.min(Double.parseDouble(after), 1e9));
        Instant now = httpDate(header.apply("date")).orElseGet(Instant::now);
        return httpDate(after).map(time -> Duration.between(now, time)).orElse(Duration.ZERO);
    }

    static Optional<Instant> httpDate(@Nullable String text) {
        if (text == null || text.isEmpty()) return Optional.empty();
        try {
            return Optional.of(DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }
}
