package dev.tablewalk.transfer.internal.update;

import dev.tablewalk.model.EdmType;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.spi.ColumnCheck;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.transfer.internal.cells.CellParser;
import dev.tablewalk.transfer.internal.cells.CellSettings;
import dev.tablewalk.transfer.internal.io.Display;
import dev.tablewalk.transfer.internal.io.FileRecord;
import dev.tablewalk.transfer.internal.io.Notices;
import dev.tablewalk.transfer.internal.reshape.ClientEncryption;
import dev.tablewalk.transfer.internal.reshape.ValueCast;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The changes that an update makes to each row. No two may depend on each other, so they can be applied again without harm, as
 * a resumed update does. Immutable.
 *
 * @param values what is set; an {@link FileRecord.Untyped} text takes the type that the row's property has
 */
public record ColumnEdits(
        Map<String, String> renames, Map<String, Object> values, Map<String, EdmType> casts, Set<String> removals) {
    public static final ColumnEdits NONE = new ColumnEdits(Map.of(), Map.of(), Map.of(), Set.of());

    private static final Pattern LITERAL = Pattern.compile("(?is)(datetime|guid|x|binary)?'.*'|-?\\d+L");

    public ColumnEdits rename(String from, String to) {
        Limits.checkPropertyName(to);
        if (from.equals(to) || casts.containsKey(from)) throw conflict(from);
        return new ColumnEdits(with(with(renames, claim(from), to), from, claim(to)), values, casts, removals);
    }

    public ColumnEdits set(String name, Object value) {
        Entity.builder("", "").set(name, FileRecord.Untyped.unwrap(value));
        return new ColumnEdits(renames, with(values, claim(name), value), casts, removals);
    }

    /** An OData literal has its own type. Any other text is typed for each row. */
    public ColumnEdits setText(String name, String text) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("The value for " + Display.quote(name)
                    + " is empty. Is a variable unset? For an empty text, write " + name + "=''");
        }
        boolean literal = LITERAL.matcher(text).matches();
        return set(
                name,
                literal && Filter.parse("Value eq " + text) instanceof Filter.Comparison one
                        ? one.value()
                        : new FileRecord.Untyped(text));
    }

    public ColumnEdits cast(String name, EdmType type) {
        Limits.checkNotReserved(name);
        if (casts.containsKey(name) || removals.contains(name) || renames.containsKey(name)) throw conflict(name);
        return new ColumnEdits(renames, values, with(casts, name, type), removals);
    }

    public ColumnEdits remove(String name) {
        if (casts.containsKey(name)) throw conflict(name);
        Set<String> all = new TreeSet<>(removals);
        all.add(claim(name));
        return new ColumnEdits(renames, values, casts, Collections.unmodifiableSet(all));
    }

    private String claim(String name) {
        if (name.isEmpty()) throw new IllegalArgumentException("A property's name is empty. Is a variable unset?");
        if (name.equals(CopyRows.PROPERTY)) {
            throw new IllegalArgumentException("An update cannot change " + name
                    + ", which lists a row's copies; a mapped table's indexes().drop removes those");
        }
        if (Limits.SYSTEM_PROPERTIES.contains(name)) {
            throw new IllegalArgumentException(
                    "An update cannot change the " + name + "; a copy can give rows new keys");
        }
        if (renames.containsKey(name)
                || renames.containsValue(name)
                || values.containsKey(name)
                || removals.contains(name)) {
            throw conflict(name);
        }
        return name;
    }

    private static IllegalArgumentException conflict(String name) {
        return new IllegalArgumentException("Two changes concern " + Display.quote(name)
                + "; make them in separate updates, or cast a renamed property by its new name");
    }

    private static <V> Map<String, V> with(Map<String, V> map, String name, V value) {
        Map<String, V> all = new TreeMap<>(map);
        all.put(name, value);
        return Collections.unmodifiableMap(all);
    }

    /** Tells a check which properties the changes count on. One that no row has is probably mistyped. */
    public void expect(ColumnCheck columns) {
        renames.forEach(columns::expectRemoved);
        removals.forEach(name -> columns.expectRemoved(name, null));
        Stream.concat(values.keySet().stream(), renames.values().stream()).forEach(columns::expectAdded);
        casts.keySet().stream()
                .filter(name -> !values.containsKey(name) && !renames.containsValue(name))
                .forEach(columns::expect);
    }

    /** Throws an IllegalArgumentException for a row that would lose data. */
    public Entity apply(Entity row, Notices notices) {
        Entity.Builder changed = row.toBuilder();
        Map<String, Object> results = new LinkedHashMap<>();
        renames.forEach((from, to) -> row.find(from).ifPresent(value -> {
            if (row.has(to) && !Objects.deepEquals(value, row.find(to).orElseThrow())) {
                throw new IllegalArgumentException(
                        from + " cannot be renamed, since the row has another value in " + to);
            }
            if (row.has(ClientEncryption.METADATA) && ClientEncryption.covers(from, value)) {
                throw ClientEncryption.refusal();
            }
            changed.remove(from);
            results.put(to, value);
        }));
        values.forEach((name, value) -> results.put(
                name,
                value instanceof FileRecord.Untyped text
                        ? typed(name, text.value().toString(), row, notices)
                        : value));
        casts.forEach((name, type) -> Optional.ofNullable(results.get(name))
                .or(() -> row.find(name))
                .ifPresent(value -> results.put(name, cast(name, type, value, notices))));
        removals.forEach(changed::remove);
        results.forEach(changed::set);
        return changed.build();
    }

    private Object typed(String name, String text, Entity row, Notices notices) {
        if (casts.containsKey(name)) return text;
        return row.find(name)
                .map(old -> cast(name, EdmType.of(old).orElseThrow(), text, notices))
                .orElseGet(() -> CellParser.infer(text));
    }

    /** Each value has a parser of its own, so that what becomes of a row does not depend on the rows before it. */
    private static Object cast(String name, EdmType type, Object value, Notices notices) {
        try {
            return ValueCast.to(type, value, new CellParser(CellSettings.DEFAULTS, false, notices));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(name + ": " + e.getMessage(), e);
        }
    }

    /** Its part of a checkpoint's identity, which never changes. */
    public String storedForm() {
        Map<String, String> spelled = new TreeMap<>();
        values.forEach((name, value) -> spelled.put(
                name,
                (value instanceof FileRecord.Untyped ? "text" : Display.type(value)) + " "
                        + Display.value(FileRecord.Untyped.unwrap(value))));
        return renames + " " + spelled + " " + casts + " " + removals;
    }
}
