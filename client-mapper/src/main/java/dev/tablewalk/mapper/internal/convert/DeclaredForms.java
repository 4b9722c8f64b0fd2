package dev.tablewalk.mapper.internal.convert;

import dev.tablewalk.mapper.Converter;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.spi.Texts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** The stored types that {@code @Stored} can choose. They are stored data and never change; docs/shared-tables.md lists them. */
final class DeclaredForms {
    private static final Set<Class<?>> NUMBERS = Set.of(
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            BigInteger.class,
            BigDecimal.class);

    private DeclaredForms() {}

    /** Null if the type cannot be stored so. */
    static @Nullable StoredForm find(Class<?> type, EdmType stored) {
        DateType date = DateType.of(type);
        if (date != null) return date(type, date, stored);
        if (type == Duration.class) return duration(stored);
        if (type.isEnum() && (stored == EdmType.INT32 || stored == EdmType.INT64)) return enumNumber(type, stored);
        if (type == UUID.class && stored == EdmType.STRING) {
            return StoredForm.<UUID, String>of(String.class, UUID::toString, DeclaredForms::uuid, false, false);
        }
        Converter<?, ?> usual = BuiltInConverters.forType(type);
        if (usual != null
                && usual.storedType() == stored.javaType()
                && !(NUMBERS.contains(type) && stored == EdmType.STRING)) {
            return StoredForm.of(usual, true);
        }
        return NUMBERS.contains(type) ? number(type, stored) : null;
    }

    /** What a value is compared by, where its stored forms may differ; or null if its one stored form serves. */
    static @Nullable Function<Object, BigDecimal> rank(Class<?> type) {
        DateType date = DateType.of(type);
        if (date != null) {
            return value -> seconds(Duration.between(
                    Instant.EPOCH, Texts.cutTime(date.toInstant().apply(value))));
        }
        if (type == Duration.class) return value -> seconds(TimeSpans.ofTicks(TimeSpans.ticks((Duration) value)));
        if (type.isEnum()) return value -> BigDecimal.valueOf(numberOf(value));
        return type == BigDecimal.class || type == BigInteger.class || type == Long.class || type == Integer.class
                ? value -> new BigDecimal(value.toString())
                : null;
    }

    private static BigDecimal seconds(Duration duration) {
        return BigDecimal.valueOf(duration.getSeconds()).add(BigDecimal.valueOf(duration.getNano(), 9));
    }

    private static @Nullable StoredForm date(Class<?> type, DateType date, EdmType stored) {
        // A java.util.Date drops what is finer than a millisecond.
        if (stored == EdmType.DATE_TIME) {
            return StoredForm.of(Instant.class, date.toInstant(), date.ofInstant(), true, type != Date.class);
        }
        if (stored != EdmType.STRING) return null;
        Converter<?, ?> usual = BuiltInConverters.forType(type);
        if (usual != null && usual.storedType() == String.class) return StoredForm.of(usual, false);
        return StoredForm.<Object, String>of(
                String.class,
                value -> date.toInstant().apply(value).toString(),
                text -> date.ofInstant().apply(Texts.parseTime(text)),
                false,
                false);
    }

    private static @Nullable StoredForm duration(EdmType stored) {
        return switch (stored) {
            case STRING -> StoredForm.of(String.class, TimeSpans::text, TimeSpans::parse, false, false);
            case INT64 -> StoredForm.of(Long.class, TimeSpans::ticks, TimeSpans::ofTicks, true, true);
            default -> null;
        };
    }

    private static StoredForm enumNumber(Class<?> type, EdmType stored) {
        Map<Long, Object> constants = new TreeMap<>();
        for (Object constant : type.getEnumConstants()) {
            Object other = constants.put((long) numberOf(constant), constant);
            if (other != null) throw new IllegalArgumentException(other + " and " + constant + " have the same number");
        }
        Function<Number, Object> up = number -> Optional.ofNullable(constants.get(number.longValue()))
                .orElseThrow(() -> new IllegalArgumentException("the known numbers are " + constants));
        return stored == EdmType.INT32
                ? StoredForm.<Object, Integer>of(Integer.class, DeclaredForms::numberOf, up::apply, true, true)
                : StoredForm.<Object, Long>of(Long.class, constant -> (long) numberOf(constant), up::apply, true, true);
    }

    @SuppressWarnings("EnumOrdinal") // It is how .NET numbers an enum that gives no numbers itself.
    private static int numberOf(Object constant) {
        return constant instanceof IntSupplier numbered ? numbered.getAsInt() : ((Enum<?>) constant).ordinal();
    }

    private static @Nullable StoredForm number(Class<?> type, EdmType stored) {
        return switch (stored) {
            case INT32, INT64, DOUBLE ->
                StoredForm.of(
                        new FunctionConverter<Object, Object>(
                                anyClass(stored),
                                value -> exactly(value, stored.javaType()),
                                value -> exactly(value, type),
                                true),
                        true);
            case STRING ->
                StoredForm.<Object, String>of(
                        String.class,
                        value -> value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString(),
                        text -> exactly(new BigDecimal(text), type),
                        false,
                        false);
            default -> null;
        };
    }

    @SuppressWarnings("unchecked") // Only the class's identity is used.
    private static Class<Object> anyClass(EdmType type) {
        return (Class<Object>) type.javaType();
    }

    private static Object exactly(Object number, Class<?> type) {
        try {
            return ValueCoercion.exactly(new BigDecimal(number.toString()), type);
        } catch (ArithmeticException | NumberFormatException e) {
            throw new IllegalArgumentException(
                    number + " is not exactly a " + type.getSimpleName()
                            + "; round it first, or store it as another type",
                    e);
        }
    }

    private static UUID uuid(String text) {
        UUID id = UUID.fromString(text);
        if (!id.toString().equalsIgnoreCase(text)) throw new IllegalArgumentException("it is not a whole UUID");
        return id;
    }
}
