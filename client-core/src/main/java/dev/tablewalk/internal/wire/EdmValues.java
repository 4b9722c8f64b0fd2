package dev.tablewalk.internal.wire;

import dev.tablewalk.internal.text.Times;
import dev.tablewalk.model.EdmType;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.UUID;

/** Property values to and from their text on the wire. */
final class EdmValues {
    private EdmValues() {}

    static String format(Object value) {
        if (value instanceof Instant time) return Times.iso(time);
        return value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : value.toString();
    }

    /** Throws IllegalArgumentException or DateTimeException for text that is not of the type. */
    static Object parse(EdmType type, char[] text, int start, int length) {
        return switch (type) {
            case STRING -> new String(text, start, length);
            case INT32 -> Integer.valueOf(new String(text, start, length));
            case INT64 -> Long.valueOf(new String(text, start, length));
            case DATE_TIME -> Times.cut(Times.parse(text, start, length));
            case GUID -> guid(text, start, length);
            case BINARY -> Base64.getDecoder().decode(new String(text, start, length));
            case DOUBLE -> decimal(new String(text, start, length));
            case BOOLEAN ->
                switch (new String(text, start, length)) {
                    case "true" -> true;
                    case "false" -> false;
                    default -> throw new IllegalArgumentException();
                };
        };
    }

    private static Double decimal(String text) {
        return switch (text) {
            case "NaN" -> Double.NaN;
            case "Infinity", "INF" -> Double.POSITIVE_INFINITY;
            case "-Infinity", "-INF" -> Double.NEGATIVE_INFINITY;
            default -> {
                // Java would also take 1f, 0x1p3 and surrounding spaces.
                if (!text.chars().allMatch(c -> "0123456789+-.eE".indexOf(c) >= 0)) {
                    throw new IllegalArgumentException();
                }
                yield finite(Double.parseDouble(text));
            }
        };
    }

    /** A number too large for a Double must not pass for infinity. */
    static double finite(double number) {
        if (Double.isInfinite(number)) throw new IllegalArgumentException();
        return number;
    }

    /** Stricter than UUID.fromString, which takes 1-2-3-4-5. */
    private static UUID guid(char[] text, int start, int length) {
        if (length != 36) throw new IllegalArgumentException();
        long high = 0;
        long low = 0;
        for (int i = 0; i < 36; i++) {
            char c = text[start + i];
            if (i == 8 || i == 13 || i == 18 || i == 23) {
                if (c != '-') throw new IllegalArgumentException();
            } else if (i < 18) {
                high = high << 4 | HexFormat.fromHexDigit(c);
            } else {
                low = low << 4 | HexFormat.fromHexDigit(c);
            }
        }
        return new UUID(high, low);
    }
}
