package dev.tablewalk.mapper.internal.convert;

import dev.tablewalk.keys.KeyCodec;
import dev.tablewalk.mapper.Converter;
import dev.tablewalk.mapper.internal.reflect.JavaTypes;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the user has registered for whole types. Immutable.
 *
 * @param json makes the converter of a JSON field, or null for the built-in one
 */
public record TypeRules(
        Map<Class<?>, Converter<?, ?>> converters,
        Map<Class<?>, KeyCodec<?>> codecs,
        @Nullable Function<Type, Converter<?, ?>> json) {
    public static final TypeRules NONE = new TypeRules(Map.of(), Map.of(), null);

    public TypeRules with(Class<?> type, Converter<?, ?> converter) {
        return new TypeRules(plus(converters, type, converter), codecs, json);
    }

    public TypeRules with(Class<?> type, KeyCodec<?> codec) {
        return new TypeRules(converters, plus(codecs, type, codec), json);
    }

    public TypeRules withJson(Function<Type, Converter<?, ?>> factory) {
        return new TypeRules(converters, codecs, factory);
    }

    private static <V> Map<Class<?>, V> plus(Map<Class<?>, V> known, Class<?> type, V value) {
        Map<Class<?>, V> all = new HashMap<>(known);
        all.put(JavaTypes.boxed(type), value);
        return Map.copyOf(all);
    }
}
