package dev.tablewalk.model;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.internal.text.Times;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Set;

/** Spells names and values for a filter. */
final class Literals {
    private static final Set<String> KEYWORDS = Set.of("true", "false", "null", "not");

    private Literals() {}

    /** OData has no way to quote a name, so anything unusual is refused. */
    static String name(String property) {
        ServiceLimits.checkNameShape(property);
        if (KEYWORDS.contains(property)) {
            throw new IllegalArgumentException(
                    "Cannot filter on " + Text.quote(property) + ": OData reads it as a keyword");
        }
        return property;
    }

    static String of(String property, Object value) {
        EdmType type = EdmType.of(PropertyValues.checkType(property, value)).orElseThrow();
        if ((property.equals("PartitionKey") || property.equals("RowKey")) && type != EdmType.STRING) {
            throw new IllegalArgumentException(property + " is a string, so it never equals the " + type + " " + value
                    + "; encode the value with its KeyCodec");
        }
        if (property.equals("Timestamp") && type != EdmType.DATE_TIME) {
            throw new IllegalArgumentException("Timestamp is compared with an Instant, not with an " + type);
        }
        return switch (type) {
            case STRING -> "'" + Text.requireWellFormed((String) value).replace("'", "''") + "'";
            case BOOLEAN, INT32 -> value.toString();
            case INT64 -> value + "L";
            case DOUBLE -> decimal(property, (Double) value);
            case DATE_TIME -> "datetime'" + Times.iso((Instant) PropertyValues.checkValue(property, value)) + "'";
            case GUID -> "guid'" + value + "'";
            case BINARY -> "X'" + HexFormat.of().formatHex((byte[]) value) + "'";
        };
    }

    /** Without a point it would be an integer, and Azurite misreads exponents. */
    private static String decimal(String property, double value) {
        if (!Double.isFinite(value)) {
            throw new IllegalArgumentException("Cannot compare " + Text.quote(property) + " with " + value
                    + ": the service is not known to have a literal for it");
        }
        String text = BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
        return text.contains(".") ? text : text + ".0";
    }
}
