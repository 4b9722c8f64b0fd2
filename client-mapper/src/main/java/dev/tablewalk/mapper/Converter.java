package dev.tablewalk.mapper;

import dev.tablewalk.mapper.internal.convert.FunctionConverter;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Stores a type of your own as one of the service's eight. It must be thread-safe, and never sees null.
 *
 * <pre>{@code
 * Converter<Currency, String> byCode =
 *         Converter.of(String.class, Currency::getCurrencyCode, Currency::getInstance);
 * }</pre>
 *
 * @param <V> the field's type
 * @param <S> String, Boolean, Integer, Long, Double, Instant, UUID or byte[]
 */
public interface Converter<V, S> {
    /** A converter made of two functions. */
    static <V, S> Converter<V, S> of(
            Class<S> storedType,
            Function<? super V, ? extends S> toStored,
            Function<? super S, ? extends V> fromStored) {
        return new FunctionConverter<>(storedType, toStored, fromStored, false);
    }

    /** The class of the stored values. */
    Class<S> storedType();

    /** The value to store. */
    S toStored(V value);

    /** The field's value. If it throws, the row counts as bad. */
    V fromStored(S stored);

    /** Whether stored values sort as the field's do. If not, filters may only test for equality. */
    default boolean keepsOrder() {
        return false;
    }

    /** Converters for the other stored types in which rows may hold the value. They are read and filtered on, and never written. */
    default List<Converter<V, ?>> alsoReads() {
        return List.of();
    }

    /** This converter, but it also reads what another one stores. */
    default Converter<V, S> alsoReading(Converter<V, ?> other) {
        return new FunctionConverter<V, S>(
                storedType(),
                this::toStored,
                this::fromStored,
                keepsOrder(),
                Stream.concat(alsoReads().stream(), Stream.of(other)).toList());
    }
}
