package dev.tablewalk.mapper.internal.model;

import dev.tablewalk.keys.KeyCodec;
import dev.tablewalk.mapper.Converter;
import dev.tablewalk.mapper.KeyFormat;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import dev.tablewalk.model.EdmType;
import dev.tablewalk.spi.IndexEntry;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One field as annotations or code describe it, before it is checked. Immutable.
 *
 * @param type without any Optional around it
 * @param keyPart its place in the partition key or the row key, if its role is one of those
 * @param copyParts its place in the key of each copy, by the copy's name
 */
public record AttributeSpec(
        String name,
        Type type,
        Function<Object, @Nullable Object> getter,
        Role role,
        KeyPart keyPart,
        Map<String, KeyPart> copyParts,
        List<IndexPart> indexParts,
        Storage storage) {
    public enum Role {
        PROPERTY,
        PARTITION_KEY,
        ROW_KEY,
        ETAG,
        TIMESTAMP,
        FLATTENED,
        OPEN_COLUMNS
    }

    /** A place in a key. Without a codec, the type's usual one is taken, at this width if it is above zero. */
    public record KeyPart(
            int order,
            int width,
            boolean descending,
            KeyFormat format,
            String pattern,
            @Nullable KeyCodec<?> codec) {
        public static KeyPart of(@Nullable KeyCodec<?> codec) {
            return new KeyPart(0, 0, false, KeyFormat.USUAL, "", codec);
        }
    }

    /**
     * What was said about its property. Null means the usual.
     *
     * @param storedDefault gives the stored form of the default, once the converter is known
     * @param types the type to write and then the others to read, or none for the usual
     */
    public record Storage(
            @Nullable String name,
            @Nullable Converter<?, ?> converter,
            @Nullable Function<Converter<Object, Object>, Object> storedDefault,
            List<String> formerNames,
            List<EdmType> types,
            boolean large) {
        static final Storage USUAL = new Storage(null, null, null, List.of(), List.of(), false);
    }

    /** A place in an index. An empty name stands for the field's stored name. */
    public record IndexPart(String name, int order, IndexEntry.Kind kind) {}

    /** A plain property. */
    public static AttributeSpec of(String name, Type type, Function<Object, @Nullable Object> getter) {
        return new AttributeSpec(
                name, type, getter, Role.PROPERTY, KeyPart.of(null), Map.of(), List.of(), Storage.USUAL);
    }

    public AttributeSpec withRole(Role changed) {
        return withKey(changed, keyPart);
    }

    public AttributeSpec withKey(Role key, KeyPart part) {
        return new AttributeSpec(name, type, getter, key, part, copyParts, indexParts, storage);
    }

    public AttributeSpec withCopyKey(String copy, KeyPart part) {
        Map<String, KeyPart> parts = new HashMap<>(copyParts);
        parts.put(copy, part);
        return new AttributeSpec(name, type, getter, role, keyPart, Map.copyOf(parts), indexParts, storage);
    }

    public AttributeSpec withIndex(String index, int order, IndexEntry.Kind kind) {
        List<IndexPart> parts = Stream.concat(indexParts.stream(), Stream.of(new IndexPart(index, order, kind)))
                .toList();
        return new AttributeSpec(name, type, getter, role, keyPart, copyParts, parts, storage);
    }

    public AttributeSpec withStoredName(String property) {
        return with(new Storage(
                property, storage.converter, storage.storedDefault, storage.formerNames, storage.types, storage.large));
    }

    public AttributeSpec withConverter(Converter<?, ?> converter) {
        return with(new Storage(
                storage.name, converter, storage.storedDefault, storage.formerNames, storage.types, storage.large));
    }

    public AttributeSpec withDefault(Function<Converter<Object, Object>, Object> storedDefault) {
        return with(new Storage(
                storage.name, storage.converter, storedDefault, storage.formerNames, storage.types, storage.large));
    }

    public AttributeSpec withFormerNames(List<String> names) {
        return with(new Storage(
                storage.name, storage.converter, storage.storedDefault, names, storage.types, storage.large));
    }

    public AttributeSpec withStoredTypes(EdmType written, EdmType... alsoRead) {
        List<EdmType> types = Stream.concat(Stream.of(written), Stream.of(alsoRead))
                .distinct()
                .toList();
        return with(new Storage(
                storage.name, storage.converter, storage.storedDefault, storage.formerNames, types, storage.large));
    }

    public AttributeSpec asLarge() {
        return with(new Storage(
                storage.name, storage.converter, storage.storedDefault, storage.formerNames, storage.types, true));
    }

    AttributeSpec with(Storage changed) {
        return new AttributeSpec(name, type, getter, role, keyPart, copyParts, indexParts, changed);
    }

    public Class<?> boxedType() {
        return JavaTypes.boxed(JavaTypes.raw(type));
    }

    @Override
    public String toString() {
        return name;
    }
}
