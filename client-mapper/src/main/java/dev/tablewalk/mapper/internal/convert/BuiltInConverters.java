package dev.tablewalk.mapper.internal.convert;

import dev.tablewalk.mapper.Converter;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The built-in rules for storing values. They are stored data and never change; docs/mapping.md lists them. */
public final class BuiltInConverters {

    /** azure-storage stores these as it does a byte array. */
    public static final Converter<Byte[], byte[]> BOXED_BYTES = new FunctionConverter<>(
            byte[].class,
            boxed -> {
                byte[] bytes = new byte[boxed.length];
                for (int i = 0; i < bytes.length; i++) bytes[i] = boxed[i];
                return bytes;
            },
            bytes -> IntStream.range(0, bytes.length).mapToObj(i -> bytes[i]).toArray(Byte[]::new),
            false);

    private BuiltInConverters() {}

    /** The rule for a boxed type, or null if there is none. */
    public static @Nullable Converter<?, ?> forType(Class<?> type) {
        for (EdmType edm : EdmType.values()) {
            if (edm.javaType() == type) return same(type);
        }
        if (type.isEnum()) {
            return new FunctionConverter<Enum<?>, String>(
                    String.class, Enum::name, name -> constant(type, name), false);
        }
        return switch (type.getName()) {
            case "java.lang.Short" ->
                new FunctionConverter<Short, Integer>(
                        Integer.class,
                        Short::intValue,
                        n -> BigDecimal.valueOf(n).shortValueExact(),
                        true);
            case "java.lang.Byte" ->
                new FunctionConverter<Byte, Integer>(
                        Integer.class,
                        Byte::intValue,
                        n -> BigDecimal.valueOf(n).byteValueExact(),
                        true);
            case "java.lang.Float" ->
                new FunctionConverter<Float, Double>(
                        Double.class, Float::doubleValue, BuiltInConverters::exactFloat, true);
            case "java.lang.Character" -> text(BuiltInConverters::character, true);
            case "java.math.BigDecimal" -> text(BigDecimal::new, false);
            case "java.math.BigInteger" -> text(BigInteger::new, false);
            case "java.time.LocalDate" -> text(LocalDate::parse, true);
            case "java.time.LocalTime" -> text(LocalTime::parse, true);
            case "java.time.LocalDateTime" -> text(LocalDateTime::parse, true);
            // YearMonth prints a five-digit year without the sign that its own parser wants.
            case "java.time.YearMonth" ->
                text(month -> YearMonth.parse(month.indexOf('-') > 4 ? "+" + month : month), true);
            case "java.time.MonthDay" -> text(MonthDay::parse, true);
            case "java.time.Year" ->
                new FunctionConverter<Year, Integer>(Integer.class, Year::getValue, Year::of, true);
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
        return new FunctionConverter<V, V>(type, Function.identity(), Function.identity(), true);
    }

    private static <V> Converter<V, String> text(Function<String, V> parse, boolean keepsOrder) {
        return new FunctionConverter<V, String>(String.class, Object::toString, parse, keepsOrder);
    }

    @SuppressWarnings("unchecked") // The caller has checked that the type is an enum.
    public static <E extends Enum<E>> Enum<?> constant(Class<?> type, String name) {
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

    /** Reads the text of a {@code @Default}. */
    public static Object parseDefault(Class<?> storedType, String text) {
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
}
