package dev.tablewalk.mapper.internal.model;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.mapper.Kind;
import dev.tablewalk.mapper.Kinds;
import dev.tablewalk.mapper.Naming;
import dev.tablewalk.mapper.Stamped;
import dev.tablewalk.mapper.internal.convert.TypeRules;
import dev.tablewalk.mapper.internal.reflect.MappingProblems;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.Texts;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The checked mapping of one class, or of a supertype and all its kinds. Immutable. */
public final class SchemaMapping<T> {
    private final Class<T> type;
    private final List<ClassMapping> mappings;
    private final Map<Class<?>, SmallerClass<?>> smaller = new ConcurrentHashMap<>();

    /** Throws one IllegalArgumentException for the problems found here and before. */
    public SchemaMapping(Class<T> type, List<ClassMapping> mappings, MappingProblems problems) {
        this.type = type;
        this.mappings = mappings;
        if (mappings.isEmpty()) problems.add(type.getSimpleName(), "it has no kinds");
        if (isFamily()) checkKinds(problems);
        problems.throwIfAny(type);
    }

    public static <T> SchemaMapping<T> ofAnnotated(Class<T> type, TypeRules rules) {
        MappingProblems problems = new MappingProblems();
        List<ClassMapping> mappings = kindsOf(type)
                .distinct()
                .map(kind -> new ClassMapping(
                        AnnotationReader.read(
                                kind,
                                Naming.Policy.PASCAL_CASE,
                                rules,
                                type.isAnnotationPresent(Stamped.class),
                                problems),
                        problems))
                .toList();
        return new SchemaMapping<>(type, mappings, problems);
    }

    private static Stream<Class<?>> kindsOf(Class<?> type) {
        Kinds listed = type.getAnnotation(Kinds.class);
        if (listed != null) return Stream.of(listed.value());
        if (!type.isSealed()) return Stream.of(type);
        Stream<Class<?>> below = Stream.of(type.getPermittedSubclasses()).flatMap(SchemaMapping::kindsOf);
        return Modifier.isAbstract(type.getModifiers()) ? below : Stream.concat(Stream.of(type), below);
    }

    private void checkKinds(MappingProblems problems) {
        if (mappings.stream()
                .filter(SchemaMapping::takesUnmarked)
                .map(mapping -> mapping.rowKey().prefix())
                .collect(Collectors.groupingBy(prefix -> prefix, Collectors.counting()))
                .values()
                .stream()
                .anyMatch(count -> count > 1)) {
            problems.add(
                    type.getSimpleName(),
                    "two of its kinds take the unmarked rows for their own; give them different row key prefixes");
        }
        Set<String> marks = new HashSet<>();
        for (ClassMapping mapping : mappings) {
            ClassMapping first = mappings.get(0);
            String where = mapping.type().getSimpleName();
            if (!type.isAssignableFrom(mapping.type())) problems.add(where, "it is not a " + type.getSimpleName());
            if (!mapping.partitionKey().agreesWith(first.partitionKey())) {
                problems.add(where, "its partition key differs from " + first.partitionKey());
            }
            if (mapping.kind() == null) {
                problems.add(where, "it needs a @Kind, to tell its rows from those of the other kinds");
            } else if (!marks.add(mapping.kind().value())) {
                problems.add(
                        where,
                        "another class is of the kind "
                                + Texts.quote(mapping.kind().value()) + " too");
            } else if (first.kind() != null
                    && !first.kind().property().equals(mapping.kind().property())) {
                problems.add(where, "its kind is not kept in " + first.kind().property() + ", as the others' is");
            }
        }
    }

    public Class<T> type() {
        return type;
    }

    public List<ClassMapping> mappings() {
        return mappings;
    }

    public T read(Entity row) {
        return type.cast(mappingOf(row).read(row));
    }

    /**
     * Whether a row that was found counts as there: it is no copy, and not of a kind that this class does not see.
     *
     * @throws EntityDataException for an unmarked row that may be this class's
     */
    public boolean holds(Entity row) {
        return !CopyRows.isCopy(row.rowKey()) && sees(row);
    }

    /** The same by its kind alone. */
    public boolean sees(Entity row) {
        if (isFamily() || mappings.get(0).owns(row)) return true;
        if (mappings.get(0).mayHaveOwned(row)) throw unknownKind(row);
        return false;
    }

    public static boolean takesUnmarked(ClassMapping mapping) {
        return mapping.kind() != null && mapping.kind().unmarked() == Kind.Unmarked.OWN;
    }

    @SuppressWarnings("unchecked") // The map holds each class's own reader.
    public <R> SmallerClass<R> smaller(Class<R> other) {
        return (SmallerClass<R>) smaller.computeIfAbsent(other, unused -> new SmallerClass<>(other, this));
    }

    /** Whether it stands for several kinds. */
    public boolean isFamily() {
        return mappings.size() != 1 || mappings.get(0).type() != type;
    }

    public boolean hasIndexes() {
        return mappings.stream().anyMatch(mapping -> !mapping.indexes().isEmpty());
    }

    /** Each once, although several kinds may share it. */
    public List<IndexMapping> indexes() {
        Set<String> definitions = new HashSet<>();
        return mappings.stream()
                .flatMap(mapping -> mapping.indexes().stream())
                .filter(index -> definitions.add(index.definition()))
                .toList();
    }

    public boolean hasCopies() {
        return mappings.stream().anyMatch(mapping -> !mapping.copies().isEmpty());
    }

    public ClassMapping mappingOf(Object object) {
        // A subclass's own fields would be dropped without a word.
        for (ClassMapping mapping : mappings) {
            if (mapping.type() == object.getClass()) return mapping;
        }
        for (ClassMapping mapping : mappings) {
            if (mapping.type().isInstance(object)
                    && (Modifier.isAbstract(mapping.type().getModifiers())
                            || object.getClass().isAnonymousClass())) {
                return mapping;
            }
        }
        throw new IllegalArgumentException(object.getClass().getName() + " is not mapped by the schema of "
                + type.getName() + "; map that class itself, or list it in @Kinds");
    }

    public ClassMapping mappingOf(Entity row) {
        for (ClassMapping mapping : mappings) {
            if (mapping.owns(row)) return mapping;
        }
        throw unknownKind(row);
    }

    private EntityDataException unknownKind(Entity row) {
        String property = requireNonNull(mappings.get(0).kind()).property();
        String advice = row.has(property)
                ? ""
                : ". If it is from before the class had a kind, say @Kind(unmarked = OWN); an updateAll that changes nothing then marks all"
                        + " such rows. If it is another program's, say unmarked = FOREIGN";
        return new EntityDataException(
                row.key(),
                property,
                "Row " + row.key() + " is no " + type.getSimpleName() + ": its " + property + " is "
                        + row.find(property).map(Texts::quote).orElse("absent") + ", not one of "
                        + mappings.stream()
                                .map(mapping -> requireNonNull(mapping.kind()).value())
                                .toList() + advice,
                null);
    }

    public KeyLayout partitionKey() {
        return mappings.get(0).partitionKey();
    }

    /** The layout of the row key, or of a copy's, on which all kinds that have it must agree. */
    public KeyLayout rowKey(@Nullable String copy) {
        List<KeyLayout> layouts = mappings.stream()
                .flatMap(mapping -> copy == null
                        ? Stream.of(mapping.rowKey())
                        : Stream.ofNullable(mapping.copies().get(copy)).map(CopyMapping::layout))
                .toList();
        if (layouts.isEmpty()) {
            throw new IllegalArgumentException(
                    type.getSimpleName() + " has no copy named " + Texts.quote(copy) + "; it has "
                            + mappings.stream()
                                    .flatMap(mapping -> mapping.copies().keySet().stream())
                                    .distinct()
                                    .toList());
        }
        if (!layouts.stream().allMatch(layouts.get(0)::agreesWith)) {
            throw new IllegalArgumentException("The kinds of " + type.getSimpleName()
                    + " have different row keys; use the MappedTable of the kind that you mean");
        }
        return layouts.get(0);
    }
}
