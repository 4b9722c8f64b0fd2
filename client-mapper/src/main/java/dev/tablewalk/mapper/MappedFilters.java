package dev.tablewalk.mapper;

import dev.tablewalk.internal.text.Text;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Filter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks filters and selections against one class, and gives them stored names and types. */
final class MappedFilters {
    private static final List<String> SYSTEM = List.of("PartitionKey", "RowKey", "Timestamp");

    private MappedFilters() {}

    static Filter translate(Filter filter, Class<?> type, List<Variant> variants, boolean onCopies) {
        return filter.mapComparisons(comparison -> {
            if (onCopies
                    && variants.stream()
                            .flatMap(variant -> variant.rowKey.fields.stream())
                            .anyMatch(field -> field.name.equals(comparison.property()))) {
                throw new IllegalArgumentException(comparison.property()
                        + " is at the end of a copy's row key, where a filter cannot see it; test it in your own code");
            }
            List<Filter> readings = variants.stream()
                    .flatMap(variant -> translate(comparison, variant).stream())
                    .toList();
            if (readings.isEmpty()) throw unknown(comparison.property(), type, variants);
            if (readings.stream().map(Filter::toOData).distinct().count() > 1) {
                throw new IllegalArgumentException("The kinds of " + type.getSimpleName() + " store "
                        + comparison.property() + " differently; query each kind by itself");
            }
            return readings.get(0);
        });
    }

    private static Optional<Filter> translate(Filter.Comparison comparison, Variant variant) {
        String name = comparison.property();
        if (SYSTEM.contains(name)
                || (variant.kind != null && variant.kind.property().equals(name))) {
            return Optional.of(comparison);
        }
        for (Attribute<?, ?> attribute : variant.attributes) {
            if (!attribute.name.equals(name)) continue;
            if (attribute.role == Attribute.Role.PARTITION_KEY) {
                return Optional.of(onKey("PartitionKey", variant.partitionKey, attribute, comparison));
            }
            if (attribute.role == Attribute.Role.ROW_KEY) {
                return Optional.of(onKey("RowKey", variant.rowKey, attribute, comparison));
            }
            if (attribute.role == Attribute.Role.TIMESTAMP) {
                return Optional.of(Filter.compare("Timestamp", comparison.operator(), comparison.value()));
            }
        }
        return column(name, variant).map(column -> column.compare(comparison.operator(), comparison.value()));
    }

    private static Optional<Column> column(String name, Variant variant) {
        List<Column> columns = variant.shape.columns;
        return columns.stream()
                .filter(column -> column.path.equals(name))
                .findFirst()
                .or(() -> columns.stream()
                        .filter(column -> column.storedName.equals(name))
                        .findFirst());
    }

    private static Filter onKey(String key, KeyLayout layout, Attribute<?, ?> field, Filter.Comparison comparison) {
        if (layout.fields.indexOf(field) != 0) {
            throw new IllegalArgumentException(
                    field.name + " is a later part of the key " + layout + ", which a filter cannot look into;"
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

    static List<String> select(List<String> names, Class<?> type, List<Variant> variants) {
        Set<String> stored = new LinkedHashSet<>();
        for (String name : names) {
            boolean known = SYSTEM.contains(name);
            for (Variant variant : variants) {
                known |= variant.attributes.stream().anyMatch(attribute -> attribute.name.equals(name));
                for (Column column : variant.shape.columns) {
                    boolean named = column.path.equals(name)
                            || column.storedName.equals(name)
                            || column.path.startsWith(name + ".");
                    if (named) stored.add(column.storedName);
                    known |= named;
                }
            }
            if (!known) throw unknown(name, type, variants);
        }
        for (Variant variant : variants) {
            if (variant.kind != null) stored.add(variant.kind.property());
            variant.shape.columns.stream().filter(Column::mustBeRead).forEach(column -> stored.add(column.storedName));
        }
        return List.copyOf(stored);
    }

    private static IllegalArgumentException unknown(String name, Class<?> type, List<Variant> variants) {
        List<String> known = variants.stream()
                .flatMap(variant -> Stream.of(
                                variant.partitionKey.fields.stream().map(field -> field.name),
                                variant.rowKey.fields.stream().map(field -> field.name),
                                variant.shape.columns.stream().map(column -> column.path))
                        .flatMap(s -> s))
                .distinct()
                .toList();
        return new IllegalArgumentException(type.getSimpleName() + " has no stored field " + Text.quote(name)
                + "; it has " + known + ". For a property that the class does not map, use Filter.raw");
    }
}
