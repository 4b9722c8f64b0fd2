package dev.tablewalk.mapper;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.mapper.internal.convert.TypeRules;
import dev.tablewalk.mapper.internal.model.AttributeSpec;
import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.mapper.internal.model.SchemaSpec;
import dev.tablewalk.mapper.internal.reflect.MappingProblems;
import dev.tablewalk.mapper.internal.reflect.ObjectFactory;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a class is stored. Immutable and thread-safe. It is checked when it is built, and one
 * {@link IllegalArgumentException} then lists all that is wrong.
 *
 * <pre>{@code
 * EntitySchema<Book> schema = EntitySchema.of(Book.class, options);
 * MappedTable<Book> books = MappedTable.of(table, schema);
 * }</pre>
 *
 * @param <T> the mapped class, or the supertype of several kinds
 */
public final class EntitySchema<T> {
    private static final ClassValue<EntitySchema<?>> ANNOTATED = new ClassValue<>() {
        @Override
        protected EntitySchema<?> computeValue(Class<?> type) {
            return new EntitySchema<>(SchemaMapping.ofAnnotated(type, TypeRules.NONE));
        }
    };

    private final SchemaMapping<T> mapping;

    private EntitySchema(SchemaMapping<T> mapping) {
        this.mapping = mapping;
    }

    SchemaMapping<T> mapping() {
        return mapping;
    }

    /** The schema that a class's annotations describe. Each class is reflected on once. */
    @SuppressWarnings("unchecked") // The cache holds each class's own schema.
    public static <T> EntitySchema<T> of(Class<T> type) {
        return (EntitySchema<T>) ANNOTATED.get(type);
    }

    /** The same with rules of your own. This reflects on the class each time, so keep the result. */
    public static <T> EntitySchema<T> of(Class<T> type, MappingOptions options) {
        return new EntitySchema<>(SchemaMapping.ofAnnotated(type, options.rules()));
    }

    /** A schema for a supertype, from those of its kinds. */
    public static <T> EntitySchema<T> ofKinds(Class<T> type, List<? extends EntitySchema<? extends T>> kinds) {
        List<ClassMapping> mappings = kinds.stream()
                .flatMap(kind -> kind.mapping().mappings().stream())
                .toList();
        return new EntitySchema<>(new SchemaMapping<>(type, mappings, new MappingProblems()));
    }

    /** Starts a schema in code, for a class that you cannot or would rather not annotate. */
    public static <T> Builder<T> builder(Class<T> type) {
        return new Builder<>(type);
    }

    /** The mapped class. */
    public Class<T> type() {
        return mapping.type();
    }

    /**
     * The row for an object, with its ETag if it has one. Writing it yourself does not keep copies in step.
     *
     * @throws IllegalArgumentException naming the field that cannot be stored
     */
    public Entity toEntity(T object) {
        return mapping.mappingOf(object).write(object);
    }

    /**
     * The object for a row. Properties that the class does not know are left out.
     *
     * @throws EntityDataException naming the row, the field and both types
     */
    public T fromEntity(Entity row) {
        return mapping.read(row);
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
        private final List<AttributeSpec> attributes = new ArrayList<>();
        private UnaryOperator<String> naming = Naming.Policy.PASCAL_CASE;
        private SchemaSpec.KeyFormat partitionFormat = SchemaSpec.KeyFormat.NONE;
        private SchemaSpec.KeyFormat rowFormat = SchemaSpec.KeyFormat.NONE;
        private SchemaSpec.@Nullable Discriminator kind;

        private boolean stamped;
        private TypeRules rules = TypeRules.NONE;

        private Builder(Class<T> type) {
            this.type = type;
        }

        /** Adds a field. */
        public Builder<T> add(Attribute<T, ?> attribute) {
            attributes.add(attribute.spec());
            return this;
        }

        /** How names of fields become names of properties: a {@link Naming.Policy}, or a function of your own. */
        public Builder<T> naming(UnaryOperator<String> policy) {
            naming = policy;
            return this;
        }

        /** See {@link PartitionKey#prefix()} and {@link PartitionKey#separator()}. Either may be empty. */
        public Builder<T> partitionKeyFormat(String prefix, String separator) {
            partitionFormat = new SchemaSpec.KeyFormat(prefix, separator);
            return this;
        }

        /** See {@link RowKey#prefix()} and {@link RowKey#separator()}. Either may be empty. */
        public Builder<T> rowKeyFormat(String prefix, String separator) {
            rowFormat = new SchemaSpec.KeyFormat(prefix, separator);
            return this;
        }

        /** See {@link Kind}. */
        public Builder<T> kind(String property, String value) {
            return kind(property, value, Kind.Unmarked.REFUSED);
        }

        /** See {@link Kind#unmarked()}. */
        public Builder<T> kind(String property, String value, Kind.Unmarked unmarked) {
            kind = new SchemaSpec.Discriminator(property, value, unmarked);
            return this;
        }

        /** See {@link Stamped}. */
        public Builder<T> stamped() {
            stamped = true;
            return this;
        }

        /** Rules for the attributes that have no converter of their own. */
        public Builder<T> options(MappingOptions options) {
            rules = options.rules();
            return this;
        }

        /** The schema, given the function that makes an object from a row's values. */
        public EntitySchema<T> build(Function<Values<T>, T> constructor) {
            MappingProblems problems = new MappingProblems();
            Map<String, Integer> places = new HashMap<>();
            for (int i = 0; i < attributes.size(); i++) {
                if (places.put(attributes.get(i).name(), i) != null) {
                    problems.add(type.getSimpleName() + "." + attributes.get(i).name(), "it was added twice");
                }
            }
            ObjectFactory factory = values -> requireNonNull(constructor.apply(new Values<>() {
                @Override
                @SuppressWarnings("unchecked") // The value was read for the attribute of this name.
                public <V> @Nullable V get(Attribute<T, V> attribute) {
                    return (V) values[
                            requireNonNull(
                                    places.get(attribute.spec().name()),
                                    () -> attribute + " was not added to the schema")];
                }
            }));
            SchemaSpec spec = new SchemaSpec(
                    type, List.copyOf(attributes), factory, naming, partitionFormat, rowFormat, kind, stamped, rules);
            return new EntitySchema<>(new SchemaMapping<>(type, List.of(new ClassMapping(spec, problems)), problems));
        }
    }
}
