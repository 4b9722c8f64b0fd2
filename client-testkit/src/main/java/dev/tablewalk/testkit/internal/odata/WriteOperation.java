package dev.tablewalk.testkit.internal.odata;

import dev.tablewalk.testkit.internal.auth.Grant;
import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.HttpResponse;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.RowJson;
import dev.tablewalk.testkit.internal.store.StorageLimits;
import dev.tablewalk.testkit.internal.store.StoredKey;
import dev.tablewalk.testkit.internal.store.StoredRow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One write to one row, alone or in a batch. */
record WriteOperation(HttpRequest request, String table, StoredKey key, Map<String, Object> properties) {
    private static final Pattern ETAG = Pattern.compile("\\*|W/\"datetime'[^']+'\"");

    static WriteOperation of(HttpRequest request) {
        ResourcePath resource = ResourcePath.of(request);
        String verb = request.verb();
        StoredKey key = resource.key();
        if (!(key == null ? List.of("POST") : List.of("PUT", "MERGE", "DELETE")).contains(verb)) {
            throw new ServiceError(405, "UnsupportedHttpVerb", "The resource does not support " + verb + ".");
        }
        String etag = request.header("If-Match");
        if (etag != null && !ETAG.matcher(etag).matches()) throw ServiceError.invalid("The ETag is malformed.");
        Map<String, Object> properties = new LinkedHashMap<>();
        if (verb.equals("DELETE")) {
            if (etag == null) throw ServiceError.bad("MissingRequiredHeader", "A delete needs If-Match.");
        } else if (request.headerOrEmpty("Content-Type").startsWith("application/json")) {
            properties = RowJson.read(request.body());
        } else {
            throw new ServiceError(415, "AtomFormatNotSupported", "The body must be application/json.");
        }
        Object partition = properties.remove("PartitionKey");
        Object row = properties.remove("RowKey");
        if (key == null) {
            if (!(partition instanceof String p && row instanceof String r)) {
                throw ServiceError.bad("PropertiesNeedValue", "PartitionKey and RowKey need string values.");
            }
            key = new StoredKey(p, r);
        }
        StorageLimits.checkEntity(key, properties);
        return new WriteOperation(request, resource.name(), key, properties);
    }

    void authorize(Grant grant) {
        grant.require(table, permissions(), key);
    }

    /** The SAS permissions that this write needs. */
    private String permissions() {
        return switch (request.verb()) {
            case "POST" -> "a";
            case "DELETE" -> "d";
            default -> request.header("If-Match") == null ? "au" : "u";
        };
    }

    /** The row as this write would leave it, or null for none. Changes nothing. */
    @Nullable
    StoredRow outcome(@Nullable StoredRow stored, long timestamp) {
        String verb = request.verb();
        String etag = request.header("If-Match");
        if (verb.equals("POST")) {
            if (stored != null) {
                throw new ServiceError(409, "EntityAlreadyExists", "The specified entity already exists.");
            }
        } else if (etag != null) {
            if (stored == null) throw ServiceError.notFound();
            if (!etag.equals("*") && !etag.equals(stored.etag())) {
                throw new ServiceError(
                        412,
                        "UpdateConditionNotSatisfied",
                        "The update condition specified in the request was not satisfied.");
            }
        }
        if (verb.equals("DELETE")) return null;
        if (stored == null || !verb.equals("MERGE")) return new StoredRow(key, timestamp, properties);
        Map<String, Object> merged = stored.properties();
        merged.putAll(properties);
        StorageLimits.checkEntity(key, merged);
        return new StoredRow(key, timestamp, merged);
    }

    HttpResponse commit(NavigableMap<StoredKey, StoredRow> rows, @Nullable StoredRow outcome) {
        if (outcome == null) {
            rows.remove(key);
            return new HttpResponse(204);
        }
        rows.put(key, outcome);
        if (request.verb().equals("POST") && request.wantsContent()) {
            return ReadOperations.entity(201, request, outcome);
        }
        return new HttpResponse(204).header("ETag", outcome.etag());
    }
}
