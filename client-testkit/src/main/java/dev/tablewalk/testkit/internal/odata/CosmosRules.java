package dev.tablewalk.testkit.internal.odata;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.StoredKey;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What Cosmos DB for Table does otherwise than Azure Storage. docs/cosmos.md has the sources. */
final class CosmosRules {
    static final String NO_ROW_TOKEN = "NA";
    private static final int MAX_BATCH_BYTES = 2 * 1024 * 1024;
    private static final Set<String> RESERVED = Set.of("id", "ID", "rid", "etag", "ResourceId", "ttl");
    private static final Pattern TOKEN = Pattern.compile("\\{\"token\":\"\\+RID:~([^#]*)#RT:([^#]*)#TRC:=\"}");

    private CosmosRules() {}

    static void checkRequest(HttpRequest request) {
        if (request.parameter("comp") != null) {
            throw new ServiceError(501, "NotImplemented", "The operation is not supported.");
        }
        if (request.body().length > MAX_BATCH_BYTES) {
            throw new ServiceError(413, "RequestEntityTooLarge", "Request size is too large.");
        }
    }

    static void checkWrite(HttpRequest request, StoredKey key, Map<String, Object> properties) {
        if (request.method().equals("MERGE")) throw ServiceError.unsupported("MERGE");
        if (!fits(key.partition(), 1024) || !fits(key.row(), 255)) {
            throw ServiceError.bad("BadRequest", "A key is empty or too long.");
        }
        if (!Collections.disjoint(properties.keySet(), RESERVED)) {
            throw new ServiceError(500, "InternalServerError", "The server encountered an internal error.");
        }
    }

    private static boolean fits(String key, int bytes) {
        return !key.isEmpty() && key.getBytes(UTF_8).length <= bytes;
    }

    /** One header holds both keys, among characters that a client must escape. */
    static String token(StoredKey next) {
        return "{\"token\":\"+RID:~" + QueryOptions.token(next.partition()) + "#RT:" + QueryOptions.token(next.row())
                + "#TRC:=\"}";
    }

    static StoredKey keyOf(String token) {
        Matcher parts = TOKEN.matcher(token);
        if (!parts.matches()) throw ServiceError.invalid("The continuation token is not valid.");
        return new StoredKey(QueryOptions.keyOf(parts.group(1)), QueryOptions.keyOf(parts.group(2)));
    }
}
