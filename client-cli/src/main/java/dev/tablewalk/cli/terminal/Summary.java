package dev.tablewalk.cli.terminal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.tablewalk.EntityJson;
import dev.tablewalk.model.Entity;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code --json} prints. Scripts rely on the names, so they never change. Thread-safe. */
public final class Summary {
    private static final JsonFactory JSON =
            JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
    private static final int MOST_ITEMS = 1000;

    private final Map<String, Object> members = new LinkedHashMap<>();
    private final Map<String, List<Object>> lists = new LinkedHashMap<>();
    private final Map<String, Summary> tables = new HashMap<>();
    private final @Nullable Summary whole;

    public Summary() {
        this(null);
    }

    private Summary(@Nullable Summary whole) {
        this.whole = whole;
    }

    /** A number or a Boolean stays one. Anything else becomes text. */
    public synchronized Summary put(String name, Object value) {
        members.put(name, value);
        return this;
    }

    /** A count, which for one table of several also adds to their total. */
    public synchronized Summary count(String name, long number) {
        members.merge(name, number, (before, more) -> (Long) before + (Long) more);
        if (whole != null) whole.count(name, number);
        return this;
    }

    public synchronized long total(String name) {
        return (Long) members.getOrDefault(name, 0L);
    }

    /** Adds to a list. Texts beyond the first thousand are left out. */
    public synchronized void append(String name, Object item) {
        List<Object> list = lists.computeIfAbsent(name, unused -> new ArrayList<>());
        if (list.size() < MOST_ITEMS || item instanceof Summary) list.add(item);
    }

    /** The part for one table of several. */
    public synchronized Summary table(String name) {
        return tables.computeIfAbsent(name, unused -> {
            Summary part = new Summary(this).put("table", name);
            append("tables", part);
            return part;
        });
    }

    /** On one line. */
    public String json() {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            write(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private synchronized void write(JsonGenerator out) throws IOException {
        out.writeStartObject();
        for (Map.Entry<String, Object> member : members.entrySet()) {
            out.writeFieldName(member.getKey());
            write(member.getValue(), out);
        }
        for (Map.Entry<String, List<Object>> list : lists.entrySet()) {
            out.writeArrayFieldStart(list.getKey());
            for (Object item : list.getValue()) write(item, out);
            out.writeEndArray();
        }
        out.writeEndObject();
    }

    private static void write(Object value, JsonGenerator out) throws IOException {
        if (value instanceof Summary part) {
            part.write(out);
        } else if (value instanceof Entity row) {
            out.writeRawValue(EntityJson.write(row));
        } else if (value instanceof Number || value instanceof Boolean) {
            out.writeRawValue(value.toString());
        } else {
            out.writeString(value.toString());
        }
    }
}
