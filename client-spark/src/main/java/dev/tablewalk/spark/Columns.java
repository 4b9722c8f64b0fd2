package dev.tablewalk.spark;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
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

    private Columns() {}

    static StructField field(String name, EdmType type, boolean nullable) {
        return new StructField(
                name,
                sparkType(type),
                nullable,
                type == EdmType.GUID
                        ? new MetadataBuilder()
                                .putString(EDM_TYPE, type.toString())
                                .build()
                        : Metadata.empty());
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

    static Object toSpark(Object value) {
        if (value instanceof Instant time) return DateTimeUtils.instantToMicros(time);
        return value instanceof String || value instanceof UUID ? UTF8String.fromString(value.toString()) : value;
    }

    static Object fromSpark(InternalRow row, int index, EdmType type) {
        return switch (type) {
            case STRING -> row.getUTF8String(index).toString();
            case GUID -> guid(row.getUTF8String(index).toString());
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
