package dev.tablewalk.mapper.internal.model;

import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.Stamps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of copies. A copy has all the properties of its original, under the row key
 * {@code ~copy!name!parts!original row key}. The original lists its copies' keys, so that stale ones can be found
 * even after the class has changed.
 */
public final class CopyRows {
    /** Late in ASCII, so partitions list their originals first; and {@code Keys.text()} never writes it. */
    static final String MARKER = "~copy";

    public static final String PROPERTY = "TablewalkCopies";

    private static final String PREFIX = MARKER + "!";
    /** Forbidden in keys, so it can part them. */
    private static final String SEPARATOR = "/";

    private CopyRows() {}

    public static boolean isCopy(String rowKey) {
        return rowKey.startsWith(PREFIX);
    }

    public static Filter originalsOnly() {
        return Filter.lt("RowKey", PREFIX)
                .or(Filter.ge("RowKey", KeyRange.prefix(PREFIX).upper().orElseThrow()));
    }

    static String originalOf(Entity copy, Map<String, KeyLayout> layouts) {
        try {
            KeyLayout layout = layouts.get(copy.rowKey().split("!", 3)[1]);
            if (layout == null) throw new IllegalArgumentException("The class declares no copy of that name");
            List<?> parts = layout.decode(copy.rowKey());
            return (String) parts.get(parts.size() - 1);
        } catch (RuntimeException e) {
            throw new EntityDataException(
                    copy.key(), "RowKey", "Cannot read the copy " + copy.key() + ". " + e.getMessage(), e);
        }
    }

    /** The row keys of the copies that an object should have. */
    public static List<String> keysFor(ClassMapping mapping, Object object, String rowKey) {
        List<String> keys = new ArrayList<>();
        for (KeyLayout layout : mapping.copies.values()) {
            List<@Nullable Object> values = layout.valuesOf(object);
            if (!values.contains(null)) keys.add(layout.encode(values, rowKey));
        }
        return keys;
    }

    /** The row keys of the copies that a stored row has. Nothing but a copy is ever deleted on its word. */
    public static List<String> listedIn(@Nullable Entity row) {
        if (row == null || !(row.find(PROPERTY).orElse(null) instanceof String list)) return List.of();
        return Stream.of(list.split(SEPARATOR))
                .filter(key -> isCopy(key) && key.endsWith("!" + row.rowKey()))
                .distinct()
                .toList();
    }

    /** Removes the copies that a stored row has, but for those kept. */
    public static List<Write> deletes(Entity stored, List<String> kept) {
        return listedIn(stored).stream()
                .filter(key -> !kept.contains(key))
                .map(key -> Write.deleteAnyVersion(stored.partitionKey(), key))
                .toList();
    }

    /** Throws for a row with copies that this schema could not keep in step. */
    public static void requireDeclared(Entity stored, SchemaMapping<?> schema) {
        if (stored.has(PROPERTY) && !schema.hasCopies()) {
            throw new EntityDataException(
                    stored.key(),
                    PROPERTY,
                    "Row " + stored.key() + " has copies, which "
                            + schema.type().getSimpleName() + " does not declare; write it through the class that does",
                    null);
        }
    }

    public static Entity listing(Entity row, List<String> keys) {
        return row.toBuilder()
                .set(PROPERTY, keys.isEmpty() ? null : String.join(SEPARATOR, keys))
                .build();
    }

    public static Entity copy(Entity original, String rowKey) {
        return original.toBuilder()
                .key(original.partitionKey(), rowKey)
                .remove(PROPERTY)
                .remove(Stamps.PROPERTY)
                .etag(null)
                .build();
    }
}
