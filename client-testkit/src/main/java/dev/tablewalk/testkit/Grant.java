package dev.tablewalk.testkit;

import org.jspecify.annotations.Nullable;

/**
 * What a request's credential allows.
 *
 * @param table the one table of a table SAS, or null for all
 * @param resourceTypes c for tables themselves, o for entities
 * @param range the key range of a table SAS, both ends included
 */
record Grant(@Nullable String table, String resourceTypes, String permissions, Seek range) {
    static final Seek ALL_KEYS = new Seek(new Key("", ""), null);
    static final Grant EVERYTHING = new Grant(null, "sco", "rwdlacu", ALL_KEYS);

    void requireOnTables(String anyOf) {
        if (!resourceTypes.contains("c")) throw denied("AuthorizationResourceTypeMismatch");
        if (anyOf.chars().noneMatch(p -> permissions.indexOf(p) >= 0)) throw denied("AuthorizationPermissionMismatch");
    }

    void require(String name, String allOf, @Nullable Key key) {
        if (!resourceTypes.contains("o")) throw denied("AuthorizationResourceTypeMismatch");
        if (table != null && !table.equalsIgnoreCase(name)) throw denied("AuthorizationFailure");
        if (allOf.chars().anyMatch(p -> permissions.indexOf(p) < 0)) throw denied("AuthorizationPermissionMismatch");
        Key high = range.high();
        if (key != null && (key.compareTo(range.low()) < 0 || (high != null && key.compareTo(high) >= 0))) {
            throw denied("AuthorizationFailure");
        }
    }

    void require(Mutation write) {
        require(write.table(), write.permissions(), write.key());
    }

    /** Queries are silently narrowed to the range. */
    Seek narrow(Seek seek) {
        Key high = range.high();
        Key wanted = seek.high();
        return new Seek(seek.low(), high == null || (wanted != null && wanted.compareTo(high) < 0) ? wanted : high)
                .from(range.low());
    }

    static Refusal denied(String code) {
        return new Refusal(403, code, "This request is not authorized to perform this operation.");
    }
}
