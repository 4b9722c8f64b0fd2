package dev.tablewalk.keys;

import dev.tablewalk.internal.text.Text;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The encodings of numbers and UUIDs. */
final class NumberCodecs {
    private static final long TEN_TO_THE_10 = 10_000_000_000L;
    /** Fits a long only as an unsigned number. */
    private static final long TEN_TO_THE_19 = Long.parseUnsignedLong("10000000000000000000");

    private NumberCodecs() {}

    static KeyCodec<Long> padded(int width) {
        if (width < 1 || width > 19) {
            throw new IllegalArgumentException("The width must be from 1 to 19 digits, not " + width);
        }
        String name = "Keys.padded(" + width + ")";
        Function<Long, String> writer = value -> {
            String digits = value.toString();
            if (value < 0) {
                throw new IllegalArgumentException(
                        value + " is negative and does not fit " + name + "; use Keys.int64()");
            }
            if (digits.length() > width) {
                throw new IllegalArgumentException(value + " has " + digits.length() + " digits and does not fit "
                        + name + "; use a greater width, which means rewriting the stored keys");
            }
            return Text.zeroPad(digits, width);
        };
        return new FixedCodec<>(name, "9".repeat(width), writer, Long::valueOf, false);
    }

    static KeyCodec<Integer> int32() {
        return new FixedCodec<>(
                "Keys.int32()",
                "9".repeat(11),
                value -> signed(value, TEN_TO_THE_10, 10),
                key -> Math.toIntExact(unsign(key, TEN_TO_THE_10)),
                false);
    }

    static KeyCodec<Long> int64() {
        return new FixedCodec<>(
                "Keys.int64()",
                "9".repeat(20),
                value -> signed(value, TEN_TO_THE_19, 19),
                key -> unsign(key, TEN_TO_THE_19),
                false);
    }

    /** A sign digit, then the number itself or its ten's complement, so that people can read the usual case. */
    private static String signed(long value, long modulus, int width) {
        return (value < 0 ? "0" : "1")
                + Text.zeroPad(Long.toUnsignedString(value < 0 ? modulus + value : value), width);
    }

    private static long unsign(String key, long modulus) {
        long digits = Long.parseUnsignedLong(key.substring(1));
        long value = key.charAt(0) == '0' ? digits - modulus : digits;
        if (key.charAt(0) != (value < 0 ? '0' : '1')) throw new IllegalArgumentException();
        return value;
    }

    static KeyCodec<Double> float64() {
        return new FixedCodec<>(
                "Keys.float64()", "f".repeat(16), NumberCodecs::writeDouble, NumberCodecs::readDouble, false);
    }

    private static String writeDouble(double value) {
        long bits = Double.doubleToLongBits(value);
        return HexFormat.of().toHexDigits(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE);
    }

    private static double readDouble(String key) {
        long sortable = HexFormat.fromHexDigitsToLong(key);
        long bits = sortable < 0 ? sortable ^ Long.MIN_VALUE : ~sortable;
        double value = Double.longBitsToDouble(bits);
        if (Double.doubleToLongBits(value) != bits) throw new IllegalArgumentException();
        return value;
    }

    static KeyCodec<UUID> uuid(Keys.UuidSpelling spelling) {
        boolean upper =
                spelling == Keys.UuidSpelling.UPPER_CASE || spelling == Keys.UuidSpelling.UPPER_CASE_WITHOUT_HYPHENS;
        boolean hyphens = spelling == Keys.UuidSpelling.UPPER_CASE;
        UnaryOperator<String> spell =
                text -> (upper ? text.toUpperCase(Locale.ROOT) : text).replace("-", hyphens ? "-" : "");
        Function<String, UUID> reader = key -> {
            String digits = key.replace("-", "");
            return new UUID(
                    HexFormat.fromHexDigitsToLong(digits, 0, 16), HexFormat.fromHexDigitsToLong(digits, 16, 32));
        };
        return new FixedCodec<>(
                "Keys.uuid(" + spelling + ")",
                spell.apply("ffffffff-ffff-ffff-ffff-ffffffffffff"),
                id -> spell.apply(id.toString()),
                reader,
                false);
    }

    static KeyCodec<UUID> uuid() {
        return new FixedCodec<>(
                "Keys.uuid()", "ffffffff-ffff-ffff-ffff-ffffffffffff", UUID::toString, UUID::fromString, false);
    }
}
