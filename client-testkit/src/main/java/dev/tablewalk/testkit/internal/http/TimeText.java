package dev.tablewalk.testkit.internal.http;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The spellings of a time outside an entity. */
public final class TimeText {
    public static final DateTimeFormatter HTTP_DATE = DateTimeFormatter.ofPattern(
                    "EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
            .withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter SEVEN_DIGITS = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private TimeText() {}

    public static String withSevenDigits(Instant time) {
        return SEVEN_DIGITS.format(time);
    }

    /** A time in a signature or a policy, which may be a date alone. Throws a DateTimeException. */
    public static Instant parse(String text) {
        return OffsetDateTime.parse(text.contains("T") ? text : text + "T00:00Z")
                .toInstant();
    }
}
