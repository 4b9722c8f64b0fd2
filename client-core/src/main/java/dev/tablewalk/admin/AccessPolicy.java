package dev.tablewalk.admin;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stored access policy: terms that a table's signatures refer to by id, so that they can be changed or revoked later.
 * A term that is null here must be in the signature, but for the start.
 *
 * @param id up to 64 characters
 * @param permissions some of {@code raud}
 */
public record AccessPolicy(
        String id,
        @Nullable String permissions,
        @Nullable Instant start,
        @Nullable Instant expiry) {}
