package dev.tablewalk.testkit.internal.auth;

import dev.tablewalk.testkit.internal.http.ServiceError;
import dev.tablewalk.testkit.internal.store.KeyInterval;
import dev.tablewalk.testkit.internal.store.StoredKey;
import org.jspecify.annotations.Nullable;

/**
 * What a request's credential allows.
 *
 * @param accountKey whether it is the key itself, and no signature
 * @param table the one table of a table SAS, or null for all
 * @param resourceTypes s for the service, c for tables themselves, o for entities
 * @param range the key range of a table SAS, both ends included
 */
public record Grant(
        boolean accountKey, @Nullable String table, String resourceTypes, String permissions, KeyInterval range) {
    static final KeyInterval ALL_KEYS = new KeyInterval(new StoredKey("", ""), null);
    static final Grant EVERYTHING = new Grant(true, null, "sco", "rwdlacu", ALL_KEYS);

    /** One of the resource types and one of the permissions are enough. */
    public void requireOn(String types, String anyOf) {
        if (types.chars().noneMatch(type -> resourceTypes.indexOf(type) >= 0)) {
            throw denied("ResourceType", "resource type");
        }
        if (anyOf.chars().noneMatch(p -> permissions.indexOf(p) >= 0)) throw denied("Permission", "permission");
    }

    public void requireAccountKey() {
        if (!accountKey) throw denied();
    }

    public void require(String name, String allOf, @Nullable StoredKey key) {
        if (table != null && !table.equalsIgnoreCase(name)) throw denied();
        allOf.chars().forEach(permission -> requireOn("o", Character.toString(permission)));
        StoredKey high = range.high();
        if (key != null && (key.compareTo(range.low()) < 0 || (high != null && key.compareTo(high) >= 0))) {
            throw denied();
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

    private static ServiceError denied() {
        return new ServiceError(
                403, "AuthorizationFailure", "This request is not authorized to perform this operation.");
    }

    static ServiceError denied(String mismatch, String words) {
        return new ServiceError(
                403,
                "Authorization" + mismatch + "Mismatch",
                "This request is not authorized to perform this operation using this " + words + ".");
    }
}
