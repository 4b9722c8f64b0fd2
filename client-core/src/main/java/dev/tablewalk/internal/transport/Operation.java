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
 * @param keys the rows concerned, in order
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
record Operation(
        String name,
        String table,
        String method,
        String target,
        Map<String, String> headers,
        byte[] body,
        List<EntityKey> keys) {
    static Operation get(String name, String table, String target) {
        return new Operation(name, table, "GET", target, Map.of(), new byte[0], List.of());
    }

    Operation about(EntityKey key) {
        return new Operation(name, table, method, target, headers, body, List.of(key));
    }

    boolean writes() {
        return !method.equals("GET");
    }

    boolean isBatch() {
        return target.equals("$batch");
    }
}
