package dev.tablewalk.mapper.internal.convert;

import dev.tablewalk.mapper.Converter;
import java.util.function.Function;

/** A converter made of two functions. */
public record FunctionConverter<V, S>(
        Class<S> storedType,
        Function<? super V, ? extends S> down,
        Function<? super S, ? extends V> up,
        boolean keepsOrder)
        implements Converter<V, S> {
    @Override
    public S toStored(V value) {
        return down.apply(value);
    }

    @Override
    public V fromStored(S stored) {
        return up.apply(stored);
    }
}
