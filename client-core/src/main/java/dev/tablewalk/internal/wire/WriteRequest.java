package dev.tablewalk.internal.wire;

import dev.tablewalk.http.Dialect;
import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Write;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One write as HTTP, the same alone and inside a batch.
 *
 * @param path relative to the endpoint, percent-encoded
 */
public record WriteRequest(Write write, String method, String path, Map<String, String> headers, String body) {
    public static WriteRequest of(String table, Write write, Dialect dialect) {
        Entity entity = write.entity();
        Map<String, String> headers = new LinkedHashMap<>();
        String method = switch (write.kind()) {
            case INSERT -> "POST";
            case UPSERT, REPLACE -> "PUT";
            case DELETE -> "DELETE";
            // Cosmos knows only the tunnelled form, which Azurite would run as an insert inside a batch.
            case UPSERT_MERGE, MERGE -> dialect == Dialect.COSMOS ? "POST" : "MERGE";
        };
        boolean insert = write.kind() == Write.Kind.INSERT;
        if (insert) {
            headers.put("Prefer", "return-no-content");
        } else if (method.equals("POST")) {
            headers.put("X-HTTP-Method", "MERGE");
        }
        if (write.isConditional()) headers.put("If-Match", entity.etag().orElseThrow());
        String body = "";
        if (write.kind() != Write.Kind.DELETE) {
            if (dialect == Dialect.COSMOS) requireNoReservedName(entity);
            headers.put("Content-Type", "application/json");
            body = EntityWriter.write(entity, false, new StringBuilder(384)).toString();
        }
        return new WriteRequest(
                write, method, insert ? TableName.inPath(table) : entityPath(table, entity.key()), headers, body);
    }

    private static void requireNoReservedName(Entity row) {
        for (String name : ServiceLimits.RESERVED_ON_COSMOS) {
            if (row.has(name)) {
                throw new IllegalArgumentException("Row " + row.key() + " has a property " + name
                        + ", a name that Cosmos DB reserves; store it under another");
            }
        }
    }

    public static String entityPath(String table, EntityKey key) {
        return TableName.inPath(table) + "(PartitionKey='" + escape(key.partitionKey()) + "',RowKey='"
                + escape(key.rowKey()) + "')";
    }

    private static String escape(String key) {
        return Text.percentEncode(key.replace("'", "''"));
    }
}
