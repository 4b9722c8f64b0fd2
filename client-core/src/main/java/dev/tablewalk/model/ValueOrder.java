package dev.tablewalk.model;

import dev.tablewalk.internal.text.Times;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a comparison means. This is the client's own rule, which holds whatever the service does. */
final class ValueOrder {
    private static final double PAST_LONGS = 0x1p63;

    private ValueOrder() {}

    /** A property's value, the three that every row has included. */
    static @Nullable Object stored(Entity row, String property) {
        return switch (property) {
            case "PartitionKey" -> row.partitionKey();
            case "RowKey" -> row.rowKey();
            case "Timestamp" -> row.timestamp().orElse(null);
            default -> row.find(property).orElse(null);
        };
    }

    /** A caller's value as it would be stored. */
    static Object literal(String property, Object value) {
        return value instanceof Instant time
                ? Times.cut(time)
                : value instanceof byte[] ? value : PropertyValues.checkType(property, value);
    }

    static boolean holds(@Nullable Object stored, Filter.Operator operator, Object literal) {
        if (stored == null) return false;
        int order;
        if (stored instanceof Number one && literal instanceof Number other) {
            if (Double.isNaN(one.doubleValue()) || Double.isNaN(other.doubleValue())) {
                return operator == Filter.Operator.NE;
            }
            order = compareNumbers(one, other);
        } else if (stored.getClass() == literal.getClass()) {
            order = compare(stored, literal);
        } else {
            return false;
        }
        return switch (operator) {
            case EQ -> order == 0;
            case NE -> order != 0;
            case GT -> order > 0;
            case GE -> order >= 0;
            case LT -> order < 0;
            case LE -> order <= 0;
        };
    }

    private static int compareNumbers(Number one, Number other) {
        double first = one.doubleValue();
        double second = other.doubleValue();
        if (first != second) return first < second ? -1 : 1;
        if (one instanceof Double && other instanceof Double) return 0;
        // Large Int64 values round to the same Double, which is then whole, or else just past them all.
        if (one instanceof Double && first == PAST_LONGS) return 1;
        if (other instanceof Double && second == PAST_LONGS) return -1;
        return Long.compare(one.longValue(), other.longValue());
    }

    @SuppressWarnings("unchecked") // Both have one class, and the remaining ones are Comparable.
    private static int compare(Object one, Object other) {
        if (one instanceof byte[] bytes) return Arrays.compareUnsigned(bytes, (byte[]) other);
        // UUID's own order is signed.
        if (one instanceof UUID) return one.equals(other) ? 0 : one.toString().compareTo(other.toString());
        return ((Comparable<Object>) one).compareTo(other);
    }

    /** An object that is equal for exactly those values that a filter finds equal. */
    static Object identity(Object value) {
        if (value instanceof Double number
                && (number != Math.rint(number) || number >= PAST_LONGS || number < -PAST_LONGS)) {
            return value;
        }
        if (value instanceof Number number) return number.longValue();
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }
}
