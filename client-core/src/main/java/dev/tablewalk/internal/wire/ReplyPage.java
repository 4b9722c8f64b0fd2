package dev.tablewalk.internal.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows or table names of one reply, and the token for the next reply. Only a null token ends a listing. */
public record ReplyPage<T>(List<T> items, @Nullable ContinuationToken next) {}
