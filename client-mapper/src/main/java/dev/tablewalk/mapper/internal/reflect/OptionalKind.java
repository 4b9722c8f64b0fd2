package dev.tablewalk.mapper.internal.reflect;

import java.lang.reflect.Type;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** How a field says that it has no value. */
public enum OptionalKind {
    NULL,
    OPTIONAL,
    OPTIONAL_INT,
    OPTIONAL_LONG,
    OPTIONAL_DOUBLE;

    static OptionalKind of(Class<?> type) {
        return type == Optional.class
                ? OPTIONAL
                : type == OptionalInt.class
                        ? OPTIONAL_INT
                        : type == OptionalLong.class
                                ? OPTIONAL_LONG
                                : type == OptionalDouble.class ? OPTIONAL_DOUBLE : NULL;
    }

    /** The type of the value inside. */
    public Type content(Type declared) {
        return switch (this) {
            case NULL -> declared;
            case OPTIONAL -> JavaTypes.argument(declared, Optional.class);
            case OPTIONAL_INT -> Integer.class;
            case OPTIONAL_LONG -> Long.class;
            case OPTIONAL_DOUBLE -> Double.class;
        };
    }

    @Nullable
    Object wrap(@Nullable Object value) {
        return switch (this) {
            case NULL -> value;
            case OPTIONAL -> Optional.ofNullable(value);
            case OPTIONAL_INT -> value == null ? OptionalInt.empty() : OptionalInt.of((Integer) value);
            case OPTIONAL_LONG -> value == null ? OptionalLong.empty() : OptionalLong.of((Long) value);
            case OPTIONAL_DOUBLE -> value == null ? OptionalDouble.empty() : OptionalDouble.of((Double) value);
        };
    }

    public static @Nullable Object unwrap(@Nullable Object field) {
        if (field instanceof Optional<?> optional) return optional.orElse(null);
        if (field instanceof OptionalInt optional) return optional.isPresent() ? optional.getAsInt() : null;
        if (field instanceof OptionalLong optional) return optional.isPresent() ? optional.getAsLong() : null;
        if (field instanceof OptionalDouble optional) return optional.isPresent() ? optional.getAsDouble() : null;
        return field;
    }
}
