package dev.tablewalk.model;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.internal.text.Times;
import java.time.Instant;
import java.util.UUID;

/** Checks the values that an entity is given, and measures them as the service does. */
final class PropertyValues {

    private static final long FIRST_SECOND = ServiceLimits.FIRST_DATE.getEpochSecond();
    private static final long LAST_SECOND = 253_402_300_799L;

    private PropertyValues() {}

    /** Returns the value as it will be stored. */
    static Object checkValue(String name, Object value) {
        if (value instanceof String text && 2 * (long) text.length() > ServiceLimits.MAX_VALUE_BYTES) {
            throw refused(
                    name,
                    "has " + text.length()
                            + " characters, over the limit of 32768; split it, as the mapper's @Large does, or keep it in a blob");
        }
        if (value instanceof byte[] bytes && bytes.length > ServiceLimits.MAX_VALUE_BYTES) {
            throw refused(
                    name,
                    "has " + bytes.length
                            + " bytes, over the limit of 65536; split it, as the mapper's @Large does, or keep it in a blob");
        }
        if (!(value instanceof Instant time)) return value;
        if (time.getEpochSecond() < FIRST_SECOND || time.getEpochSecond() > LAST_SECOND) {
            throw refused(name, "is " + time + ", outside the years 1601 to 9999 that the service stores");
        }
        return Times.cut(time);
    }

    /** Returns the value, or a copy of it if its owner could still change it. */
    static Object checkType(String name, Object value) {
        if (value instanceof String
                || value instanceof Integer
                || value instanceof Long
                || value instanceof Double
                || value instanceof Boolean
                || value instanceof Instant
                || value instanceof UUID) {
            return value;
        }
        if (value instanceof byte[] bytes) return bytes.clone();
        throw refused(
                name,
                "is given a " + value.getClass().getName() + ", which the service has no type for; use String, Boolean,"
                        + " Integer, Long, Double, Instant, UUID or byte[], or let the mapper convert it");
    }

    /** By Microsoft's formula, which is known to come out a little low. */
    static long size(String name, Object value) {
        long size = switch (EdmType.of(value).orElseThrow()) {
            case STRING -> 4 + 2L * ((String) value).length();
            case BINARY -> 4L + ((byte[]) value).length;
            case GUID -> 16;
            case INT64, DOUBLE, DATE_TIME -> 8;
            case INT32 -> 4;
            case BOOLEAN -> 1;
        };
        return 8 + 2L * name.length() + size;
    }

    private static IllegalArgumentException refused(String name, String problem) {
        return new IllegalArgumentException("Property " + Text.quote(name) + " " + problem);
    }
}
