package dev.tablewalk.internal.transport;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.auth.SigningInterceptor;
import dev.tablewalk.internal.wire.ErrorBody;
import dev.tablewalk.internal.wire.ErrorCodes;
import dev.tablewalk.model.TableException;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Why one attempt failed. {@link RetryRules} says what follows from that. */
final class AttemptFailure extends IOException {

    private static final long serialVersionUID = 1L;

    final int status;
    final String code;

    /** Whether the status is an error that the service sent, with its whole body. */
    final boolean answered;

    final int writeIndex;
    final Duration retryAfter;

    private AttemptFailure(
            int status,
            String code,
            String text,
            boolean answered,
            int writeIndex,
            Duration retryAfter,
            @Nullable Throwable cause) {
        super(text, cause);
        this.status = status;
        this.code = code;
        this.answered = answered;
        this.writeIndex = writeIndex;
        this.retryAfter = retryAfter;
    }

    /** An error status, of a whole request or of one write in a batch. */
    static AttemptFailure answered(int status, Function<String, @Nullable String> header, byte[] body, Instant now) {
        ErrorBody error = ErrorBody.parse(body);
        String code = error.code().isEmpty() ? requireNonNullElse(header.apply("x-ms-error-code"), "") : error.code();

        return new AttemptFailure(
                status,
                code.matches("\\w{1,80}") ? code : "",
                error.message(),
                true,
                error.writeIndex(),
                retryAfter(header, now),
                null);
    }

    /** No usable answer, for a reason on our side or on the way. */
    static AttemptFailure local(int status, String code, String text, @Nullable Throwable cause) {

        return new AttemptFailure(status, code, text, false, -1, Duration.ZERO, cause);
    }

    /** An exception from other code than the HTTP client's. */
    static AttemptFailure of(RuntimeException thrown) {
        return local(
                0,
                thrown instanceof TableException ours ? ours.code() : ErrorCodes.CONNECTION_FAILED,
                thrown.toString(),
                thrown);
    }

    private static Duration retryAfter(Function<String, @Nullable String> header, Instant ourTime) {
        String millis = requireNonNullElse(header.apply("x-ms-retry-after-ms"), "");
        String after = requireNonNullElse(
                header.apply(SigningInterceptor.RETRY_AFTER), requireNonNullElse(header.apply("retry-after"), ""));
        // Capped at about thirty years, which keeps the arithmetic in range.
        if (millis.matches("\\d+(\\.\\d+)?")) {
            return Duration.ofMillis((long) Math.min(Double.parseDouble(millis), 1e12));
        }
        if (after.matches("\\d+")) return Duration.ofSeconds((long) Math.min(Double.parseDouble(after), 1e9));
        Instant now = httpDate(header.apply("date")).orElse(ourTime);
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
