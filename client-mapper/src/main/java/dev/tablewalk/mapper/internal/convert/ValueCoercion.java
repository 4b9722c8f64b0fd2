package dev.tablewalk.mapper.internal.convert;

import dev.tablewalk.spi.Texts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Fits a value that a caller gives for a field, in a filter or a key, to that field's type. */
public final class ValueCoercion {
    private ValueCoercion() {}

    /**
     * A caller's value as the field's boxed type. Numbers convert if nothing is lost, an enum may be given by name, and a record of one component by that.
     *
     * @throws IllegalArgumentException naming the field and both types
     */
    public static Object coerce(@Nullable Object value, Class<?> type, String field) {
        if (value != null && type.isInstance(value)) return value;
        Optional<ValueRecord> record = ValueRecord.of(type);
        if (value != null && record.isPresent()) {
            return record.get().wrap(coerce(value, record.get().boxedContent(), field));
        }
        try {
            if (type.isEnum() && value instanceof String name) return BuiltInConverters.constant(type, name);
            if (value instanceof Number number) return exactly(new BigDecimal(number.toString()), type);
        } catch (ArithmeticException | IllegalArgumentException e) {
            throw mismatch(value, type, field, e);
        }
        throw mismatch(value, type, field, null);
    }

    /** A stored number as another of the stored types. It throws if that would change it. */
    public static Object storedAs(Number number, Class<?> type) {
        if (number instanceof Integer && type == Long.class) return number.longValue();
        double real = number.doubleValue();
        BigDecimal exact = !Double.isFinite(real)
                ? null
                : number instanceof Double ? new BigDecimal(real) : BigDecimal.valueOf(number.longValue());
        try {
            if (exact != null && type != Double.class) return exactly(exact, type);
            if (exact != null && new BigDecimal(real).compareTo(exact) == 0) return real;
        } catch (ArithmeticException doesNotFit) {
            // Reported below.
        }
        throw new IllegalArgumentException("the field cannot hold it; widen the field");
    }

    static Object exactly(BigDecimal number, Class<?> type) {
        if (type == Long.class) return number.longValueExact();
        if (type == Integer.class) return number.intValueExact();
        if (type == Short.class) return number.shortValueExact();
        if (type == Byte.class) return number.byteValueExact();
        if (type == BigInteger.class) return number.toBigIntegerExact();
        if (type == BigDecimal.class) return number;
        Object near = type == Float.class ? (Object) number.floatValue() : (Object) number.doubleValue();
        if (!type.isInstance(near) || new BigDecimal(near.toString()).compareTo(number) != 0) {
            throw new ArithmeticException();
        }
        return near;
    }

    private static IllegalArgumentException mismatch(
            @Nullable Object value, Class<?> type, String field, @Nullable Throwable cause) {
        return new IllegalArgumentException(
                field + " has the type " + type.getSimpleName() + ", but was given "
                        + (value == null
                                ? "null"
                                : "the " + value.getClass().getSimpleName() + " " + Texts.quote(value)),
                cause);
    }
}
