package dev.tablewalk.internal.transport;

import dev.tablewalk.model.EntityKey;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request, less what changes with each attempt.
 *
 * @param name for listeners and messages
 * @param table empty for the whole account
 * @param target the path and query, relative to the endpoint and percent-encoded
 * @param body in pieces, none of them empty
 * @param keys the rows concerned, in order
 * @param page null unless it is a query
 */
record Operation(
        String name,
        String table,
        String method,
        String target,
        Map<String, String> headers,
        List<byte[]> body,
        List<EntityKey> keys,
        @Nullable PageRequest page) {
    Operation(
            String name,
            String table,
            String method,
            String target,
            Map<String, String> headers,
            List<byte[]> body,
            List<EntityKey> keys) {
        this(name, table, method, target, headers, body, keys, null);
    }

    static Operation get(String name, String table, String target) {
        return new Operation(name, table, "GET", target, Map.of(), List.of(), List.of());
    }

    Operation about(EntityKey key) {
        return new Operation(name, table, method, target, headers, body, List.of(key));
    }

    static Operation query(PageRequest page) {
        return new Operation("query", page.table(), "GET", page.target(), Map.of(), List.of(), List.of(), page);
    }

    /** About how many rows the service will count against its capacity. */
    int rows() {
        return page != null ? page.top() : Math.max(1, keys.size());
    }

    boolean isElastic() {
        return page != null && page.elastic();
    }

    /** An elastic query for this many rows. */
    Operation shrunkTo(int rows) {
        return page == null || rows == page.top() ? this : query(page.withTop(rows));
    }

    boolean writes() {
        return !method.equals("GET");
    }

    boolean isBatch() {
        return target.equals("$batch");
    }
}
