package dev.tablewalk.internal.transport;

import dev.tablewalk.model.EntityKey;
import java.util.List;
import java.util.Map;

/**
 * A request, less what changes with each attempt.
 *
 * @param name for listeners and messages
 * @param table empty for the whole account
 * @param target the path and query, relative to the endpoint and percent-encoded
 * @param body in pieces, none of them empty
 * @param keys the rows concerned, in order
 * @param rows about how many rows the service will count against its capacity
 */
record Operation(
        String name,
        String table,
        String method,
        String target,
        Map<String, String> headers,
        List<byte[]> body,
        List<EntityKey> keys,
        int rows) {
    Operation(
            String name,
            String table,
            String method,
            String target,
            Map<String, String> headers,
            List<byte[]> body,
            List<EntityKey> keys) {
        this(name, table, method, target, headers, body, keys, Math.max(1, keys.size()));
    }

    static Operation get(String name, String table, String target) {
        return new Operation(name, table, "GET", target, Map.of(), List.of(), List.of());
    }

    Operation about(EntityKey key) {
        return new Operation(name, table, method, target, headers, body, List.of(key));
    }

    Operation costing(int count) {
        return new Operation(name, table, method, target, headers, body, keys, count);
    }

    boolean writes() {
        return !method.equals("GET");
    }

    boolean isBatch() {
        return target.equals("$batch");
    }
}
