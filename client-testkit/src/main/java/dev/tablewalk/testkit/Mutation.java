package dev.tablewalk.testkit;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One write to one row, alone or in a batch. */
record Mutation(Ask ask, String table, Key key, Map<String, Object> properties) {
    private static final Pattern ETAG = Pattern.compile("\\*|W/\"datetime'[^']+'\"");

    static Mutation of(Ask ask) {
        Resource resource = Resource.of(ask);
        String verb = ask.verb();
        Key key = resource.key();
        if (!(key == null ? List.of("POST") : List.of("PUT", "MERGE", "DELETE")).contains(verb)) {
            throw new Refusal(405, "UnsupportedHttpVerb", "The resource does not support " + verb + ".");
        }
        String etag = ask.header("If-Match");
        if (etag != null && !ETAG.matcher(etag).matches()) throw Refusal.invalid("The ETag is malformed.");
        Map<String, Object> properties = new LinkedHashMap<>();
        if (verb.equals("DELETE")) {
            if (etag == null) throw Refusal.bad("MissingRequiredHeader", "A delete needs If-Match.");
        } else if (ask.headerOrEmpty("Content-Type").startsWith("application/json")) {
            properties = RowJson.read(ask.body);
        } else {
            throw new Refusal(415, "AtomFormatNotSupported", "The body must be application/json.");
        }
        Object partition = properties.remove("PartitionKey");
        Object row = properties.remove("RowKey");
        if (key == null) {
            if (!(partition instanceof String p && row instanceof String r)) {
                throw Refusal.bad("PropertiesNeedValue", "PartitionKey and RowKey need string values.");
            }
            key = new Key(p, r);
        }
        Rules.checkEntity(key, properties);
        return new Mutation(ask, resource.name(), key, properties);
    }

    /** The SAS permissions that this write needs. */
    String permissions() {
        return switch (ask.verb()) {
            case "POST" -> "a";
            case "DELETE" -> "d";
            default -> ask.header("If-Match") == null ? "au" : "u";
        };
    }

    /** The row as this write would leave it, or null for none. Changes nothing. */
    @Nullable
    Row outcome(@Nullable Row stored, long timestamp) {
        String verb = ask.verb();
        String etag = ask.header("If-Match");
        if (verb.equals("POST")) {
            if (stored != null) throw new Refusal(409, "EntityAlreadyExists", "The specified entity already exists.");
        } else if (etag != null) {
            if (stored == null) throw Refusal.notFound();
            if (!etag.equals("*") && !etag.equals(stored.etag())) {
                throw new Refusal(
                        412,
                        "UpdateConditionNotSatisfied",
                        "The update condition specified in the request was not satisfied.");
            }
        }
        if (verb.equals("DELETE")) return null;
        if (stored == null || !verb.equals("MERGE")) return new Row(key, timestamp, properties);
        Map<String, Object> merged = stored.properties();
        merged.putAll(properties);
        Rules.checkEntity(key, merged);
        return new Row(key, timestamp, merged);
    }

    Answer commit(NavigableMap<Key, Row> rows, @Nullable Row outcome) {
        if (outcome == null) {
            rows.remove(key);
            return new Answer(204);
        }
        rows.put(key, outcome);
        if (ask.verb().equals("POST") && ask.wantsContent()) return Reads.entity(201, ask, outcome);
        return new Answer(204).header("ETag", outcome.etag());
    }
}
