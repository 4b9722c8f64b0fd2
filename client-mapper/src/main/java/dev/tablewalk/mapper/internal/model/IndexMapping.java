package dev.tablewalk.mapper.internal.model;

import dev.tablewalk.mapper.internal.reflect.MappingProblems;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.spi.IndexEntry;
import dev.tablewalk.spi.IndexRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One index that a class declares, and the entries that it wants a row to have. Immutable. */
public final class IndexMapping {

    /** A field's place in an index, as it was declared. */
    record Member(IndexedField field, AttributeSpec.IndexPart part) {}

    private final String name;
    private final List<IndexedField> fields;
    private final String definition;
    private final IndexKeys keys;
    private final String label;

    private IndexMapping(String name, List<Member> members) {
        this.name = name;
        IndexEntry.Kind kind = members.get(0).part.kind();
        fields = members.stream()
                .sorted(Comparator.comparing(member -> member.part.order()))
                .map(Member::field)
                .toList();
        if (!name.matches("(?U)\\w+")) throw new IllegalArgumentException("its name must be letters and digits");
        if (members.stream().anyMatch(member -> member.part.kind() != kind)) {
            throw new IllegalArgumentException("it is declared in two ways; a @Unique field is indexed already");
        }
        if (fields.size() > IndexKeys.MOST_FIELDS
                || fields.stream().filter(IndexedField::isCollection).count() > 1) {
            throw new IllegalArgumentException(
                    "it may have up to " + IndexKeys.MOST_FIELDS + " fields, and one collection among them");
        }
        definition = fields.stream()
                .map(field -> field.source() + ":" + field.values().family())
                .collect(Collectors.joining(",", kind.name().toLowerCase(Locale.ROOT) + " ", ""));
        keys = new IndexKeys(IndexRecord.idOf(definition), fields.size(), kind);
        label = fields.stream().map(IndexedField::path).collect(Collectors.joining(", "));
    }

    static List<IndexMapping> of(String owner, List<Member> members, MappingProblems problems) {
        Map<String, List<Member>> byName = new TreeMap<>();
        for (Member member : members) {
            List<String> names = member.field.names();
            String name = member.part.name().isEmpty() ? names.get(names.size() - 1) : member.part.name();
            byName.computeIfAbsent(name, unused -> new ArrayList<>()).add(member);
        }
        Map<String, IndexMapping> indexes = new LinkedHashMap<>();
        byName.forEach((name, own) -> problems.check(owner + "'s index " + name, () -> {
            IndexMapping index = new IndexMapping(name, own);
            IndexMapping twin = indexes.put(index.definition, index);
            if (twin != null) throw new IllegalArgumentException("it is the same as " + twin.name);
        }));
        return List.copyOf(indexes.values());
    }

    public static boolean hasMarkers(String definition) {
        return definition.toUpperCase(Locale.ROOT).startsWith(IndexEntry.Kind.IN_PARTITION.name());
    }

    public String name() {
        return name;
    }

    public List<IndexedField> fields() {
        return fields;
    }

    public String definition() {
        return definition;
    }

    public IndexKeys keys() {
        return keys;
    }

    public boolean isUnique() {
        return keys.kind() != IndexEntry.Kind.SHARED;
    }

    public List<String> columns() {
        return fields.stream()
                .flatMap(field -> field.columns().stream())
                .distinct()
                .toList();
    }

    /**
     * A row has no entry if its first field is null, or any field of a unique index. Other null fields do not keep a lookup by the first from finding it.
     *
     * @throws EntityDataException if a field cannot be read
     */
    public List<EntityKey> keysOf(Entity row) {
        List<List<@Nullable String>> combinations = List.of(List.of());
        for (int i = 0; i < fields.size(); i++) {
            List<@Nullable String> spellings = new ArrayList<>(fields.get(i).spellings(row));
            if (spellings.isEmpty() && i > 0 && !isUnique()) spellings.add(null);
            List<List<@Nullable String>> longer = new ArrayList<>();
            for (List<@Nullable String> start : combinations) {
                for (String spelling : spellings) {
                    List<@Nullable String> combination = new ArrayList<>(start);
                    combination.add(spelling);
                    longer.add(combination);
                }
            }
            combinations = longer;
        }
        return combinations.stream()
                .map(spellings -> keys.of(row.key(), spellings))
                .toList();
    }

    /** False for a value that only another version of the class can read, such as a new constant of an enum. */
    public boolean canRead(Entity row) {
        try {
            keysOf(row);
            return true;
        } catch (EntityDataException e) {
            return false;
        }
    }

    /** A row that cannot be read counts as having the value, so that it is reported, and its entry is not taken from it. */
    public boolean mayHold(Entity row, EntityKey entry) {
        try {
            return keysOf(row).contains(entry);
        } catch (EntityDataException e) {
            return true;
        }
    }

    public boolean differs(Entity one, Entity other) {
        return columns().stream()
                .anyMatch(name -> !Objects.deepEquals(
                        one.find(name).orElse(null), other.find(name).orElse(null)));
    }

    public List<IndexEntry> entriesOf(Entity row) {
        return keysOf(row).stream().map(key -> entry(key, row.key())).toList();
    }

    /** Who holds a value is decided by the stored properties alone, since another kind may share the index. */
    public IndexEntry entry(EntityKey key, EntityKey row) {
        return new IndexEntry(key, row, keys.kind(), label, other -> mayHold(other, key));
    }
}
