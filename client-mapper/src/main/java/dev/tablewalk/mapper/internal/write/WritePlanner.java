package dev.tablewalk.mapper.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.ColumnMapping;
import dev.tablewalk.mapper.internal.model.CopyMapping;
import dev.tablewalk.mapper.internal.model.IndexMapping;
import dev.tablewalk.mapper.internal.model.ObjectEtag;
import dev.tablewalk.mapper.internal.model.OpenColumns;
import dev.tablewalk.mapper.internal.model.RenamedSlot;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.CopyRecipe;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.IndexEntry;
import dev.tablewalk.spi.IndexRecord;
import dev.tablewalk.spi.PlannedWrite;
import dev.tablewalk.spi.Stamps;
import dev.tablewalk.spi.WritePlan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the stored writes that one mapped write comes to. It does no I/O, and says when it needs the stored row. */
final class WritePlanner<T> {
    /**
     * A write that has been checked, and its row in the written form.
     *
     * @param removesOpen which of the properties that the class does not name it removes
     */
    record Request(
            WriteAction action,
            ClassMapping mapping,
            Entity wanted,
            boolean conditional,
            boolean needsRow,
            @Nullable ObjectEtag read,
            Predicate<String> removesOpen) {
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
    private final IndexGuard guard;
    private final boolean hasIndexes;

    WritePlanner(String table, SchemaMapping<T> schema, IndexGuard guard) {
        this.table = table;
        this.schema = schema;
        this.guard = guard;
        hasIndexes = schema.hasIndexes();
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
        if (wanted.isPartial()
                && wanted.etag().isEmpty()
                && action != WriteAction.INSERT
                && action != WriteAction.UPSERT_MERGE) {
            throw new IllegalArgumentException(
                    "Cannot write row " + wanted.key()
                            + ": it was read from a copy, which may be out of date. Use update, or look it up without fromCopies");
        }
        if (conditional && wanted.etag().isEmpty()) {
            throw new IllegalArgumentException(
                    "Cannot change row " + wanted.key() + " on condition: the "
                            + mapping.type().getSimpleName()
                            + " has no ETag. Give the class an @ETag field and read the row with get, or use update, upsert or deleteIfExists");
        }
        boolean removesNulls = action == WriteAction.UPSERT || action == WriteAction.REPLACE;
        if (wanted.isPartial() && (removesNulls || action == WriteAction.OVERWRITE)) {
            throw new IllegalArgumentException(
                    "Cannot write row " + wanted.key() + " whole: it was read through select or as, so its other"
                            + " fields would be erased. Merge it, or read the whole row");
        }
        if (wanted.isPartial() && action != WriteAction.DELETE) mapping.requireNothingMadeUp(wanted);
        OpenColumns open = removesNulls ? mapping.fields().openColumns() : null;
        boolean removes = removesNulls
                && (open != null
                        || !mapping.fields().columns().stream().allMatch(column -> wanted.has(column.storedName())));
        boolean overlays = action != WriteAction.DELETE && action != WriteAction.OVERWRITE;
        ObjectEtag read = mapping.etagOf(object);
        boolean needsRow = action != WriteAction.INSERT
                && (removes
                        || hasIndexes
                        || !isBlindSafe(mapping, read)
                        || (overlays && mapping.mustLookBeforeWriting(read)));
        boolean wasRead = conditional && !wanted.etag().orElseThrow().equals("*");
        return new Request(
                action,
                mapping,
                wanted,
                conditional,
                needsRow,
                read,
                open == null ? name -> false : open.removedBy(object, wasRead));
    }

    ObjectWrite write(Request request) {
        PlannedWrite.Need need = !request.needsRow
                ? PlannedWrite.Need.NOTHING
                : request.conditional ? PlannedWrite.Need.ROW : PlannedWrite.Need.ROW_IF_ANY;
        return new ObjectWrite(request.wanted.key(), need, false, stored -> plan(request, stored));
    }

    /** Whether a write can neither meet another kind's row nor leave a copy behind. */
    boolean isBlindSafe(ClassMapping mapping, @Nullable ObjectEtag read) {
        return !guard.expectsCopies() && mapping.kind() == null && (read == null || !read.copied());
    }

    /** {@code stored} is null if the row does not exist, or was not needed. */
    private ObjectWrite.Plan plan(Request request, @Nullable Entity stored) {
        Entity wanted = request.wanted;
        if (request.action == WriteAction.INSERT) return insert(request.mapping, wanted, WritePlan.Repeat.NEVER);
        if (!request.needsRow) return blind(request.mapping, request.kind(), wanted, request.read);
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
                request.removesOpen,
                ours ? WritePlan.Repeat.ALWAYS : WritePlan.Repeat.NEVER);
    }

    ObjectWrite.Plan insert(ClassMapping mapping, Entity row, WritePlan.Repeat repeat) {
        return complete(mapping, Write.Kind.INSERT, row, null, repeat);
    }

    /** A write that does not know the stored row. */
    ObjectWrite.Plan blind(ClassMapping mapping, Write.Kind kind, Entity row, @Nullable ObjectEtag read) {
        Write write = Write.of(kind, row);
        if (!write.isConditional() || row.etag().orElseThrow().equals("*")) {
            return new ObjectWrite.Plan(mapping, WritePlan.of(write, WritePlan.Repeat.ALWAYS));
        }
        String stamp = mapping.isStamped() ? Stamps.next(row.etag().orElseThrow()) : null;
        Write stamped =
                stamp == null ? write : Write.of(kind, Stamps.add(row, stamp, read == null ? null : read.stamps()));
        return plan(mapping, List.of(stamped), WritePlan.Repeat.NEVER, stamp);
    }

    private static ObjectWrite.Plan plan(
            ClassMapping mapping, List<Write> writes, WritePlan.Repeat repeat, @Nullable String stamp) {
        return new ObjectWrite.Plan(mapping, new WritePlan(writes, repeat, stamp));
    }

    /**
     * Plans a write over a row that was just read.
     *
     * @param base that row, with the ETag to make the write conditional on
     */
    ObjectWrite.Plan over(
            Entity base,
            Entity stored,
            WriteAction action,
            ClassMapping mapping,
            Entity wanted,
            Predicate<String> removesOpen,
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
        return complete(
                mapping,
                Write.Kind.REPLACE,
                laidOver(base, stored, action, mapping, wanted, removesOpen),
                stored,
                repeat);
    }

    /** The row that a write leaves, without its stamp and its list of copies. */
    Entity laidOver(
            Entity base,
            Entity stored,
            WriteAction action,
            ClassMapping mapping,
            Entity wanted,
            Predicate<String> removesOpen) {
        Entity.Builder row = base.toBuilder();
        if (action == WriteAction.OVERWRITE) {
            row.clear();
            wanted.forEach(row::set);
        } else {
            OpenColumns open = mapping.fields().openColumns();
            if (open != null) {
                stored.names().stream().filter(removesOpen).forEach(row::remove);
                wanted.forEach((name, value) -> {
                    if (open.holds(name)) row.set(name, value);
                });
            }
            if (action == WriteAction.UPSERT || action == WriteAction.REPLACE) {
                Stream.of(ownerOf(stored), mapping)
                        .flatMap(known -> known.fields().columns().stream())
                        .filter(column -> !wanted.has(column.storedName()))
                        .forEach(column -> column.remove(stored, row));
            }
            if (mapping.kind() != null) {
                row.set(mapping.kind().property(), mapping.kind().value());
            }
            for (ColumnMapping column : mapping.fields().columns()) {
                if (wanted.has(column.storedName())) column.overlay(stored, wanted, row);
            }
        }
        return row.build();
    }

    /** Plans the write of what a function made of a stored row's object. */
    ObjectWrite.Plan update(Entity stored, T changed) {
        ClassMapping mapping = schema.mappingOf(changed);
        // Only what differs from the stored row is checked against the limits.
        Entity wanted = WritePlan.sameRow(stored, mapping.writeUnchecked(changed));
        OpenColumns open = mapping.fields().openColumns();
        Predicate<String> removesOpen = open == null ? name -> false : open.removedBy(changed, true);
        return over(stored, stored, WriteAction.REPLACE, mapping, wanted, removesOpen, WritePlan.Repeat.IF_NOT_APPLIED);
    }

    /** Throws for a row of a foreign kind. */
    ClassMapping ownerOf(Entity stored) {
        guard.observe(stored);
        return schema.mappingOf(stored);
    }

    ObjectWrite.Plan delete(Entity stored, WritePlan.Repeat repeat) {
        ClassMapping mapping = ownerOf(stored);
        String stamp = mapping.isStamped() ? Stamps.next(stored.etag().orElse(null)) : null;
        return indexed(plan(mapping, CopyRows.deleting(stored), repeat, stamp), stored, null);
    }

    /** Adds the stamp and the copies to a write of the whole row. */
    ObjectWrite.Plan complete(
            ClassMapping mapping, Write.Kind kind, Entity changed, @Nullable Entity stored, WritePlan.Repeat repeat) {
        Entity row = stored == null ? changed : RenamedSlot.removingAlike(stored, changed, mapping.fields()::names);
        if (!mapping.indexes().isEmpty()) {
            row = row.toBuilder().set(IndexRecord.SIGN, mapping.indexSign()).build();
        }
        // The stored stamps are those of another version if the caller's ETag is stale.
        String earlier = stored != null && stored.etag().equals(row.etag()) ? Stamps.of(stored) : null;
        String stamp = mapping.isStamped()
                ? Stamps.next(stored == null ? null : row.etag().orElse(null))
                : null;
        Entity stamped = stamp == null ? row : Stamps.add(row, stamp, earlier);
        if (mapping.copies().isEmpty() && (stored == null || !stored.has(CopyRows.PROPERTY))) {
            return indexed(plan(mapping, List.of(Write.of(kind, stamped)), repeat, stamp), stored, row);
        }
        // From the row as it will be: a merge may keep an indexed value that the object does not have.
        Entity whole = stamped.toBuilder().partial(false).build();
        List<CopyRows.Copy> copies = new ArrayList<>(mapping.copiesOf(whole));
        for (CopyRows.Copy listed : CopyRows.listedIn(stored)) {
            if (!answersFor(mapping, listed) && !answersFor(schema.mappingOf(requireNonNull(stored)), listed)) {
                copies.add(CopyRows.carriedOver(listed, requireNonNull(stored), whole));
            }
        }
        return indexed(plan(mapping, CopyRows.writing(kind, whole, stored, copies), repeat, stamp), stored, row);
    }

    /** Adds the index entries that differ between two versions of a row. The write is conditional, so the others are known to stay. */
    private ObjectWrite.Plan indexed(ObjectWrite.Plan plan, @Nullable Entity stored, @Nullable Entity row) {
        if (!hasIndexes) return plan;
        Map<EntityKey, IndexEntry> before = new LinkedHashMap<>();
        Map<EntityKey, IndexEntry> after = new LinkedHashMap<>();
        ClassMapping previous = stored == null ? null : schema.mappingOf(stored);
        // An index whose properties stay is not looked at, so a value that this version cannot read does not stop other
        // edits.
        Predicate<IndexMapping> changes = index ->
                stored == null || row == null || !plan.mapping().equals(previous) || index.differs(stored, row);
        if (stored != null) {
            requireNonNull(previous).indexes().stream()
                    .filter(index -> changes.test(index) && index.canRead(stored))
                    .forEach(index -> index.entriesOf(stored).forEach(entry -> before.put(entry.key(), entry)));
        }
        if (row != null) {
            plan.mapping().indexes().stream()
                    .filter(changes)
                    .forEach(index -> index.entriesOf(row).forEach(entry -> after.put(entry.key(), entry)));
        }
        WritePlan writes = plan.writes();
        return new ObjectWrite.Plan(
                plan.mapping(),
                new WritePlan(
                        writes.writes(),
                        writes.repeat(),
                        writes.stamp(),
                        after.values().stream()
                                .filter(entry -> !before.containsKey(entry.key()))
                                .toList(),
                        before.values().stream()
                                .filter(entry -> !after.containsKey(entry.key()))
                                .toList()));
    }

    /** Another version's copy of the same name is kept beside our own if its key can be worked out, and otherwise replaced. */
    private static boolean answersFor(ClassMapping mapping, CopyRows.Copy listed) {
        CopyMapping own = mapping.copies().get(listed.name());
        CopyRecipe recipe = listed.recipe();
        return own != null && (recipe == null || recipe.needsItsClass() || recipe.equals(own.recipe()));
    }

    EntityNotFoundException notFound(EntityKey key) {
        return new EntityNotFoundException(
                "Table " + table + " has no " + schema.type().getSimpleName() + " at row " + key,
                new TableException.Details(404, "ResourceNotFound", null, 1, key, -1));
    }
}
