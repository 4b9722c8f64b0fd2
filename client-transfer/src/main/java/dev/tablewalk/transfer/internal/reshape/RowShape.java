package dev.tablewalk.transfer.internal.reshape;

import dev.tablewalk.spi.Limits;
import dev.tablewalk.transfer.internal.io.ColumnNames;
import dev.tablewalk.transfer.internal.io.Display;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The keys and the names that rows get on their way into a table. Immutable.
 *
 * @param partitionKey null if the rows keep theirs, or take it from a column that is renamed to it; the row key likewise
 * @param renames new names by the old ones
 * @param ignored the columns that become no property
 */
public record RowShape(
        @Nullable KeyTemplate partitionKey,
        @Nullable KeyTemplate rowKey,
        Map<String, String> renames,
        Set<String> ignored) {
    /** In a template, it stands for the number of a row's line, unless the file has a column of that name. */
    public static final String LINE = "line";

    public static final RowShape SAME = new RowShape(null, null, Map.of(), Set.of());

    private static final List<String> KEYS = List.of("PartitionKey", "RowKey");

    public RowShape withPartitionKey(String template) {
        return new RowShape(new KeyTemplate(template), rowKey, renames, ignored).checked();
    }

    public RowShape withRowKey(String template) {
        return new RowShape(partitionKey, new KeyTemplate(template), renames, ignored).checked();
    }

    public RowShape withRename(String from, String to) {
        if (!KEYS.contains(to)) Limits.checkPropertyName(to);
        if (renames.containsKey(from) || renames.containsValue(to)) {
            throw new IllegalArgumentException("Cannot rename " + Display.quote(from) + " to " + to
                    + ": an earlier rename has one of these names");
        }
        Map<String, String> all = new TreeMap<>(renames);
        all.put(from, to);
        return new RowShape(partitionKey, rowKey, Collections.unmodifiableMap(all), ignored).checked();
    }

    public RowShape ignoring(Collection<String> columns) {
        return new RowShape(partitionKey, rowKey, renames, Collections.unmodifiableSet(new TreeSet<>(columns)))
                .checked();
    }

    public boolean namesLine() {
        return KEYS.stream()
                .map(this::template)
                .anyMatch(template -> template != null && template.columns().contains(LINE));
    }

    private RowShape checked() {
        for (String name : ignored) {
            if (renames.containsKey(name) || KEYS.contains(name)) {
                throw new IllegalArgumentException(Display.quote(name) + " cannot be left out, since it is "
                        + (KEYS.contains(name) ? "a key" : "renamed"));
            }
        }
        for (String key : KEYS) {
            if (template(key) != null && renames.containsValue(key)) {
                throw new IllegalArgumentException("The " + key + " has a template, so no column can be renamed to it");
            }
        }
        return this;
    }

    @Nullable
    KeyTemplate template(String key) {
        return key.equals("PartitionKey") ? partitionKey : rowKey;
    }

    public boolean changesAnything() {
        return changesKeys() || !renames.isEmpty() || !ignored.isEmpty();
    }

    public boolean changesKeys() {
        return KEYS.stream().anyMatch(key -> template(key) != null || renames.containsValue(key));
    }

    public ColumnNames names() {

        List<String> forKeys = new ArrayList<>();
        for (String key : KEYS) {
            KeyTemplate template = template(key);
            if (template == null) forKeys.add(beforeRename(key));
            if (template != null) template.columns().forEach(name -> forKeys.add(sourceOf(name)));
        }
        if (namesLine()) forKeys.removeIf(LINE::equals);
        return new ColumnNames(forKeys.stream().distinct().toList(), renames, ignored);
    }

    /** A template may name a column by either of its names. The old keys always go by theirs. */
    String sourceOf(String name) {
        return renames.containsKey(name) || KEYS.contains(name) ? name : beforeRename(name);
    }

    /** The column that is renamed to this name, or else the name itself. */
    String beforeRename(String name) {
        return new ColumnNames(List.of(), renames, ignored).inFile(name);
    }

    /** Its part of a checkpoint's identity, which never changes. */
    public String storedForm() {
        return "shape " + (partitionKey == null ? "" : "/" + partitionKey) + "#" + (rowKey == null ? "" : "/" + rowKey)
                + "#" + renames + (ignored.isEmpty() ? "" : "#" + ignored);
    }
}
