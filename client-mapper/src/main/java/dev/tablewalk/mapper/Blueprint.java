package dev.tablewalk.mapper;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A class as described by annotations or by code, before it is checked.
 *
 * @param factory makes an instance from the attributes' values, in order
 * @param kind null unless the class shares its table
 */
record Blueprint(
        Class<?> type,
        List<Attribute<?, ?>> attributes,
        Factory factory,
        UnaryOperator<String> naming,
        Frame partitionFrame,
        Frame rowFrame,
        @Nullable Mark kind) {
    interface Factory {
        Object make(@Nullable Object[] values) throws Throwable;
    }

    /** What surrounds a key's parts; either may be empty. */
    record Frame(String prefix, String separator) {
        static final Frame NONE = new Frame("", "");
    }

    /** A discriminator. */
    record Mark(String property, String value) {}
}
