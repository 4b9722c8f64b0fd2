package dev.tablewalk.spark;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.Texts;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** How the service's types and Spark's correspond. */
final class Columns {
    static final List<String> KEYS = List.of("PartitionKey", "RowKey");
    static final String TIMESTAMP = "Timestamp";

    /** Spark has no type for a Guid, so a string column says in its metadata that it is one. Parquet keeps that. */
    private static final String EDM_TYPE = "edmType";

    /** Marks the service's Timestamp and the column for corrupt records. */
    private static final String NO_PROPERTY = "tablewalkNoProperty";

    private Columns() {}

    static StructField field(String name, EdmType type, boolean nullable) {
        StructField field = new StructField(name, sparkType(type), nullable, Metadata.empty());
        return type == EdmType.GUID ? asGuid(field) : field;
    }

    static StructField asGuid(StructField field) {
        if (!field.dataType().equals(DataTypes.StringType)) {
            throw new IllegalArgumentException("The column " + field.name() + " must be a string to hold Guids");
        }
        return tagged(field, EDM_TYPE, EdmType.GUID.toString());
    }

    static StructField asNoProperty(StructField field) {
        return tagged(field, NO_PROPERTY, "true");
    }

    static boolean isNoProperty(StructField field) {
        return field.metadata().contains(NO_PROPERTY);
    }

    private static StructField tagged(StructField field, String key, String value) {
        return new StructField(
                field.name(),
                field.dataType(),
                field.nullable(),
                new MetadataBuilder()
                        .withMetadata(field.metadata())
                        .putString(key, value)
                        .build());
    }

    private static DataType sparkType(EdmType type) {
        return switch (type) {
            case STRING, GUID -> DataTypes.StringType;
            case BOOLEAN -> DataTypes.BooleanType;
            case INT32 -> DataTypes.IntegerType;
            case INT64 -> DataTypes.LongType;
            case DOUBLE -> DataTypes.DoubleType;
            case DATE_TIME -> DataTypes.TimestampType;
            case BINARY -> DataTypes.BinaryType;
        };
    }

    static EdmType type(StructField field) {
        boolean guid = field.metadata().contains(EDM_TYPE)
                && field.metadata().getString(EDM_TYPE).equals(EdmType.GUID.toString());
        EdmType type = Stream.of(EdmType.values())
                .filter(edm -> sparkType(edm).equals(field.dataType()) && guid == (edm == EdmType.GUID))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException(
                                "The column " + field.name() + " is a "
                                        + field.dataType().simpleString()
                                        + ", which a table cannot hold; cast it to string, boolean, int, bigint, double, timestamp or binary"));
        if (KEYS.contains(field.name()) && type != EdmType.STRING) {
            throw new IllegalArgumentException("The column " + field.name() + " must be a string");
        }
        if (field.name().equals(TIMESTAMP) && type != EdmType.DATE_TIME) {
            throw new IllegalArgumentException("The column Timestamp is the service's own; rename yours");
        }
        return type;
    }

    static boolean isSystem(String name) {
        return KEYS.contains(name) || name.equals(TIMESTAMP);
    }

    static @Nullable Object value(Entity row, String name) {
        return switch (name) {
            case "PartitionKey" -> row.partitionKey();
            case "RowKey" -> row.rowKey();
            case TIMESTAMP -> row.timestamp().orElse(null);
            default -> row.find(name).orElse(null);
        };
    }

    /** Why Spark cannot have this value in a column of this type, or null if it can. */
    static @Nullable String misfit(Object value, EdmType type) {
        if (!type.javaType().isInstance(value)) {
            EdmType stored = EdmType.of(value).orElseThrow();
            return "holds " + stored + ", but the schema says " + type + "; "
                    + (stored == EdmType.GUID && type == EdmType.STRING
                            ? "name it in the option guidColumns"
                            : "change the schema");
        }
        return value instanceof String text && Texts.hasLoneSurrogate(text)
                ? "holds half a surrogate pair, which Spark would turn into \"?\"; mend the row"
                : null;
    }

    static String text(InternalRow row, int index) {
        UTF8String text = row.getUTF8String(index);
        if (!text.isValid()) {
            throw new IllegalArgumentException("it is not valid UTF-8, and would be stored with U+FFFD in it");
        }
        return text.toString();
    }

    static Object toSpark(Object value) {
        if (value instanceof Instant time) return DateTimeUtils.instantToMicros(time);
        return value instanceof String || value instanceof UUID ? UTF8String.fromString(value.toString()) : value;
    }

    static Object fromSpark(InternalRow row, int index, EdmType type) {
        return switch (type) {
            case STRING -> text(row, index);
            case GUID -> guid(text(row, index));
            case DATE_TIME -> DateTimeUtils.microsToInstant(row.getLong(index));
            default -> row.get(index, sparkType(type));
        };
    }

    private static UUID guid(String text) {
        UUID guid = UUID.fromString(text);
        if (!guid.toString().equalsIgnoreCase(text)) throw new IllegalArgumentException(text + " is not a Guid");
        return guid;
    }
}
