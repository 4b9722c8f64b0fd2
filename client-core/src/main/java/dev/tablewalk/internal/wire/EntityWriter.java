package dev.tablewalk.internal.wire;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;

/** Entities to JSON. Every type that JSON cannot show by itself is annotated, Double included. */
public final class EntityWriter {
    private EntityWriter() {}

    public static StringBuilder write(Entity entity, boolean withTimestamp, StringBuilder out) {
        JsonSyntax.quote(entity.partitionKey(), out.append("{\"PartitionKey\":"));
        JsonSyntax.quote(entity.rowKey(), out.append(",\"RowKey\":"));
        if (withTimestamp) entity.timestamp().ifPresent(time -> property("Timestamp", time, out));
        entity.forEach((name, value) -> property(name, value, out));
        return out.append('}');
    }

    private static void property(String name, Object value, StringBuilder out) {
        boolean evident = value instanceof String || value instanceof Integer || value instanceof Boolean;
        if (!evident) {
            JsonSyntax.quote(name, out.append(',')).setLength(out.length() - 1);
            out.append(EntityReader.ANNOTATION + "\":\"")
                    .append(EdmType.of(value).orElseThrow())
                    .append('"');
        }
        JsonSyntax.quote(name, out.append(',')).append(':');
        if (value instanceof String text) {
            JsonSyntax.quote(text, out);
        } else if (evident || (value instanceof Double number && Double.isFinite(number))) {
            out.append(value);
        } else {
            out.append('"').append(EdmValues.format(value)).append('"');
        }
    }
}
