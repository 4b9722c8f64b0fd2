package dev.tablewalk.mapper;

import dev.tablewalk.internal.text.Text;
import dev.tablewalk.model.EdmType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Base64;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The built-in rules for storing values. They are stored data and never change; docs/mapping.md lists them. */
final class Converters {
    record Simple<V, S>(
            Class<S> storedType,
            Function<? super V, ? extends S> down,
            Function<? super S, ? extends V> up,
            boolean keepsOrder)
            implements Converter<V, S> {
        @Override
        public S toStored(V value) {
            return down.apply(value);
        }

        @Override
        public V fromStored(S stored) {
            return up.apply(stored);
        }
    }

    private Converters() {}

    /** The rule for a boxed type, or null if there is none. */
    static @Nullable Converter<?, ?> builtIn(Class<?> type) {
        for (EdmType edm : EdmType.values()) {
            if (edm.javaType() == type) return same(type);
        }
        if (type.isEnum()) {
            return new Simple<Enum<?>, String>(String.class, Enum::name, name -> constant(type, name), false);
        }
        return switch (type.getName()) {
            case "java.lang.Short" ->
                new Simple<Short, Integer>(
                        Integer.class,
                        Short::intValue,
                        n -> BigDecimal.valueOf(n).shortValueExact(),
                        true);
            case "java.lang.Byte" ->
                new Simple<Byte, Integer>(
                        Integer.class,
                        Byte::intValue,
                        n -> BigDecimal.valueOf(n).byteValueExact(),
                        true);
            case "java.lang.Float" ->
                new Simple<Float, Double>(Double.class, Float::doubleValue, Converters::exactFloat, true);
            case "java.lang.Character" -> text(Converters::character, true);
            case "java.math.BigDecimal" -> text(BigDecimal::new, false);
            case "java.math.BigInteger" -> text(BigInteger::new, false);
            case "java.time.LocalDate" -> text(LocalDate::parse, true);
            case "java.time.LocalTime" -> text(LocalTime::parse, true);
            case "java.time.LocalDateTime" -> text(LocalDateTime::parse, true);
            // YearMonth prints a five-digit year without the sign that its own parser wants.
            case "java.time.YearMonth" ->
                text(month -> YearMonth.parse(month.indexOf('-') > 4 ? "+" + month : month), true);
            case "java.time.MonthDay" -> text(MonthDay::parse, true);
            case "java.time.Year" -> new Simple<Year, Integer>(Integer.class, Year::getValue, Year::of, true);
            case "java.time.OffsetDateTime" -> text(OffsetDateTime::parse, false);
            case "java.time.OffsetTime" -> text(OffsetTime::parse, false);
            case "java.time.ZonedDateTime" -> text(ZonedDateTime::parse, false);
            case "java.time.Duration" -> text(Duration::parse, false);
            case "java.time.Period" -> text(Period::parse, false);
            case "java.time.ZoneId" -> text(ZoneId::of, false);
            case "java.time.ZoneOffset" -> text(ZoneOffset::of, false);
            default -> null;
        };
    }

    private static <V> Converter<V, V> same(Class<V> type) {
        return new Simple<V, V>(type, Function.identity(), Function.identity(), true);
    }

    private static <V> Converter<V, String> text(Function<String, V> parse, boolean keepsOrder) {
        return new Simple<V, String>(String.class, Object::toString, parse, keepsOrder);
    }

    @SuppressWarnings("unchecked") // The caller has checked that the type is an enum.
    static <E extends Enum<E>> Enum<?> constant(Class<?> type, String name) {
        try {
            return Enum.valueOf((Class<E>) type, name);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "the known names are "
                            + Stream.of(type.getEnumConstants())
                                    .map(c -> ((Enum<?>) c).name())
                                    .toList(),
                    e);
        }
    }

    private static Float exactFloat(Double number) {
        if (!number.equals((double) number.floatValue())) throw new IllegalArgumentException("a float would round it");
        return number.floatValue();
    }

    private static Character character(String text) {
        if (text.length() != 1) throw new IllegalArgumentException("it is not one character");
        return text.charAt(0);
    }

    /** Reads the text of a {@link Default}. */
    static Object parse(Class<?> storedType, String text) {
        if (storedType == Integer.class) return Integer.valueOf(text);
        if (storedType == Long.class) return Long.valueOf(text);
        if (storedType == Double.class) return Double.valueOf(text);
        if (storedType == Instant.class) return Instant.parse(text);
        if (storedType == UUID.class) return UUID.fromString(text);
        if (storedType == byte[].class) return Base64.getDecoder().decode(text);
        if (storedType != Boolean.class) return text;
        if (!text.equals("true") && !text.equals("false")) {
            throw new IllegalArgumentException("it is neither true nor false");
        }
        return Boolean.valueOf(text);
    }

    /**
     * A caller's value as the field's boxed type. Numbers convert if nothing is lost, and an enum may be given by name.
     *
     * @throws IllegalArgumentException naming the field and both types
     */
    static Object coerce(@Nullable Object value, Class<?> type, String field) {
        if (value != null && type.isInstance(value)) return value;
        try {
            if (type.isEnum() && value instanceof String name) return constant(type, name);
            if (value instanceof Number number) return exactly(new BigDecimal(number.toString()), type);
        } catch (ArithmeticException | IllegalArgumentException e) {
            throw mismatch(value, type, field, e);
        }
        throw mismatch(value, type, field, null);
    }

    private static Object exactly(BigDecimal number, Class<?> type) {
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
                                : "the " + value.getClass().getSimpleName() + " " + Text.quote(value)),
                cause);
    }
}
