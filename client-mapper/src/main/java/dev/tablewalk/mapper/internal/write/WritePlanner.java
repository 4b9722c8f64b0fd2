package dev.tablewalk.mapper.internal.write;

import dev.tablewalk.internal.bulk.RowRewriter;
import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.ColumnMapping;
import dev.tablewalk.mapper.internal.model.CopyRows;
import dev.tablewalk.mapper.internal.model.ReadVersions;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.mapper.internal.model.Stamps;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the stored writes that one mapped write comes to. It does no I/O, and says when it needs the stored row. */
final class WritePlanner<T> {
    /** A write that has been checked, and its row in the written form. */
    record Request(WriteAction action, ClassMapping mapping, Entity wanted, boolean conditional, boolean needsRow) {
        /** The stored write that comes nearest to it. */
        Write.Kind kind() {
            return switch (action) {
                case INSERT -> Write.Kind.INSERT;
                case DELETE -> Write.Kind.DELETE;
                case OVERWRITE -> conditional ? Write.Kind.REPLACE : Write.Kind.UPSERT;
                default -> conditional ? Write.Kind.MERGE : Write.Kind.UPSERT_MERGE;
            };
        }
    }

    private final String table;
    private final SchemaMapping<T> schema;
    private final boolean hasCopies;

    WritePlanner(String table, SchemaMapping<T> schema) {
        this.table = table;
        this.schema = schema;
        this.hasCopies = schema.hasCopies();
    }

    /** Throws an IllegalArgumentException for a write that cannot be made. */
    Request request(WriteAction action, T object) {
        ClassMapping mapping = schema.mappingOf(object);
        Entity wanted = action == WriteAction.INSERT || action == WriteAction.OVERWRITE
                ? mapping.write(object)
                : mapping.writeOver(object);
        boolean conditional = action == WriteAction.REPLACE
                || action == WriteAction.MERGE
                || action == WriteAction.DELETE
                || (action == WriteAction.OVERWRITE && wanted.etag().isPresent());
        if (conditional && wanted.etag().isEmpty()) {
            throw new IllegalArgumentException(
                    "Cannot change row " + wanted.key() + " on condition: the "
                            + mapping.type().getSimpleName()
                            + " has no ETag. Give the class an @ETag field and read the row with get, or use update, upsert or deleteIfExists");
        }
        boolean removesNulls = action == WriteAction.UPSERT || action == WriteAction.REPLACE;
        if (wanted.isPartial() && (removesNulls || action == WriteAction.OVERWRITE)) {
            throw new IllegalArgumentException(
                    "Cannot write row " + wanted.key() + " whole: it was read through select, so its other"
                            + " fields would be erased. Merge it, or read the whole row");
        }
        if (wanted.isPartial() && action != WriteAction.DELETE) mapping.requireNothingMadeUp(wanted);
        boolean removes = removesNulls
                && !mapping.fields().columns().stream().allMatch(column -> wanted.has(column.storedName()));
        boolean overlays = action != WriteAction.DELETE && action != WriteAction.OVERWRITE;
        boolean needsRow = action != WriteAction.INSERT
                && (removes || !isBlindSafe(mapping) || (overlays && mapping.mustLookBeforeWriting(wanted)));
        return new Request(action, mapping, wanted, conditional, needsRow);
    }

    /** Whether a write can neither meet another kind's row nor leave a copy behind. */
    boolean isBlindSafe(ClassMapping mapping) {
        return !hasCopies && mapping.kind() == null;
    }

    /** {@code stored} is null if the row does not exist, or was not needed. */
    WritePlan plan(Request request, @Nullable Entity stored) {
        Entity wanted = request.wanted;
        if (request.action == WriteAction.INSERT) return insert(request.mapping, wanted, WritePlan.Repeat.NEVER);
        if (!request.needsRow) return blind(request.mapping, request.kind(), wanted);
        if (stored == null) {
            if (request.conditional) throw notFound(wanted.key());
            return insert(request.mapping, request.mapping.requireWritten(wanted), WritePlan.Repeat.ALWAYS);
        }
        boolean ours = !request.conditional || wanted.etag().orElseThrow().equals("*");
        return over(
                ours ? stored : stored.withEtag(wanted.etag().orElseThrow()),
                stored,
                request.action,
                request.mapping,
                wanted,
                ours ? WritePlan.Repeat.ALWAYS : WritePlan.Repeat.NEVER);
    }

    WritePlan insert(ClassMapping mapping, Entity row, WritePlan.Repeat repeat) {
        return complete(mapping, Write.Kind.INSERT, row, null, repeat);
    }

    /** A write that does not know the stored row. */
    WritePlan blind(ClassMapping mapping, Write.Kind kind, Entity row) {
        Write write = Write.of(kind, row);
        if (!write.isConditional() || row.etag().orElseThrow().equals("*")) {
            return new WritePlan(mapping, write, List.of(), WritePlan.Repeat.ALWAYS, null);
        }
        Stamps.Stamp stamp = mapping.isStamped()
                ? Stamps.next(
                        row.etag().orElseThrow(),
                        ReadVersions.of(row).map(ReadVersions.Notes::stamps).orElse(null))
                : null;
        return new WritePlan(
                mapping,
                stamp == null ? write : Write.of(kind, stamp.addTo(row)),
                List.of(),
                WritePlan.Repeat.NEVER,
                stamp);
    }

    /**
     * Plans a write over a row that was just read.
     *
     * @param base that row, with the ETag to make the write conditional on
     */
    WritePlan over(
            Entity base,
            Entity stored,
            WriteAction action,
            ClassMapping mapping,
            Entity wanted,
            WritePlan.Repeat repeat) {
        ClassMapping previous = ownerOf(stored);
        if (!mapping.equals(previous)
                && (action == WriteAction.MERGE
                        || action == WriteAction.UPSERT_MERGE
                        || action == WriteAction.DELETE)) {
            throw new IllegalArgumentException(
                    "Row " + stored.key() + " is a " + previous.type().getSimpleName() + ", not a "
                            + mapping.type().getSimpleName());
        }
        if (action == WriteAction.DELETE) return delete(base, repeat);
        Entity.Builder row = base.toBuilder();
        if (action == WriteAction.OVERWRITE) {
            row.clear();
            wanted.forEach(row::set);
        } else {
            if (action == WriteAction.UPSERT || action == WriteAction.REPLACE) {
                Stream.of(previous, mapping)
                        .flatMap(known -> known.fields().columns().stream())
                        .filter(column -> !wanted.has(column.storedName()))
                        .forEach(column -> column.slot().clear(row));
            }
            if (mapping.kind() != null) {
                row.set(mapping.kind().property(), mapping.kind().value());
            }
            for (ColumnMapping column : mapping.fields().columns()) {
                if (wanted.has(column.storedName())) column.overlay(stored, wanted, row);
            }
        }
        return complete(mapping, Write.Kind.REPLACE, row.build(), stored, repeat);
    }

    /** Plans the write of what a function made of a stored row's object. */
    WritePlan update(Entity stored, T changed) {
        ClassMapping mapping = schema.mappingOf(changed);
        // Only what differs from the stored row is checked against the limits.
        Entity wanted = RowRewriter.sameRow(stored, mapping.writeUnchecked(changed));
        return over(stored, stored, WriteAction.REPLACE, mapping, wanted, WritePlan.Repeat.IF_NOT_APPLIED);
    }

    /** Throws for a row that this class must not touch: of a foreign kind, or with copies that it cannot keep in step. */
    ClassMapping ownerOf(Entity stored) {
        CopyRows.requireDeclared(stored, schema);
        return schema.mappingOf(stored);
    }

    WritePlan delete(Entity stored, WritePlan.Repeat repeat) {
        ClassMapping mapping = ownerOf(stored);
        Stamps.Stamp stamp = mapping.isStamped() ? Stamps.next(stored.etag().orElse(null), null) : null;
        return new WritePlan(mapping, Write.delete(stored), CopyRows.deletes(stored, List.of()), repeat, stamp);
    }

    /** Adds the stamp and the copies to a write of the whole row. */
    WritePlan complete(
            ClassMapping mapping, Write.Kind kind, Entity row, @Nullable Entity stored, WritePlan.Repeat repeat) {
        // The stored stamps are those of another version if the caller's ETag is stale.
        String earlier = stored != null && stored.etag().equals(row.etag()) ? Stamps.of(stored) : null;
        Stamps.Stamp stamp = mapping.isStamped()
                ? Stamps.next(stored == null ? null : row.etag().orElse(null), earlier)
                : null;
        Entity stamped = stamp == null ? row : stamp.addTo(row);
        if (!hasCopies) return new WritePlan(mapping, Write.of(kind, stamped), List.of(), repeat, stamp);
        // From the row as it will be: a merge may keep an indexed value that the object does not have. A class may
        // insist on a timestamp.
        Entity whole = stamped.toBuilder()
                .partial(false)
                .timestamp(row.timestamp().orElse(Instant.EPOCH))
                .build();
        List<String> keys = CopyRows.keysFor(mapping, schema.read(whole.withAnyEtag()), row.rowKey());
        List<Write> copies = new ArrayList<>(stored == null ? List.of() : CopyRows.deletes(stored, keys));
        for (String key : keys) copies.add(Write.upsert(CopyRows.copy(whole, key)));
        return new WritePlan(mapping, Write.of(kind, CopyRows.listing(whole, keys)), copies, repeat, stamp);
    }

    EntityNotFoundException notFound(EntityKey key) {
        return new EntityNotFoundException(
                "Table " + table + " has no " + schema.type().getSimpleName() + " at row " + key,
                new TableException.Details(404, "ResourceNotFound", null, 1, key, -1));
    }
}
