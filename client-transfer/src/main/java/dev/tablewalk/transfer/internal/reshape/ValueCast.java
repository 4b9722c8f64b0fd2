package dev.tablewalk.transfer.internal.reshape;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.spi.Texts;
import dev.tablewalk.transfer.internal.cells.CellParser;
import dev.tablewalk.transfer.internal.io.Display;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives a value another type, if that loses nothing. */
public final class ValueCast {
    private static final Pattern LEADING_ZERO = Pattern.compile("\\s*[+-]?0\\d");

    private ValueCast() {}

    /** Throws an IllegalArgumentException that says what would be lost. The parser reads a value that is text. */
    public static Object to(EdmType type, Object value, CellParser parser) {
        if (type.javaType() == value.getClass()) return value;
        if (type == EdmType.STRING) return Display.value(value);
        if (value instanceof String text) return fromText(type, text, parser);
        BigDecimal number = exactly(value);
        if (number == null || type == EdmType.DATE_TIME || type == EdmType.GUID || type == EdmType.BINARY) {
            throw refused(type, value, "");
        }
        try {
            if (type == EdmType.INT32) return number.intValueExact();
            if (type == EdmType.INT64) return number.longValueExact();
        } catch (ArithmeticException e) {
            throw refused(type, value, " without changing");
        }
        Object cast = type == EdmType.DOUBLE ? (Object) number.doubleValue() : (Object) (number.signum() != 0);
        if (number.compareTo(requireNonNull(exactly(cast))) != 0) throw refused(type, value, " without changing");
        return cast;
    }

    private static @Nullable BigDecimal exactly(Object value) {
        if (value instanceof Boolean flag) return flag ? BigDecimal.ONE : BigDecimal.ZERO;
        if (value instanceof Double number) return Double.isFinite(number) ? new BigDecimal(number) : null;
        return value instanceof Number whole ? BigDecimal.valueOf(whole.longValue()) : null;
    }

    private static Object fromText(EdmType type, String text, CellParser parser) {
        Object value = parser.parse(type, text);
        if (value instanceof Number && hasLeadingZero(text)) {
            throw refused(type, text, " without losing its leading zeros");
        }
        if (value instanceof Double number && !parser.keepsEveryDigit(text, number)) {
            throw refused(type, text, " without losing digits");
        }
        if (value instanceof Instant time && !Texts.cutTime(time).equals(time)) {
            throw refused(type, text, " without losing digits");
        }
        return value;
    }

    static boolean hasLeadingZero(String text) {
        return LEADING_ZERO.matcher(text).lookingAt();
    }

    private static IllegalArgumentException refused(EdmType type, Object value, String why) {
        return new IllegalArgumentException("the " + Display.type(value) + " " + Display.quote(Display.value(value))
                + " cannot become an " + type + why);
    }
}
