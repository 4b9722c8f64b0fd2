package dev.tablewalk.internal.transport;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A continuation token, opaque. The first part may be empty and still means "there is more".
 *
 * @param first NextPartitionKey, or NextTableName
 * @param row NextRowKey
 */
public record Token(String first, @Nullable String row) {
    /** Some of a listing, and where it goes on. */
    public record Listing<T>(List<T> items, @Nullable Token next) {}
}
