package dev.tablewalk.testkit.internal.auth;

import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.KeyInterval;
import dev.tablewalk.testkit.internal.store.StoredKey;
import org.jspecify.annotations.Nullable;

/**
 * What a request's credential allows.
 *
 * @param table the one table of a table SAS, or null for all
 * @param resourceTypes c for tables themselves, o for entities
 * @param range the key range of a table SAS, both ends included
 */
public record Grant(@Nullable String table, String resourceTypes, String permissions, KeyInterval range) {
    static final KeyInterval ALL_KEYS = new KeyInterval(new StoredKey("", ""), null);
    static final Grant EVERYTHING = new Grant(null, "sco", "rwdlacu", ALL_KEYS);

    public void requireOnTables(String anyOf) {
        if (!resourceTypes.contains("c")) throw denied("AuthorizationResourceTypeMismatch");
        if (anyOf.chars().noneMatch(p -> permissions.indexOf(p) >= 0)) throw denied("AuthorizationPermissionMismatch");
    }

    public void require(String name, String allOf, @Nullable StoredKey key) {
        if (!resourceTypes.contains("o")) throw denied("AuthorizationResourceTypeMismatch");
        if (table != null && !table.equalsIgnoreCase(name)) throw denied("AuthorizationFailure");
        if (allOf.chars().anyMatch(p -> permissions.indexOf(p) < 0)) throw denied("AuthorizationPermissionMismatch");
        StoredKey high = range.high();
        if (key != null && (key.compareTo(range.low()) < 0 || (high != null && key.compareTo(high) >= 0))) {
            throw denied("AuthorizationFailure");
        }
    }

    /** Queries are silently narrowed to the range. */
    public KeyInterval narrow(KeyInterval seek) {
        StoredKey high = range.high();
        StoredKey wanted = seek.high();
        return new KeyInterval(
                        seek.low(), high == null || (wanted != null && wanted.compareTo(high) < 0) ? wanted : high)
                .from(range.low());
    }

    static ServiceError denied(String code) {
        return new ServiceError(403, code, "This request is not authorized to perform this operation.");
    }
}
