package dev.tablewalk.mapper.internal.query;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.mapper.internal.convert.DateType;
import dev.tablewalk.mapper.internal.model.AttributeSpec;
import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.KeyLayout;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.mapper.internal.model.SchemaSpec;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.spi.RowTest;
import dev.tablewalk.spi.Texts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;

/**
 * Checks filters against one class or its kinds, and gives them stored names and types.
 *
 * @param onCopies whether the rows that are read are copies
 */
record FilterTranslator(Class<?> type, List<ClassMapping> mappings, boolean onCopies) {
    /** A filter that holds for at least the rows that meet this one. */
    Filter stored(Filter filter) {
        return filter.fold(new Filter.Fold<Bounds>() {
                    @Override
                    public Bounds comparison(Filter.Comparison comparison) {
                        Translation translation = translate(comparison);
                        return new Bounds(
                                translation.stored(),
                                translation.test() != null ? Translation.NO_ROW : translation.stored());
                    }

                    @Override
                    public Bounds and(List<Bounds> parts) {
                        return Bounds.joined(parts, Filter::and);
                    }

                    @Override
                    public Bounds or(List<Bounds> parts) {
                        return Bounds.joined(parts, Filter::or);
                    }

                    @Override
                    public Bounds not(Bounds inner) {
                        return new Bounds(Filter.not(inner.atMost), Filter.not(inner.atLeast));
                    }

                    @Override
                    public Bounds raw(Filter raw) {
                        return new Bounds(raw, raw);
                    }
                })
                .atLeast;
    }

    /** Stored filters for at least and at most the rows that meet a condition. A not needs the second, or it would shut out rows that belong. */
    private record Bounds(Filter atLeast, Filter atMost) {
        static Bounds joined(List<Bounds> parts, BinaryOperator<Filter> join) {
            return parts.stream()
                    .reduce((one, other) ->
                            new Bounds(join.apply(one.atLeast, other.atLeast), join.apply(one.atMost, other.atMost)))
                    .orElseThrow();
        }
    }

    Filter fingerprinted(Filter filter) {
        return filter.mapComparisons(comparison -> translate(comparison).fingerprinted());
    }

    /** Decides the conditions whose stored form holds for too many rows. */
    Optional<RowTest> exactTest(Filter filter) {
        List<RowTest> tests = filter.conjuncts().stream()
                .filter(this::isInexact)
                .map(this::decider)
                .toList();
        return tests.isEmpty() ? Optional.empty() : Optional.of(RowTest.allOf(tests));
    }

    private boolean isInexact(Filter filter) {
        return filter.leaves().stream()
                .anyMatch(leaf -> leaf instanceof Filter.Comparison test
                        && translate(test).test() != null);
    }

    RowTest decider(Filter filter) {
        return filter.fold(new Filter.Fold<>() {
            @Override
            public RowTest comparison(Filter.Comparison comparison) {
                return translate(comparison).decider();
            }

            @Override
            public RowTest and(List<RowTest> parts) {
                return RowTest.allOf(parts);
            }

            @Override
            public RowTest or(List<RowTest> parts) {
                return and(parts.stream().map(RowTest::negate).toList()).negate();
            }

            @Override
            public RowTest not(RowTest inner) {
                return inner.negate();
            }

            @Override
            public RowTest raw(Filter raw) {
                throw new IllegalArgumentException(
                        "A raw filter cannot be used in a transaction, nor be joined by or or not to a field that the client must compare, such as one with @Stored");
            }
        });
    }

    private Translation translate(Filter.Comparison comparison) {
        String name = comparison.property();
        if (onCopies
                && mappings.stream()
                        .flatMap(mapping -> mapping.rowKey().fields().stream())
                        .anyMatch(field -> field.name().equals(name))) {
            throw new IllegalArgumentException(name
                    + " is at the end of a copy's row key, where a filter cannot see it; test it in your own code");
        }
        if (FieldNames.isOpenColumn(name, mappings)) return Translation.exact(comparison);
        if (comparison.operator() == Filter.Operator.EQ && comparison.value() instanceof String key) {
            checkKey(name, key);
        }
        SchemaSpec.Discriminator kind = mappings.get(0).kind();
        boolean takesUnmarked = mappings.stream().anyMatch(SchemaMapping::takesUnmarked);
        if (takesUnmarked && requireNonNull(kind).property().equals(name)) {
            return new Translation(Translation.ANY_ROW, comparison, ofKind(comparison));
        }
        Map<ClassMapping, Translation> readings = new LinkedHashMap<>();
        for (ClassMapping mapping : mappings) {
            translate(comparison, mapping).ifPresent(reading -> readings.put(mapping, reading));
        }
        if (readings.isEmpty()) throw FieldNames.unknown(name, type, mappings);
        if (readings.values().stream()
                        .map(reading -> reading.stored().toOData())
                        .distinct()
                        .count()
                > 1) {
            throw new IllegalArgumentException("The kinds of " + type.getSimpleName() + " store " + name
                    + " differently; query each kind by itself");
        }
        Translation reading = readings.values().iterator().next();
        if (readings.size() == mappings.size()) return reading;
        List<SchemaSpec.Discriminator> owners = readings.keySet().stream()
                .map(mapping -> requireNonNull(mapping.kind()))
                .toList();
        Filter marks = Filter.in(
                owners.get(0).property(),
                owners.stream().map(SchemaSpec.Discriminator::value).toList());
        return takesUnmarked
                ? new Translation(
                        reading.stored(),
                        reading.fingerprinted(),
                        RowTest.allOf(List.of(ofKind(marks), reading.decider())))
                : reading.onlyWhere(marks);
    }

    /** Tests the mark that a row has, or will get when it is next written. */
    private RowTest ofKind(Filter onMark) {
        String property = requireNonNull(mappings.get(0).kind()).property();
        return new RowTest(
                row -> mappings.stream()
                        .filter(mapping -> mapping.owns(row))
                        .findFirst()
                        .map(owner -> Entity.builder("", "")
                                .set(property, requireNonNull(owner.kind()).value())
                                .build())
                        .map(onMark::matches)
                        .orElseGet(() -> onMark.matches(row)),
                Set.of(property));
    }

    /** Throws for a stored PartitionKey or RowKey that no object has, as a field's value in place of its key is. Other names pass. */
    void checkKey(String name, String key) {
        boolean partition = name.equals("PartitionKey");
        if (!partition && (!name.equals("RowKey") || onCopies)) return;
        List<KeyLayout> layouts = mappings.stream()
                .map(mapping -> partition ? mapping.partitionKey() : mapping.rowKey())
                .toList();
        if (layouts.stream().noneMatch(layout -> layout.fits(key))) {
            throw new IllegalArgumentException(Texts.quote(key) + " is no stored " + name + " of " + layouts.get(0)
                    + ", so no row could match. Give the fields' values to the MappedTable's partition(...)"
                    + (partition ? "" : ".with(...)"));
        }
    }

    private static Optional<Translation> translate(Filter.Comparison comparison, ClassMapping mapping) {
        String name = comparison.property();
        Filter.Operator operator = comparison.operator();
        if (Limits.SYSTEM_PROPERTIES.contains(name)
                || (mapping.kind() != null && mapping.kind().property().equals(name))) {
            return Optional.of(Translation.exact(comparison));
        }
        for (AttributeSpec attribute : mapping.attributes()) {
            if (!attribute.name().equals(name)) continue;
            if (attribute.role() == AttributeSpec.Role.PARTITION_KEY) {
                return Optional.of(new KeyComparison("PartitionKey", mapping.partitionKey(), operator)
                        .translate(attribute, comparison.value()));
            }
            if (attribute.role() == AttributeSpec.Role.ROW_KEY) {
                return Optional.of(new KeyComparison("RowKey", mapping.rowKey(), operator)
                        .translate(attribute, comparison.value()));
            }
            if (attribute.role() == AttributeSpec.Role.TIMESTAMP) {
                DateType date = DateType.of(comparison.value().getClass());
                Object time =
                        date == null ? comparison.value() : date.toInstant().apply(comparison.value());
                return Optional.of(Translation.exact(Filter.compare("Timestamp", operator, time)));
            }
        }
        return FieldNames.column(name, mapping)
                .map(column -> ColumnComparison.translate(column, operator, comparison.value()));
    }
}
