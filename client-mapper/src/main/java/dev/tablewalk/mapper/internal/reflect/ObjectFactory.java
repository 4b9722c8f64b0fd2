package dev.tablewalk.mapper.internal.reflect;

import org.jspecify.annotations.Nullable;

/** Makes an instance from the values of its stored fields, in order. */
public interface ObjectFactory {
    Object make(@Nullable Object[] values) throws Throwable;
}
