package dev.tablewalk.mapper.internal.query;

import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.ColumnMapping;
import dev.tablewalk.mapper.internal.model.OpenColumns;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.spi.Texts;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Looks up the names that filters and selections use, which are those of fields or of stored properties. */
public final class FieldNames {
    private FieldNames() {}

    static Optional<ColumnMapping> column(String name, ClassMapping mapping) {
        List<ColumnMapping> columns = mapping.fields().columns();
        return columns.stream()
                .filter(column -> column.path().equals(name))
                .findFirst()
                .or(() -> columns.stream()
                        .filter(column -> column.storedName().equals(name))
                        .findFirst());
    }

    /** The stored properties to read for these names. */
    public static List<String> select(List<String> names, Class<?> type, List<ClassMapping> mappings) {
        Set<String> stored = new LinkedHashSet<>();
        for (String name : names) {
            boolean known = Limits.SYSTEM_PROPERTIES.contains(name);
            for (ClassMapping mapping : mappings) {
                known |= mapping.attributes().stream()
                        .anyMatch(attribute -> attribute.name().equals(name));
                for (ColumnMapping column : mapping.fields().columns()) {
                    boolean named = column.path().equals(name)
                            || column.storedName().equals(name)
                            || column.path().startsWith(name + ".");
                    if (named) stored.addAll(column.slot().names());
                    known |= named;
                }
            }
            if (mappings.stream()
                    .map(mapping -> mapping.fields().openColumns())
                    .anyMatch(open -> open != null && open.name().equals(name))) {
                throw new IllegalArgumentException(
                        "Cannot select " + name + ", which holds all other properties; name those that you want");
            }
            if (!known && !isOpenColumn(name, mappings)) throw unknown(name, type, mappings);
            if (!known) stored.add(name);
        }
        for (ClassMapping mapping : mappings) {
            if (mapping.kind() != null) stored.add(mapping.kind().property());
            mapping.fields().columns().stream()
                    .filter(ColumnMapping::mustBeRead)
                    .forEach(column -> stored.addAll(column.slot().names()));
        }
        mappings.forEach(mapping -> requireEtagIfPartial(mapping, stored));
        return List.copyOf(stored);
    }

    /** The ETag is where an object says that it was read in part, which keeps it from being written back whole. */
    private static void requireEtagIfPartial(ClassMapping mapping, Set<String> selected) {
        if (mapping.hasEtag()) return;
        Stream.concat(
                        mapping.fields().columns().stream()
                                .filter(column -> !selected.contains(column.storedName()))
                                .map(ColumnMapping::path),
                        Stream.ofNullable(mapping.fields().openColumns()).map(OpenColumns::name))
                .findFirst()
                .ifPresent(left -> {
                    throw new IllegalArgumentException("The selection leaves out "
                            + mapping.type().getSimpleName() + "." + left
                            + ", which writing such an object back would erase. Read a smaller class with query.as(Summary.class), or give "
                            + mapping.type().getSimpleName() + " an @ETag field, through which that write is refused");
                });
    }

    /** Whether the name is no field's, and some class keeps such properties in a map. */
    static boolean isOpenColumn(String name, List<ClassMapping> mappings) {
        return mappings.stream()
                        .map(mapping -> mapping.fields().openColumns())
                        .anyMatch(open -> open != null && open.holds(name))
                && !Limits.SYSTEM_PROPERTIES.contains(name)
                && mappings.stream()
                        .noneMatch(mapping -> column(name, mapping).isPresent()
                                || mapping.attributes().stream()
                                        .anyMatch(attribute -> attribute.name().equals(name)));
    }

    static IllegalArgumentException unknown(String name, Class<?> type, List<ClassMapping> mappings) {
        List<String> known = mappings.stream()
                .flatMap(mapping -> Stream.of(
                                mapping.partitionKey().fields().stream().map(field -> field.name()),
                                mapping.rowKey().fields().stream().map(field -> field.name()),
                                mapping.fields().columns().stream().map(column -> column.path()))
                        .flatMap(s -> s))
                .distinct()
                .toList();
        return new IllegalArgumentException(type.getSimpleName() + " has no stored field " + Texts.quote(name)
                + "; it has " + known + ". For a property that the class does not map, use Filter.raw");
    }
}
