package dev.tablewalk.mapper.internal.query;

import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.ColumnMapping;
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
            if (!known) throw unknown(name, type, mappings);
        }
        for (ClassMapping mapping : mappings) {
            if (mapping.kind() != null) stored.add(mapping.kind().property());
            mapping.fields().columns().stream()
                    .filter(ColumnMapping::mustBeRead)
                    .forEach(column -> stored.addAll(column.slot().names()));
        }
        return List.copyOf(stored);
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
