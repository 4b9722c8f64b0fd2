package dev.tablewalk.sql;

import dev.tablewalk.sql.internal.engine.StagedTable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One row of an answer. Immutable, and still of use after its result is closed. Names ignore case, as in SQL.
 *
 * <p>A value is a String, Boolean, Integer, Long, BigInteger, BigDecimal, Double, Instant, LocalDate, LocalTime, UUID or byte array. Lists, structs and maps come
 * as JSON text, and intervals as text. A number can be read as any type that holds it exactly, so a sum, which is a BigInteger, suits {@link #getLong}.
 */
public final class SqlRow {
    private final List<String> names;
    private final List<@Nullable Object> values;

    SqlRow(List<String> names, List<@Nullable Object> values) {
        this.names = names;
        this.values = values;
    }

    /** In the order of the columns, with null for NULL. */
    public List<@Nullable Object> values() {
        return values;
    }

    /**
     * A column's value, which is empty for NULL.
     *
     * @throws IllegalArgumentException if there is no such column, or the type cannot hold its value
     */
    public <T> Optional<T> find(String column, Class<T> type) {
        int place = IntStream.range(0, names.size())
                .filter(i -> StagedTable.folded(names.get(i)).equals(StagedTable.folded(column)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "The answer has no column " + column + ", only " + String.join(", ", names)));
        Object value = values.get(place);
        if (value == null || type.isInstance(value)) return Optional.ofNullable(type.cast(value));
        try {
            if (value instanceof Number) {
                return Optional.of(type.cast(converted(new BigDecimal(value.toString()), type)));
            }
        } catch (ArithmeticException | NumberFormatException | ClassCastException e) {
            throw unsuited(column, value, type, e);
        }
        throw unsuited(column, value, type, null);
    }

    private static Object converted(BigDecimal number, Class<?> type) {
        if (type == Integer.class) return number.intValueExact();
        if (type == Long.class) return number.longValueExact();
        if (type == BigInteger.class) return number.toBigIntegerExact();
        boolean survives =
                type == Double.class && BigDecimal.valueOf(number.doubleValue()).compareTo(number) == 0;
        return survives ? (Object) number.doubleValue() : number;
    }

    private static IllegalArgumentException unsuited(
            String column, Object value, Class<?> type, @Nullable Throwable cause) {
        return new IllegalArgumentException(
                column + " is a " + value.getClass().getSimpleName() + " that a " + type.getSimpleName()
                        + " cannot hold",
                cause);
    }

    private <T> T get(String column, Class<T> type) {
        return find(column, type)
                .orElseThrow(
                        () -> new IllegalArgumentException(column + " is NULL in this row; find() allows for that"));
    }

    /** Throws for NULL, and for a value of another type. */
    public String getString(String column) {
        return get(column, String.class);
    }

    /** Throws for NULL, and for a value of another type. */
    public int getInt(String column) {
        return get(column, Integer.class);
    }

    /** Throws for NULL, and for a value of another type. */
    public long getLong(String column) {
        return get(column, Long.class);
    }

    /** Throws for NULL, and for a value of another type. */
    public double getDouble(String column) {
        return get(column, Double.class);
    }

    /** Throws for NULL, and for a value of another type. */
    public boolean getBoolean(String column) {
        return get(column, Boolean.class);
    }

    /** Throws for NULL, and for a value of another type. */
    public Instant getInstant(String column) {
        return get(column, Instant.class);
    }

    /** Throws for NULL, and for a value of another type. */
    public UUID getUuid(String column) {
        return get(column, UUID.class);
    }

    /** Throws for NULL, and for a value of another type. */
    public byte[] getBytes(String column) {
        return get(column, byte[].class);
    }

    @Override
    public String toString() {
        return IntStream.range(0, names.size())
                .mapToObj(i -> names.get(i) + "=" + values.get(i))
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
