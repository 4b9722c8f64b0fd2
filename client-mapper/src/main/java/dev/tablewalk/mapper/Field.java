package dev.tablewalk.mapper;

import dev.tablewalk.mapper.internal.reflect.AccessorName;
import dev.tablewalk.mapper.internal.reflect.OptionalKind;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.PropertyRef;
import java.io.Serializable;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A field of a mapped class, named so that the compiler checks the name and the type of its values. Immutable. Making one takes
 * some microseconds, so keep it in a constant.
 *
 * <pre>{@code
 * static final Field<Order, Status> STATUS = Field.of(Order::status);
 * static final Field<Order, String> CITY = Field.of(Order::address).then(Address::city);
 *
 * orders.query().where(STATUS.eq(PAID)).select(CITY);
 * }</pre>
 *
 * @param <T> the mapped class
 * @param <V> the field's type
 */
public final class Field<T, V> implements PropertyRef {
    /**
     * A reference to an accessor, such as {@code Order::status} or {@code Order::getStatus}. It is serializable only because that
     * is how Java tells which method it is.
     */
    @FunctionalInterface
    public interface Getter<T, V> extends Serializable {
        /** Never called. */
        @Nullable
        V get(T object);
    }

    private final String name;

    private Field(String name) {
        this.name = name;
    }

    /**
     * The field behind an accessor.
     *
     * @throws IllegalArgumentException for a lambda, or anything else that is not a reference to an accessor
     */
    public static <T, V> Field<T, V> of(Getter<T, V> getter) {
        return new Field<>(AccessorName.of(getter));
    }

    /** The same for an accessor that returns an {@code Optional}. The field's values are those inside it. */
    public static <T, V> Field<T, V> ofOptional(Getter<T, Optional<V>> getter) {
        return new Field<>(AccessorName.of(getter));
    }

    static <T, V> Field<T, V> named(String name) {
        return new Field<>(name);
    }

    /** A field inside this {@link Flatten flattened} one. */
    public <W> Field<T, W> then(Getter<V, W> getter) {
        return new Field<>(name + "." + AccessorName.of(getter));
    }

    /** Its name in the class, after those of the fields around it: {@code address.city}. */
    @Override
    public String name() {
        return name;
    }

    /** See {@link Filter#eq}. */
    public Filter eq(V value) {
        return Filter.eq(name, given(value));
    }

    /** For a lookup, whose value may also be an element of the field. */
    Filter equalTo(Object value) {
        return Filter.eq(name, given(value));
    }

    /** See {@link Filter#ne}. */
    public Filter ne(V value) {
        return Filter.ne(name, given(value));
    }

    /** See {@link Filter#gt}. */
    public Filter gt(V value) {
        return Filter.gt(name, given(value));
    }

    /** See {@link Filter#ge}. */
    public Filter ge(V value) {
        return Filter.ge(name, given(value));
    }

    /** See {@link Filter#lt}. */
    public Filter lt(V value) {
        return Filter.lt(name, given(value));
    }

    /** See {@link Filter#le}. */
    public Filter le(V value) {
        return Filter.le(name, given(value));
    }

    /** From {@code low} to {@code high}, both included. */
    public Filter between(V low, V high) {
        return ge(low).and(le(high));
    }

    /** Equal to one of the values. */
    public Filter in(Collection<? extends V> values) {
        return Filter.in(name, values.stream().map(this::given).toList());
    }

    /** For a text field: one that starts with the prefix. The query refuses it for a field of another type. */
    public Filter startsWith(String prefix) {
        return Filter.startsWith(name, prefix);
    }

    private Object given(@Nullable Object value) {
        Object content = OptionalKind.unwrap(value);
        if (content == null) {
            throw new IllegalArgumentException(
                    "Cannot compare " + name + " with null: the service stores no nulls and has no test for absence");
        }
        return content;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Field<?, ?> that && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
