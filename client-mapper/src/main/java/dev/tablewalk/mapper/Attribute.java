package dev.tablewalk.mapper;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.keys.KeyCodec;
import dev.tablewalk.mapper.internal.model.AttributeSpec;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.spi.IndexEntry;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One field of a schema built in code; see {@link EntitySchema#builder}. It is a plain property unless a method says
 * otherwise. Immutable: each method returns a changed copy.
 *
 * @param <T> the mapped class
 * @param <V> the field's type
 */
public final class Attribute<T, V> {
    private final AttributeSpec spec;

    private Attribute(AttributeSpec spec) {
        this.spec = spec;
    }

    AttributeSpec spec() {
        return spec;
    }

    /** A field with its name, its class and the way to read it. A primitive class means that every row must have it. */
    @SuppressWarnings("unchecked") // The schema passes only instances of T.
    public static <T, V> Attribute<T, V> of(String name, Class<V> type, Function<T, @Nullable V> getter) {
        if (name.isEmpty()) throw new IllegalArgumentException("An attribute needs a name");
        return new Attribute<>(AttributeSpec.of(name, type, object -> getter.apply((T) object)));
    }

    /** Makes it the partition key, or the next part of it. */
    public Attribute<T, V> partitionKey(KeyCodec<V> codec) {
        return new Attribute<>(spec.withKey(AttributeSpec.Role.PARTITION_KEY, AttributeSpec.KeyPart.of(codec)));
    }

    /** Makes it the row key, or the next part of it. */
    public Attribute<T, V> rowKey(KeyCodec<V> codec) {
        return new Attribute<>(spec.withKey(AttributeSpec.Role.ROW_KEY, AttributeSpec.KeyPart.of(codec)));
    }

    /** Also makes it the next part of a copy's key; see {@link CopyKey}. */
    public Attribute<T, V> copyKey(String copy, KeyCodec<V> codec) {
        return new Attribute<>(spec.withCopyKey(copy, AttributeSpec.KeyPart.of(codec)));
    }

    /** See {@link Index}. Attributes that give the same name form one index, in the order in which they are added. */
    public Attribute<T, V> index(String name) {
        return new Attribute<>(spec.withIndex(name, 0, IndexEntry.Kind.SHARED));
    }

    /** The same for {@link Unique}. */
    public Attribute<T, V> unique(String name) {
        return new Attribute<>(spec.withIndex(name, 0, IndexEntry.Kind.UNIQUE));
    }

    /** The same for {@link Unique#inPartition()}. */
    public Attribute<T, V> uniqueInPartition(String name) {
        return new Attribute<>(spec.withIndex(name, 0, IndexEntry.Kind.IN_PARTITION));
    }

    /** See {@link ETag}. */
    public Attribute<T, V> etag() {
        return new Attribute<>(spec.withRole(AttributeSpec.Role.ETAG));
    }

    /** See {@link Timestamp}. */
    public Attribute<T, V> timestamp() {
        return new Attribute<>(spec.withRole(AttributeSpec.Role.TIMESTAMP));
    }

    /** See {@link Flatten}. The nested class is read by its annotations. */
    public Attribute<T, V> flattened() {
        return new Attribute<>(spec.withRole(AttributeSpec.Role.FLATTENED));
    }

    /** See {@link Property}. */
    public Attribute<T, V> storedAs(String property) {
        return new Attribute<>(spec.withStoredName(property));
    }

    /** See {@link Property#formerly()}. */
    public Attribute<T, V> formerly(String... properties) {
        return new Attribute<>(spec.withFormerNames(List.of(properties)));
    }

    /** See {@link Stored}. */
    public Attribute<T, V> storedType(EdmType type, EdmType... alsoReads) {
        return new Attribute<>(spec.withStoredTypes(type, alsoReads));
    }

    /** See {@link Large}. */
    public Attribute<T, V> large() {
        return new Attribute<>(spec.asLarge());
    }

    /** This attribute for filters, selections and patches. {@link Field#of} gives the same if the accessor has the attribute's name. */
    public Field<T, V> field() {
        return Field.named(spec.name());
    }

    /** See {@link Convert}. */
    public Attribute<T, V> converter(Converter<V, ?> converter) {
        return new Attribute<>(spec.withConverter(converter));
    }

    /** See {@link Default}. */
    public Attribute<T, V> orElse(V value) {
        Object given = requireNonNull(value);
        return new Attribute<>(spec.withDefault(chosen -> chosen.toStored(given)));
    }

    @Override
    public String toString() {
        return spec.name();
    }
}
