package dev.tablewalk.mapper.internal.convert;

import dev.tablewalk.mapper.Converter;
import java.util.List;
import java.util.function.Function;

/** A converter made of two functions. */
public record FunctionConverter<V, S>(
        Class<S> storedType,
        Function<? super V, ? extends S> down,
        Function<? super S, ? extends V> up,
        boolean keepsOrder,
        List<Converter<V, ?>> alsoReads)
        implements Converter<V, S> {
    public FunctionConverter(
            Class<S> storedType,
            Function<? super V, ? extends S> down,
            Function<? super S, ? extends V> up,
            boolean keepsOrder) {
        this(storedType, down, up, keepsOrder, List.of());
    }

    @Override
    public S toStored(V value) {
        return down.apply(value);
    }

    @Override
    public V fromStored(S stored) {
        return up.apply(stored);
    }
}
