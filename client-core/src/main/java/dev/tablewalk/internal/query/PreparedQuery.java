package dev.tablewalk.internal.query;

import org.jspecify.annotations.Nullable;

/** A selection, checked and spelled as the service takes it. A null filter or select means all rows or all columns. */
public record PreparedQuery(
        String table, @Nullable String filter, @Nullable String select, boolean returnsAllItReads) {}
