package dev.tablewalk.testkit.internal.store;

import dev.tablewalk.testkit.internal.http.ServiceError;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** The documented limits of Azure Storage. */
public final class StorageLimits {
    public static final String IDENTIFIER = "[\\p{L}\\p{Nl}_][\\p{L}\\p{Nl}\\p{Nd}\\p{Mn}\\p{Mc}\\p{Pc}\\p{Cf}]*";

    private static final Pattern PROPERTY_NAME = Pattern.compile(IDENTIFIER);
    private static final Pattern TABLE_NAME = Pattern.compile("[A-Za-z][A-Za-z0-9]*");
    private static final Instant EARLIEST = Instant.parse("1601-01-01T00:00:00Z");
    private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59.9999999Z");

    private StorageLimits() {}

    public static void checkTableName(String name) {
        // The spelling is Storage's own, and some clients look for it.
        if (!TABLE_NAME.matcher(name).matches()) {
            throw ServiceError.bad("InvalidResourceName", "The specifed resource name contains invalid characters.");
        }
        if (name.length() < 3 || name.length() > 63) {
            throw ServiceError.bad(
                    "OutOfRangeInput", "The specified resource name length is not within the permissible limits.");
        }
        if (name.equalsIgnoreCase("tables")) throw invalidInput();
    }

    /** Storage makes these itself. They can be read, but are not listed, and no request creates or deletes one. */
    public static boolean isSystemTable(String name) {
        return name.startsWith("$") && name.matches("(?i)\\$Metrics[a-z]{0,55}");
    }

    public static ServiceError invalidInput() {
        return ServiceError.invalid("One of the request inputs is not valid.");
    }

    public static void checkKey(StoredKey key) {
        checkKey("PartitionKey", key.partition());
        checkKey("RowKey", key.row());
    }

    private static void checkKey(String name, String key) {
        if (key.length() > 1024 || key.chars().anyMatch(c -> Character.isISOControl(c) || "/\\#?".indexOf(c) >= 0)) {
            throw ServiceError.bad("OutOfRangeInput", "The " + name + " is too long or has a forbidden character.");
        }
    }

    public static void checkEntity(StoredKey key, Map<String, Object> properties) {
        checkKey(key);
        if (properties.size() > 252) {
            throw ServiceError.bad(
                    "TooManyProperties",
                    "The entity contains more properties than allowed. Each entity can include up to 252 properties to store data. Each entity also has 3 system properties.");
        }
        long size = 4 + 2L * (key.partition().length() + key.row().length());
        for (Map.Entry<String, Object> property : properties.entrySet()) {
            String name = property.getKey();
            if (name.length() > 255) {
                throw ServiceError.bad(
                        "PropertyNameTooLong", "The property name exceeds the maximum allowed length (255).");
            }
            if (!PROPERTY_NAME.matcher(name).matches()) {
                throw ServiceError.bad("PropertyNameInvalid", "The property name " + name + " is invalid.");
            }
            size += 8 + 2L * name.length() + size(name, property.getValue());
        }
        if (size > 1024 * 1024) {
            throw ServiceError.bad("EntityTooLarge", "The entity is larger than the maximum allowed size (1MB).");
        }
    }

    private static int size(String name, Object value) {
        if (value instanceof String text) return variableSize(name, 2 * text.length());
        if (value instanceof byte[] bytes) return variableSize(name, bytes.length);
        if (value instanceof Instant time && (time.isBefore(EARLIEST) || time.isAfter(LATEST))) {
            throw ServiceError.bad("OutOfRangeInput", "The value of " + name + " is outside the years 1601 to 9999.");
        }
        if (value instanceof Long || value instanceof Double || value instanceof Instant) return 8;
        if (value instanceof UUID) return 16;
        if (value instanceof Integer) return 4;
        if (value instanceof Boolean) return 1;
        throw ServiceError.bad("InvalidValueType", "The value of " + name + " is of none of the eight property types.");
    }

    private static int variableSize(String name, int bytes) {
        if (bytes > 64 * 1024) {
            throw ServiceError.bad("PropertyValueTooLarge", "The value of " + name + " is over 64 KiB.");
        }
        return 4 + bytes;
    }
}
