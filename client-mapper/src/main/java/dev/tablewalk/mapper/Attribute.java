package dev.tablewalk.mapper;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.keys.KeyCodec;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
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
    enum Role {
        PROPERTY,
        PARTITION_KEY,
        ROW_KEY,
        ETAG,
        TIMESTAMP,
        FLATTENED
    }

    /** A place in a key. Without a codec, the type's usual one is taken, at this width if it is above zero. */
    record KeyPart(
            int order,
            int width,
            boolean descending,
            @Nullable KeyCodec<?> codec) {}

    final String name;
    /** Without any Optional around it. */
    final Type type;

    final Function<Object, @Nullable Object> getter;
    Role role = Role.PROPERTY;
    KeyPart keyPart = new KeyPart(0, 0, false, null);
    Map<String, KeyPart> copyParts = Map.of();

    @Nullable
    String storedName;

    @Nullable
    Converter<?, ?> converter;
    /** Gives the stored form of the default, once the converter is known. */
    @Nullable
    Function<Converter<Object, Object>, Object> fallback;

    Attribute(String name, Type type, Function<Object, @Nullable Object> getter) {
        this.name = name;
        this.type = type;
        this.getter = getter;
    }

    /** A field with its name, its class and the way to read it. A primitive class means that every row must have it. */
    @SuppressWarnings("unchecked") // The schema passes only instances of T.
    public static <T, V> Attribute<T, V> of(String name, Class<V> type, Function<T, @Nullable V> getter) {
        if (name.isEmpty()) throw new IllegalArgumentException("An attribute needs a name");
        return new Attribute<>(name, type, object -> getter.apply((T) object));
    }

    /** Makes it the partition key, or the next part of it. */
    public Attribute<T, V> partitionKey(KeyCodec<V> codec) {
        return key(Role.PARTITION_KEY, new KeyPart(0, 0, false, codec));
    }

    /** Makes it the row key, or the next part of it. */
    public Attribute<T, V> rowKey(KeyCodec<V> codec) {
        return key(Role.ROW_KEY, new KeyPart(0, 0, false, codec));
    }

    /** Also makes it the next part of a copy's key; see {@link CopyKey}. */
    public Attribute<T, V> copyKey(String copy, KeyCodec<V> codec) {
        return copyKey(copy, new KeyPart(0, 0, false, codec));
    }

    /** See {@link ETag}. */
    public Attribute<T, V> etag() {
        return with(copy -> copy.role = Role.ETAG);
    }

    /** See {@link Timestamp}. */
    public Attribute<T, V> timestamp() {
        return with(copy -> copy.role = Role.TIMESTAMP);
    }

    /** See {@link Flatten}. The nested class is read by its annotations. */
    public Attribute<T, V> flattened() {
        return with(copy -> copy.role = Role.FLATTENED);
    }

    /** See {@link Property}. */
    public Attribute<T, V> storedAs(String property) {
        return with(copy -> copy.storedName = property);
    }

    /** See {@link Convert}. */
    public Attribute<T, V> converter(Converter<V, ?> converter) {
        return with(copy -> copy.converter = converter);
    }

    /** See {@link Default}. */
    public Attribute<T, V> orElse(V value) {
        Object given = requireNonNull(value);
        return with(copy -> copy.fallback = chosen -> chosen.toStored(given));
    }

    Attribute<T, V> key(Role key, KeyPart part) {
        return with(copy -> {
            copy.role = key;
            copy.keyPart = part;
        });
    }

    Attribute<T, V> copyKey(String copyName, KeyPart part) {
        return with(copy -> {
            copy.copyParts = new LinkedHashMap<>(copyParts);
            copy.copyParts.put(copyName, part);
        });
    }

    Attribute<T, V> with(Consumer<Attribute<T, V>> change) {
        Attribute<T, V> copy = new Attribute<>(name, type, getter);
        copy.role = role;
        copy.keyPart = keyPart;
        copy.copyParts = copyParts;
        copy.storedName = storedName;
        copy.converter = converter;
        copy.fallback = fallback;
        change.accept(copy);
        return copy;
    }

    Class<?> boxedType() {
        return Types.boxed(Types.raw(type));
    }

    @Override
    public String toString() {
        return name;
    }
}
