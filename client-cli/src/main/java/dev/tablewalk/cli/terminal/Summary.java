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

    private final Map<String, @Nullable Object> members = new LinkedHashMap<>();
    private final Map<String, List<Object>> lists = new LinkedHashMap<>();
    private final Map<List<String>, Summary> parts = new HashMap<>();
    private final @Nullable Summary whole;

    public Summary() {
        this(null);
    }

    private Summary(@Nullable Summary whole) {
        this.whole = whole;
    }

    /** A number, a Boolean or null stays one. Anything else becomes text. */
    public synchronized Summary put(String name, @Nullable Object value) {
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
    public Summary table(String name) {
        return part("tables", "table", name);
    }

    /** The item of this list that has this name, under this member. It is added at the first call. */
    public synchronized Summary part(String list, String member, String name) {
        return parts.computeIfAbsent(List.of(list, name), unused -> {
            Summary part = new Summary(this).put(member, name);
            append(list, part);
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
        for (Map.Entry<String, @Nullable Object> member : members.entrySet()) {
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

    private static void write(@Nullable Object value, JsonGenerator out) throws IOException {
        if (value == null) {
            out.writeNull();
        } else if (value instanceof Summary part) {
            part.write(out);
        } else if (value instanceof Entity row) {
            out.writeRawValue(EntityJson.write(row));
        } else if (value instanceof Boolean
                || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
            out.writeRawValue(value.toString());
        } else {
            out.writeString(value instanceof byte[] ? Words.value(value) : value.toString());
        }
    }
}
