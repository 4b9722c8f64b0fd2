package dev.tablewalk.mapper.internal.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.mapper.internal.reflect.MappingProblems;
import dev.tablewalk.model.Entity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a mapped class into another class, which has some of its fields. Each is stored as the mapped class says. Immutable. */
public final class SmallerClass<R> {
    private final Class<R> type;
    private final SchemaMapping<?> schema;
    private final Map<ClassMapping, ObjectMapping> readers = new HashMap<>();

    SmallerClass(Class<R> type, SchemaMapping<?> schema) {
        this.type = type;
        this.schema = schema;
        MappingProblems problems = new MappingProblems();
        Set<String> known = new HashSet<>();
        Set<String> wanted = new LinkedHashSet<>();
        for (ClassMapping whole : schema.mappings()) {
            SchemaSpec own = AnnotationReader.read(type, whole.naming(), whole.rules(), false, problems);
            List<AttributeSpec> fields = new ArrayList<>();
            for (AttributeSpec field : own.attributes()) {
                AttributeSpec found = problems.get(
                                type.getSimpleName() + "." + field.name(),
                                () -> counterpart(field, own, whole),
                                Optional.of(field))
                        .orElse(null);
                wanted.add(field.name());
                if (found != null) known.add(field.name());
                fields.add(found != null ? found : field.withRole(AttributeSpec.Role.PROPERTY));
            }
            ObjectMapping reader = new ObjectMapping(own.with(fields), whole.partitionKey(), whole.rowKey(), problems);
            reader.standAmong(namesOf(whole, reader).collect(Collectors.toSet()));
            readers.put(whole, reader);
        }
        wanted.removeAll(known);
        for (String name : wanted) {
            problems.add(
                    type.getSimpleName() + "." + name,
                    schema.type().getSimpleName() + " has no such field; it has "
                            + schema.mappings().stream()
                                    .flatMap(whole -> whole.attributes().stream())
                                    .map(AttributeSpec::name)
                                    .distinct()
                                    .toList()
                            + ". For a property that it does not map, give the stored name in @Property");
        }
        problems.throwIfAny(type);
    }

    /** The field as it must be read. Empty if the mapped class has nothing like it. */
    private static Optional<AttributeSpec> counterpart(AttributeSpec field, SchemaSpec own, ClassMapping whole) {
        AttributeSpec.Role role = field.role();
        if (role == AttributeSpec.Role.ETAG
                || role == AttributeSpec.Role.TIMESTAMP
                || role == AttributeSpec.Role.OPEN_COLUMNS) {
            return Optional.of(field);
        }
        boolean named = field.storage().name() != null;
        return whole.attributes().stream()
                .filter(other -> !named && other.name().equals(field.name()))
                .findFirst()
                .or(() -> whole.attributes().stream()
                        .filter(other -> isKey(field)
                                ? other.role() == role
                                        && other.keyPart().order()
                                                == field.keyPart().order()
                                : other.role() == role
                                        && storedName(other, whole.naming()).equals(storedName(field, own.naming())))
                        .findFirst())
                .map(other -> storedAs(field, other, whole))
                .or(() -> Optional.of(field).filter(unused -> named));
    }

    private static AttributeSpec storedAs(AttributeSpec field, AttributeSpec other, ClassMapping whole) {
        boolean sameType = field.type().equals(other.type())
                || (field.type() instanceof Class<?> && field.boxedType() == other.boxedType());
        if (isKey(other) && !sameType) {
            throw new IllegalArgumentException(
                    "it is a key, so it must be a " + other.boxedType().getSimpleName());
        }
        if (isKey(other)) return other;
        AttributeSpec renamed = field.withRole(other.role());
        if (other.role() != AttributeSpec.Role.PROPERTY && other.role() != AttributeSpec.Role.FLATTENED) return renamed;
        AttributeSpec.Storage own = field.storage();
        AttributeSpec.Storage theirs = other.storage();
        AttributeSpec.Storage form =
                sameType && own.converter() == null && own.types().isEmpty() ? theirs : own;
        boolean alike = sameType || (theirs.converter() == null && own.converter() == null);
        return renamed.with(new AttributeSpec.Storage(
                storedName(other, whole.naming()),
                form.converter(),
                own.storedDefault() != null || !alike ? own.storedDefault() : theirs.storedDefault(),
                theirs.formerNames(),
                form.types(),
                theirs.large()));
    }

    private static boolean isKey(AttributeSpec field) {
        return field.role() == AttributeSpec.Role.PARTITION_KEY || field.role() == AttributeSpec.Role.ROW_KEY;
    }

    private static String storedName(AttributeSpec field, UnaryOperator<String> naming) {
        return requireNonNullElse(field.storage().name(), naming.apply(field.name()));
    }

    private static Stream<String> namesOf(ClassMapping whole, ObjectMapping reader) {
        return Stream.concat(
                Stream.ofNullable(whole.kind()).map(SchemaSpec.Discriminator::property),
                reader.columns().stream().flatMap(column -> column.slot().names().stream()));
    }

    /** The stored properties that it needs, or null for all. */
    public @Nullable List<String> columns() {
        if (readers.values().stream().anyMatch(reader -> reader.openColumns() != null)) return null;
        return schema.mappings().stream()
                .flatMap(whole -> namesOf(whole, requireNonNull(readers.get(whole))))
                .distinct()
                .toList();
    }

    public R read(Entity row) {
        ClassMapping whole = schema.mappingOf(row);
        return type.cast(requireNonNull(readers.get(whole)).read(whole.decode(row, true)));
    }
}
