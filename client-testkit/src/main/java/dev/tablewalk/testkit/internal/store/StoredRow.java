package dev.tablewalk.testkit.internal.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tablewalk.testkit.internal.http.JsonText;
import dev.tablewalk.testkit.internal.http.MetadataLevel;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A stored row. It is kept as the JSON that a query returns, which is compact and makes a page a mere copy. */
public final class StoredRow {
    private final StoredKey key;
    private final byte[] json;
    private final long ticks;

    public StoredRow(StoredKey key, long ticks, Map<String, Object> properties) {
        this.key = key;
        this.ticks = ticks;
        Map<String, @Nullable Object> all = new LinkedHashMap<>();
        all.put("PartitionKey", key.partition());
        all.put("RowKey", key.row());
        all.put("Timestamp", timestamp());
        all.putAll(properties);
        this.json = RowJson.write("\"odata.etag\":" + JsonText.quote(etag()) + ",", all, MetadataLevel.MINIMAL)
                .getBytes(US_ASCII);
    }

    /** A row that was stored before. */
    public StoredRow(StoredKey key, long ticks, byte[] json) {
        this.key = key;
        this.ticks = ticks;
        this.json = json;
    }

    /** Its Timestamp, in steps of 100 ns since 1970. */
    public long ticks() {
        return ticks;
    }

    public StoredKey key() {
        return key;
    }

    Instant timestamp() {
        return Instant.ofEpochSecond(ticks / 10_000_000, ticks % 10_000_000 * 100);
    }

    public String etag() {
        return "W/\"datetime'" + RowJson.dateTime(timestamp()).replace(":", "%3A") + "'\"";
    }

    /** The user's properties, parsed afresh. */
    public Map<String, Object> properties() {
        Map<String, Object> properties = RowJson.read(json);
        properties.remove("PartitionKey");
        properties.remove("RowKey");
        return properties;
    }

    /** Looks properties up by name, and parses the row only if one beyond the system's three is asked for. */
    public Function<String, @Nullable Object> values() {
        return new Function<>() {
            private @Nullable Map<String, Object> parsed;

            @Override
            public @Nullable Object apply(String name) {
                return switch (name) {
                    case "PartitionKey" -> key.partition();
                    case "RowKey" -> key.row();
                    case "Timestamp" -> timestamp();
                    default -> {
                        if (parsed == null) parsed = properties();
                        yield parsed.get(name);
                    }
                };
            }
        };
    }

    /** The whole row at minimal metadata. The caller must not change it. */
    public byte[] json() {
        return json;
    }

    /**
     * The whole row at full metadata, with the given members on either side of its ETag. Microsoft's SDK always asks for
     * this level, and parsing each row to answer it would make the service slower than the client.
     */
    public byte[] fullJson(String beforeEtag, String afterEtag) {
        String minimal = new String(json, US_ASCII);
        // Neither text can occur inside a key, whose quotes are escaped.
        int keys = minimal.indexOf(",\"PartitionKey\":") + 1;
        int timestamp = minimal.indexOf(",\"Timestamp\":") + 1;
        return ("{" + beforeEtag + minimal.substring(1, keys) + afterEtag + minimal.substring(keys, timestamp)
                        + "\"Timestamp@odata.type\":\"Edm.DateTime\"," + minimal.substring(timestamp))
                .getBytes(US_ASCII);
    }

    /** The selected properties, or all for null. The system's come first, and one that the row lacks is null. */
    public Map<String, @Nullable Object> members(@Nullable List<String> select) {
        Function<String, @Nullable Object> values = values();
        Map<String, @Nullable Object> chosen = new LinkedHashMap<>();
        for (String name : List.of("PartitionKey", "RowKey", "Timestamp")) {
            if (select == null || select.contains(name)) chosen.put(name, values.apply(name));
        }
        if (select == null) {
            chosen.putAll(properties());
        } else {
            select.forEach(name -> chosen.put(name, values.apply(name)));
        }
        return chosen;
    }
}
