package dev.tablewalk.model;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.text.Text;
import java.util.Locale;

/**
 * One change to one row, for a transaction or a bulk writer. Immutable.
 *
 * <pre>{@code
 * orders.transact(List.of(Write.insert(order), Write.replace(summary)));
 * }</pre>
 */
public final class Write {
    /** What a write does. */
    public enum Kind {
        /** Adds a row; fails if it exists. */
        INSERT,
        /** Adds a row, or replaces the whole of it. */
        UPSERT,
        /** Adds a row, or sets the given properties and keeps the others. */
        UPSERT_MERGE,
        /** Replaces the whole of a row that has the entity's ETag. */
        REPLACE,
        /** Sets the given properties of a row that has the entity's ETag. */
        MERGE,
        /** Removes a row that has the entity's ETag. */
        DELETE
    }

    private final Kind kind;
    private final Entity entity;

    private Write(Kind kind, Entity entity) {
        this.kind = kind;
        this.entity = entity;
        if (entity.isPartial() && (kind == Kind.UPSERT || kind == Kind.REPLACE)) {
            throw new IllegalArgumentException(
                    "Cannot " + this + ": it was read through select, so its other columns would be"
                            + " erased. Merge it, or read the whole row");
        }
        if (isConditional()) checkEtag(entity.etag().orElse(""));
    }

    /** An empty If-Match would turn the write into an upsert, and a line break would start another header. */
    private void checkEtag(String etag) {
        if (etag.isBlank()) {
            throw new IllegalArgumentException("Cannot " + this + ": the entity has no ETag. Read the row first, or say"
                    + " entity.withAnyEtag() to overwrite whatever is stored");
        }
        for (int i = 0; i < etag.length(); i++) {
            if (etag.charAt(i) < ' ' || etag.charAt(i) > '~') {
                throw new IllegalArgumentException("Cannot " + this + ": " + Text.quote(etag) + " is not an ETag");
            }
        }
    }

    /** A write of the given kind. */
    public static Write of(Kind kind, Entity entity) {
        return new Write(requireNonNull(kind), entity);
    }

    /** See {@link Kind#INSERT}. */
    public static Write insert(Entity entity) {
        return of(Kind.INSERT, entity);
    }

    /** See {@link Kind#UPSERT}. */
    public static Write upsert(Entity entity) {
        return of(Kind.UPSERT, entity);
    }

    /** See {@link Kind#UPSERT_MERGE}. */
    public static Write upsertMerge(Entity entity) {
        return of(Kind.UPSERT_MERGE, entity);
    }

    /** See {@link Kind#REPLACE}. */
    public static Write replace(Entity entity) {
        return of(Kind.REPLACE, entity);
    }

    /** See {@link Kind#MERGE}. */
    public static Write merge(Entity entity) {
        return of(Kind.MERGE, entity);
    }

    /** See {@link Kind#DELETE}. */
    public static Write delete(Entity entity) {
        return of(Kind.DELETE, entity);
    }

    /** Removes whichever version of the row is stored. It fails if there is none. */
    public static Write deleteAnyVersion(String partitionKey, String rowKey) {
        return delete(Entity.builder(partitionKey, rowKey).etag("*").build());
    }

    /** What it does. */
    public Kind kind() {
        return kind;
    }

    /** The row, with the values to write. */
    public Entity entity() {
        return entity;
    }

    /** Whether it needs the row to exist with the entity's ETag. */
    public boolean isConditional() {
        return kind == Kind.REPLACE || kind == Kind.MERGE || kind == Kind.DELETE;
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT).replace('_', '-') + " " + entity.key();
    }
}
