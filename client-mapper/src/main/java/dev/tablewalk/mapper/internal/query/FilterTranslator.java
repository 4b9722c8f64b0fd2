package dev.tablewalk.mapper.internal.query;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.mapper.internal.model.AttributeSpec;
import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.ColumnMapping;
import dev.tablewalk.mapper.internal.model.KeyLayout;
import dev.tablewalk.mapper.internal.model.SchemaSpec;
import dev.tablewalk.model.Filter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks filters and selections against one class, and gives them stored names and types. */
final class FilterTranslator {

    private FilterTranslator() {}

    /** With {@code byKind}, a comparison on a field that only some kinds have is false for the others. */
    static Filter translate(
            Filter filter, Class<?> type, List<ClassMapping> mappings, boolean onCopies, boolean byKind) {
        return filter.mapComparisons(comparison -> {
            if (onCopies
                    && mappings.stream()
                            .flatMap(mapping -> mapping.rowKey().fields().stream())
                            .anyMatch(field -> field.name().equals(comparison.property()))) {
                throw new IllegalArgumentException(comparison.property()
                        + " is at the end of a copy's row key, where a filter cannot see it; test it in your own code");
            }
            List<Filter> readings = mappings.stream()
                    .flatMap(mapping -> translate(comparison, mapping).stream())
                    .toList();
            if (readings.isEmpty()) throw unknown(comparison.property(), type, mappings);
            if (readings.stream().map(Filter::toOData).distinct().count() > 1) {
                throw new IllegalArgumentException("The kinds of " + type.getSimpleName() + " store "
                        + comparison.property() + " differently; query each kind by itself");
            }
            if (!byKind || readings.size() == mappings.size()) return readings.get(0);
            List<SchemaSpec.Discriminator> owners = mappings.stream()
                    .filter(mapping -> translate(comparison, mapping).isPresent())
                    .map(mapping -> requireNonNull(mapping.kind()))
                    .toList();
            return readings.get(0)
                    .and(Filter.in(
                            owners.get(0).property(),
                            owners.stream().map(SchemaSpec.Discriminator::value).toList()));
        });
    }

    private static Optional<Filter> translate(Filter.Comparison comparison, ClassMapping mapping) {
        String name = comparison.property();
        if (ServiceLimits.SYSTEM_PROPERTIES.contains(name)
                || (mapping.kind() != null && mapping.kind().property().equals(name))) {
            return Optional.of(comparison);
        }
        for (AttributeSpec attribute : mapping.attributes()) {
            if (!attribute.name().equals(name)) continue;
            if (attribute.role() == AttributeSpec.Role.PARTITION_KEY) {
                return Optional.of(onKey("PartitionKey", mapping.partitionKey(), attribute, comparison));
            }
            if (attribute.role() == AttributeSpec.Role.ROW_KEY) {
                return Optional.of(onKey("RowKey", mapping.rowKey(), attribute, comparison));
            }
            if (attribute.role() == AttributeSpec.Role.TIMESTAMP) {
                return Optional.of(Filter.compare("Timestamp", comparison.operator(), comparison.value()));
            }
        }
        return column(name, mapping).map(column -> column.compare(comparison.operator(), comparison.value()));
    }

    private static Optional<ColumnMapping> column(String name, ClassMapping mapping) {
        List<ColumnMapping> columns = mapping.fields().columns();
        return columns.stream()
                .filter(column -> column.path().equals(name))
                .findFirst()
                .or(() -> columns.stream()
                        .filter(column -> column.storedName().equals(name))
                        .findFirst());
    }

    private static Filter onKey(String key, KeyLayout layout, AttributeSpec field, Filter.Comparison comparison) {
        if (layout.fields().indexOf(field) != 0) {
            throw new IllegalArgumentException(
                    field.name() + " is a later part of the key " + layout + ", which a filter cannot look into;"
                            + " fix the earlier parts with partition(...) and with(...)");
        }
        Object value = comparison.value();
        Filter.Operator operator = comparison.operator();
        // A bound need not be a legal key: the one that ends the prefix "www." is "www/".
        if (layout.isVerbatim() && value instanceof String) return Filter.compare(key, operator, value);
        KeyRange equal = layout.startingWith(List.of(value));
        if (operator == Filter.Operator.EQ) return within(key, equal);
        if (operator == Filter.Operator.NE) return Filter.not(within(key, equal));
        KeyRange from = layout.next(List.of(), (ranges, checked) -> ranges.from(checked.apply(value)));
        KeyRange until = layout.next(List.of(), (ranges, checked) -> ranges.until(checked.apply(value)));
        boolean down = layout.firstDescends();
        String edge = (down ? equal.lower() : equal.upper()).orElseThrow();
        boolean edgeIsEqual = down ? equal.includesLower() : equal.includesUpper();
        KeyRange greater = down ? KeyRange.until(edge) : edgeIsEqual ? KeyRange.after(edge) : KeyRange.from(edge);
        KeyRange notGreater = down ? KeyRange.from(edge) : edgeIsEqual ? KeyRange.through(edge) : KeyRange.until(edge);
        return within(
                key,
                layout.all()
                        .intersect(
                                switch (operator) {
                                    case GE -> from;
                                    case LT -> until;
                                    case GT -> greater;
                                    default -> notGreater;
                                }));
    }

    private static Filter within(String key, KeyRange range) {
        return Filter.within(key, range).orElseThrow();
    }

    static List<String> select(List<String> names, Class<?> type, List<ClassMapping> mappings) {
        Set<String> stored = new LinkedHashSet<>();
        for (String name : names) {
            boolean known = ServiceLimits.SYSTEM_PROPERTIES.contains(name);
            for (ClassMapping mapping : mappings) {
                known |= mapping.attributes().stream()
                        .anyMatch(attribute -> attribute.name().equals(name));
                for (ColumnMapping column : mapping.fields().columns()) {
                    boolean named = column.path().equals(name)
                            || column.storedName().equals(name)
                            || column.path().startsWith(name + ".");
                    if (named) stored.add(column.storedName());
                    known |= named;
                }
            }
            if (!known) throw unknown(name, type, mappings);
        }
        for (ClassMapping mapping : mappings) {
            if (mapping.kind() != null) stored.add(mapping.kind().property());
            mapping.fields().columns().stream()
                    .filter(ColumnMapping::mustBeRead)
                    .forEach(column -> stored.add(column.storedName()));
        }
        return List.copyOf(stored);
    }

    private static IllegalArgumentException unknown(String name, Class<?> type, List<ClassMapping> mappings) {
        List<String> known = mappings.stream()
                .flatMap(mapping -> Stream.of(
                                mapping.partitionKey().fields().stream().map(field -> field.name()),
                                mapping.rowKey().fields().stream().map(field -> field.name()),
                                mapping.fields().columns().stream().map(column -> column.path()))
                        .flatMap(s -> s))
                .distinct()
                .toList();
        return new IllegalArgumentException(type.getSimpleName() + " has no stored field " + Text.quote(name)
                + "; it has " + known + ". For a property that the class does not map, use Filter.raw");
    }
}
