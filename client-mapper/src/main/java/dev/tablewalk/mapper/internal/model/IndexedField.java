package dev.tablewalk.mapper.internal.model;

import dev.tablewalk.mapper.Converter;
import dev.tablewalk.mapper.internal.convert.IndexValues;
import dev.tablewalk.mapper.internal.convert.TypeRules;
import dev.tablewalk.mapper.internal.convert.ValueCoercion;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.IndexRecord;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * One field of an index.
 *
 * @param names what a filter may call it, its path first
 * @param type of its values, or of its elements if it is a collection
 * @param source where its value is stored, for the index's definition
 * @param columns the stored properties that it is read from
 * @param reader gives null if the row has no value
 */
public record IndexedField(
        List<String> names,
        Class<?> type,
        boolean isCollection,
        IndexValues values,
        String source,
        List<String> columns,
        Function<Entity, @Nullable Object> reader) {
    static IndexedField of(ColumnMapping column, AttributeSpec field, TypeRules rules) {
        boolean many = Collection.class.isAssignableFrom(field.boxedType());
        Type type = many ? JavaTypes.argument(field.type(), Collection.class) : field.type();
        Converter<Object, Object> own = !many && field.storage().converter() != null
                ? column.forms().written().converter()
                : null;
        Object fallback = column.storedDefault();
        String text = fallback instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(fallback);
        return new IndexedField(
                List.of(column.path(), column.storedName()),
                JavaTypes.boxed(JavaTypes.raw(type)),
                many,
                IndexValues.of(type, own, rules),
                column.storedName() + (many ? "[]" : "") + (fallback == null ? "" : "=" + signature(text)),
                Stream.concat(
                                column.slot().names().stream(),
                                Stream.ofNullable(fallback == null ? null : IndexRecord.ANY_NEW_ROW))
                        .toList(),
                row -> fallback == null && column.slot().find(row) == null ? null : column.read(row));
    }

    static IndexedField of(KeyLayout key, AttributeSpec field, TypeRules rules) {
        boolean partition = field.role() == AttributeSpec.Role.PARTITION_KEY;
        String name = partition ? "PartitionKey" : "RowKey";
        int part = key.fields().indexOf(field);
        return new IndexedField(
                List.of(field.name()),
                field.boxedType(),
                false,
                IndexValues.of(field.type(), null, rules),
                name + "." + part + "."
                        + signature(key.prefix() + key.describe().get(0)),
                List.of(IndexRecord.ANY_NEW_ROW),
                row -> ClassMapping.decode(row.key(), name, key, partition ? row.partitionKey() : row.rowKey())
                        .get(part));
    }

    private static String signature(String text) {
        return DigestUtils.sha256Hex(text).substring(0, 8);
    }

    public String path() {
        return names.get(0);
    }

    /** The spelling of a value that a caller gives. */
    public String spell(Object given) {
        return values.speller()
                .apply(ValueCoercion.coerce(given, type, isCollection ? "An element of " + path() : path()));
    }

    /** The spellings of what a row holds. */
    public List<String> spellings(Entity row) {
        Object value = reader.apply(row);
        Stream<?> all = isCollection && value != null ? ((Collection<?>) value).stream() : Stream.ofNullable(value);
        return all.filter(Objects::nonNull).map(values.speller()).distinct().toList();
    }
}
