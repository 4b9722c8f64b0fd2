package dev.tablewalk.mapper;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.text.Text;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a class is stored. Immutable and thread-safe. It is checked when it is built, and one
 * {@link IllegalArgumentException} then lists all that is wrong.
 *
 * @param <T> the mapped class, or the supertype of several kinds
 */
public final class EntitySchema<T> {
    private static final ClassValue<EntitySchema<?>> ANNOTATED = new ClassValue<>() {
        @Override
        protected EntitySchema<?> computeValue(Class<?> type) {
            Problems problems = new Problems();
            List<Variant> variants = kindsOf(type)
                    .distinct()
                    .map(kind -> new Variant(Annotations.read(kind, Naming.Policy.PASCAL_CASE, problems), problems))
                    .toList();
            return new EntitySchema<>(type, variants, problems);
        }
    };

    final List<Variant> variants;
    private final Class<T> type;

    private EntitySchema(Class<T> type, List<Variant> variants, Problems problems) {
        this.type = type;
        this.variants = variants;
        if (variants.isEmpty()) problems.add(type.getSimpleName(), "it has no kinds");
        if (isFamily()) checkKinds(problems);
        problems.throwIfAny(type);
    }

    /** The schema that a class's annotations describe. Each class is reflected on once. */
    @SuppressWarnings("unchecked") // The cache holds each class's own schema.
    public static <T> EntitySchema<T> of(Class<T> type) {
        return (EntitySchema<T>) ANNOTATED.get(type);
    }

    /** A schema for a supertype, from those of its kinds. */
    public static <T> EntitySchema<T> ofKinds(Class<T> type, List<? extends EntitySchema<? extends T>> kinds) {
        return new EntitySchema<>(
                type, kinds.stream().flatMap(kind -> kind.variants.stream()).toList(), new Problems());
    }

    /** Starts a schema in code, for a class that you cannot or would rather not annotate. */
    public static <T> Builder<T> builder(Class<T> type) {
        return new Builder<>(type);
    }

    private static Stream<Class<?>> kindsOf(Class<?> type) {
        Kinds listed = type.getAnnotation(Kinds.class);
        if (listed != null) return Stream.of(listed.value());
        if (!type.isSealed()) return Stream.of(type);
        Stream<Class<?>> below = Stream.of(type.getPermittedSubclasses()).flatMap(EntitySchema::kindsOf);
        return Modifier.isAbstract(type.getModifiers()) ? below : Stream.concat(Stream.of(type), below);
    }

    private void checkKinds(Problems problems) {
        Set<String> marks = new HashSet<>();
        for (Variant variant : variants) {
            Variant first = variants.get(0);
            String where = variant.type.getSimpleName();
            if (!type.isAssignableFrom(variant.type)) problems.add(where, "it is not a " + type.getSimpleName());
            if (!variant.partitionKey.agreesWith(first.partitionKey)) {
                problems.add(where, "its partition key differs from " + first.partitionKey);
            }
            if (variant.kind == null) {
                problems.add(where, "it needs a @Kind, to tell its rows from those of the other kinds");
            } else if (!marks.add(variant.kind.value())) {
                problems.add(where, "another class is of the kind " + Text.quote(variant.kind.value()) + " too");
            } else if (first.kind != null && !first.kind.property().equals(variant.kind.property())) {
                problems.add(where, "its kind is not kept in " + first.kind.property() + ", as the others' is");
            }
        }
    }

    /** The mapped class. */
    public Class<T> type() {
        return type;
    }

    /**
     * The row for an object, with its ETag if it has one. Writing it yourself does not keep copies in step.
     *
     * @throws IllegalArgumentException naming the field that cannot be stored
     */
    public Entity toEntity(T object) {
        return variantOf(object).write(object);
    }

    /**
     * The object for a row. Properties that the class does not know are left out.
     *
     * @throws EntityDataException naming the row, the field and both types
     */
    public T fromEntity(Entity row) {
        return type.cast(variantOf(row).read(row));
    }

    /** Whether it stands for several kinds. */
    boolean isFamily() {
        return variants.size() != 1 || variants.get(0).type != type;
    }

    boolean hasCopies() {
        return variants.stream().anyMatch(variant -> !variant.copies.isEmpty());
    }

    Variant variantOf(Object object) {
        // A subclass's own fields would be dropped without a word.
        for (Variant variant : variants) {
            if (variant.type == object.getClass()) return variant;
        }
        for (Variant variant : variants) {
            if (variant.type.isInstance(object)
                    && (Modifier.isAbstract(variant.type.getModifiers())
                            || object.getClass().isAnonymousClass())) {
                return variant;
            }
        }
        throw new IllegalArgumentException(object.getClass().getName() + " is not mapped by the schema of "
                + type.getName() + "; map that class itself, or list it in @Kinds");
    }

    Variant variantOf(Entity row) {
        for (Variant variant : variants) {
            if (variant.owns(row)) return variant;
        }
        String property = requireNonNull(variants.get(0).kind).property();
        throw new EntityDataException(
                row.key(),
                property,
                "Row " + row.key() + " is no " + type.getSimpleName() + ": its " + property + " is "
                        + row.find(property).map(Text::quote).orElse("absent") + ", not one of "
                        + variants.stream()
                                .map(variant -> requireNonNull(variant.kind).value())
                                .toList(),
                null);
    }

    KeyLayout partitionKey() {
        return variants.get(0).partitionKey;
    }

    /** The layout of the row key, or of a copy's, on which all kinds that have it must agree. */
    KeyLayout rowKey(@Nullable String copy) {
        List<KeyLayout> layouts = variants.stream()
                .flatMap(variant -> Stream.ofNullable(copy == null ? variant.rowKey : variant.copies.get(copy)))
                .toList();
        if (layouts.isEmpty()) {
            throw new IllegalArgumentException(
                    type.getSimpleName() + " has no copy named " + Text.quote(copy) + "; it has "
                            + variants.stream()
                                    .flatMap(variant -> variant.copies.keySet().stream())
                                    .distinct()
                                    .toList());
        }
        if (!layouts.stream().allMatch(layouts.get(0)::agreesWith)) {
            throw new IllegalArgumentException("The kinds of " + type.getSimpleName()
                    + " have different row keys; use the MappedTable of the kind that you mean");
        }
        return layouts.get(0);
    }

    /** A row's values, for the function that makes the object. */
    public interface Values<T> {
        /** The value of one of the schema's attributes; null if the row lacks it. */
        <V> @Nullable V get(Attribute<T, V> attribute);

        /** The same, but a row that lacks it counts as bad. */
        default <V> V require(Attribute<T, V> attribute) {
            V value = get(attribute);
            if (value == null) throw new NoSuchElementException(attribute + " is absent");
            return value;
        }
    }

    /** Collects a schema. The parts of a key come in the order in which they are added. */
    public static final class Builder<T> {
        private final Class<T> type;
        private final List<Attribute<?, ?>> attributes = new ArrayList<>();
        private UnaryOperator<String> naming = Naming.Policy.PASCAL_CASE;
        private Blueprint.Frame partitionFrame = Blueprint.Frame.NONE;
        private Blueprint.Frame rowFrame = Blueprint.Frame.NONE;
        private Blueprint.@Nullable Mark kind;

        private Builder(Class<T> type) {
            this.type = type;
        }

        /** Adds a field. */
        public Builder<T> add(Attribute<T, ?> attribute) {
            attributes.add(attribute);
            return this;
        }

        /** How names of fields become names of properties: a {@link Naming.Policy}, or a function of your own. */
        public Builder<T> naming(UnaryOperator<String> policy) {
            naming = policy;
            return this;
        }

        /** See {@link PartitionKey#prefix()} and {@link PartitionKey#separator()}. Either may be empty. */
        public Builder<T> partitionKeyFormat(String prefix, String separator) {
            partitionFrame = new Blueprint.Frame(prefix, separator);
            return this;
        }

        /** See {@link RowKey#prefix()} and {@link RowKey#separator()}. Either may be empty. */
        public Builder<T> rowKeyFormat(String prefix, String separator) {
            rowFrame = new Blueprint.Frame(prefix, separator);
            return this;
        }

        /** See {@link Kind}. */
        public Builder<T> kind(String property, String value) {
            kind = new Blueprint.Mark(property, value);
            return this;
        }

        /** The schema, given the function that makes an object from a row's values. */
        public EntitySchema<T> build(Function<Values<T>, T> constructor) {
            Problems problems = new Problems();
            Map<String, Integer> places = new HashMap<>();
            for (int i = 0; i < attributes.size(); i++) {
                if (places.put(attributes.get(i).name, i) != null) {
                    problems.add(type.getSimpleName() + "." + attributes.get(i).name, "it was added twice");
                }
            }
            Blueprint.Factory factory = values -> requireNonNull(constructor.apply(new Values<>() {
                @Override
                @SuppressWarnings("unchecked") // The value was read for the attribute of this name.
                public <V> @Nullable V get(Attribute<T, V> attribute) {
                    return (V) values[
                            requireNonNull(
                                    places.get(attribute.name), () -> attribute + " was not added to the schema")];
                }
            }));
            Blueprint blueprint =
                    new Blueprint(type, List.copyOf(attributes), factory, naming, partitionFrame, rowFrame, kind);
            return new EntitySchema<>(type, List.of(new Variant(blueprint, problems)), problems);
        }
    }
}
