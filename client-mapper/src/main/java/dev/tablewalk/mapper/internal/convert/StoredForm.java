package dev.tablewalk.mapper.internal.convert;

import dev.tablewalk.mapper.Converter;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import dev.tablewalk.model.EdmType;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One stored type in which a field's values can be.
 *
 * @param unique whether each value has one stored form alone. If not, the service cannot find a value, and writing back what was
 *     read may change the text
 */
public record StoredForm(Converter<Object, Object> converter, EdmType type, boolean unique) {
    @SuppressWarnings("unchecked") // Values are checked against both of the converter's types before it sees them.
    static StoredForm of(Converter<?, ?> converter, boolean unique) {
        Class<?> stored = JavaTypes.boxed(converter.storedType());
        EdmType type = Stream.of(EdmType.values())
                .filter(edm -> edm.javaType() == stored)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "its converter stores " + stored.getName() + ", which is none of the eight property types"));
        return new StoredForm((Converter<Object, Object>) converter, type, unique);
    }

    static <V, S> StoredForm of(
            Class<S> stored, Function<V, S> down, Function<S, V> up, boolean keepsOrder, boolean unique) {
        return of(new FunctionConverter<V, S>(stored, down, up, keepsOrder), unique);
    }

    StoredForm around(ValueRecord record) {
        return new StoredForm(
                new FunctionConverter<Object, Object>(
                        converter.storedType(),
                        value -> converter.toStored(record.unwrap(value)),
                        stored -> record.wrap(converter.fromStored(stored)),
                        converter.keepsOrder()),
                type,
                unique);
    }
}
