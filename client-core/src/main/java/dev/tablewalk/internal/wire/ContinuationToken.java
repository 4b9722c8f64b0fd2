package dev.tablewalk.internal.wire;

import org.jspecify.annotations.Nullable;

/**
 * Where the service will go on with a listing. It is opaque. The first part may be empty and still means "there is more".
 *
 * @param first NextPartitionKey, or NextTableName
 * @param row NextRowKey
 */
public record ContinuationToken(String first, @Nullable String row) {}
