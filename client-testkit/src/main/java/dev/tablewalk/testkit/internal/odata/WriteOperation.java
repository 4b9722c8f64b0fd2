package dev.tablewalk.testkit.internal.odata;

import dev.tablewalk.testkit.internal.http.HttpRequest;
import dev.tablewalk.testkit.internal.http.HttpResponse;
import dev.tablewalk.testkit.internal.http.MediaType;
import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.RowJson;
import dev.tablewalk.testkit.internal.store.Rows;
import dev.tablewalk.testkit.internal.store.StorageLimits;
import dev.tablewalk.testkit.internal.store.StoredKey;
import dev.tablewalk.testkit.internal.store.StoredRow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One write to one row, alone or in a batch. */
record WriteOperation(ServiceCall call, String table, StoredKey key, Map<String, Object> properties) {
    private static final Pattern OWN_ETAG = Pattern.compile("\\*|W/\"datetime'[^']+'\"");
    private static final Pattern WEAK_ETAG = Pattern.compile("W/\"[^\"]*\"");

    /** Reads the request, and checks all that can be checked without the stored row. */
    static WriteOperation of(ServiceCall call, ResourcePath resource) {
        HttpRequest request = call.request();
        call.notes().table = resource.name();
        String table = resource.table(call.account());
        String verb = request.verb();
        StoredKey key = resource.key();
        if (!(key == null ? List.of("POST") : List.of("PUT", "MERGE", "DELETE")).contains(verb)) {
            throw ServiceError.unsupported(verb);
        }
        String etag = request.header("If-Match");
        if (etag != null && !etag.equals("*") && !WEAK_ETAG.matcher(etag).matches()) {
            throw ServiceError.invalid(
                    "The etag value '" + etag + "' specified in one of the request headers is not valid.");
        }
        Map<String, Object> properties = new LinkedHashMap<>();
        if (verb.equals("DELETE")) {
            if (etag == null) throw ServiceError.bad("MissingRequiredHeader", "A delete needs If-Match.");
        } else if (MediaType.find(request.headerOrEmpty("Content-Type"), "application/json"::equals)
                .isPresent()) {
            properties = RowJson.read(request.body());
        } else {
            throw new ServiceError(415, "AtomFormatNotSupported", "The body must be application/json.");
        }
        Object partition = properties.remove("PartitionKey");
        Object row = properties.remove("RowKey");
        if (key == null) {
            if (partition == null || row == null) throw missingValues();
            if (!(partition instanceof String p && row instanceof String r)) throw StorageLimits.invalidInput();
            key = new StoredKey(p, r);
        }
        StorageLimits.checkEntity(key, properties);
        if (call.account().isCosmos()) CosmosRules.checkWrite(request, key, properties);
        call.grant().require(table, permissions(request), key);
        return new WriteOperation(call, table, key, properties);
    }

    static ServiceError missingValues() {
        return ServiceError.bad(
                "PropertiesNeedValue", "The values are not specified for all properties in the entity.");
    }

    /** The SAS permissions that this write needs. */
    private static String permissions(HttpRequest request) {
        return switch (request.verb()) {
            case "POST" -> "a";
            case "DELETE" -> "d";
            default -> request.header("If-Match") == null ? "au" : "u";
        };
    }

    /** The row as this write would leave it, or null for none. Changes nothing. */
    @Nullable
    StoredRow outcome(@Nullable StoredRow stored, long timestamp) {
        HttpRequest request = call.request();
        String verb = request.verb();
        String etag = request.header("If-Match");
        if (verb.equals("POST")) {
            if (stored != null) {
                throw new ServiceError(409, "EntityAlreadyExists", "The specified entity already exists.");
            }
        } else if (etag != null) {
            if (stored == null) throw ServiceError.notFound();
            if (!OWN_ETAG.matcher(etag).matches()) {
                throw new ServiceError(
                        412, "ConditionNotMet", "The condition specified using HTTP conditional header(s) is not met.");
            }
            if (!etag.equals("*") && !etag.equals(stored.etag())) {
                throw new ServiceError(
                        412,
                        "UpdateConditionNotSatisfied",
                        "The update condition specified in the request was not satisfied.");
            }
        }
        if (verb.equals("DELETE")) return null;
        if (!verb.equals("MERGE")) return new StoredRow(key, timestamp, properties);
        // Storage was recorded returning a merged row's properties in the order of their names.
        Map<String, Object> merged = new TreeMap<>(stored == null ? Map.of() : stored.properties());
        merged.putAll(properties);
        StorageLimits.checkEntity(key, merged);
        return new StoredRow(key, timestamp, merged);
    }

    HttpResponse commit(Rows rows, @Nullable StoredRow outcome) {
        if (outcome == null) {
            rows.remove(key);
            return new HttpResponse(204);
        }
        rows.put(outcome);
        HttpResponse reply = call.request().verb().equals("POST")
                ? call.format()
                        .created(
                                call.request(),
                                ReplyFormat.rowPath(table, key),
                                () -> ReadOperations.entity(201, call, table, outcome))
                : new HttpResponse(204);
        return reply.header("ETag", outcome.etag());
    }
}
