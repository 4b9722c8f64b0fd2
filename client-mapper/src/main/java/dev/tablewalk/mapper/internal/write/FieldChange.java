package dev.tablewalk.mapper.internal.write;

import org.jspecify.annotations.Nullable;

/** One change of a patch: a field's path, and its new value or null to remove it. */
public record FieldChange(String path, @Nullable Object value) {}
