package dev.tablewalk.mapper.internal.write;

import dev.tablewalk.Table;
import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.CopyRows;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the stored writes that one mapped write comes to. It reads the row first only where it must. */
public final class WritePlanner<T> {
    /**
     * The write to the row itself, and those to its copies.
     *
     * @param repeatable whether its condition is ours rather than the caller's, so that losing a race means planning again
     */
    public record Plan(Write row, List<Write> copies, boolean repeatable) {}

    private final Table table;
    private final SchemaMapping<T> schema;
    private final boolean hasCopies;

    public WritePlanner(Table table, SchemaMapping<T> schema) {
        this.table = table;
        this.schema = schema;
        this.hasCopies = schema.hasCopies();
    }

    public Plan plan(WriteAction action, T object) {
        ClassMapping mapping = schema.mappingOf(object);
        Entity wanted = mapping.write(object);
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
        if (action == WriteAction.INSERT) return withCopies(Write.Kind.INSERT, wanted, null, false);
        boolean removes = removesNulls
                && !mapping.fields().columns().stream().allMatch(column -> wanted.has(column.storedName()));
        if (!removes && !hasCopies && mapping.kind() == null) {
            return new Plan(Write.of(blindKind(action, conditional), wanted), List.of(), false);
        }

        Entity stored = table.get(wanted.partitionKey(), wanted.rowKey()).orElse(null);
        if (stored == null) {
            if (conditional) throw notFound(wanted.key());
            return withCopies(Write.Kind.INSERT, wanted, null, true);
        }
        boolean ours = !conditional || wanted.etag().orElseThrow().equals("*");
        return over(
                stored,
                action,
                object,
                ours ? stored.etag().orElse(null) : wanted.etag().orElse(null),
                ours);
    }

    private static Write.Kind blindKind(WriteAction action, boolean conditional) {
        if (action == WriteAction.DELETE) return Write.Kind.DELETE;
        if (action == WriteAction.OVERWRITE) return conditional ? Write.Kind.REPLACE : Write.Kind.UPSERT;
        return conditional ? Write.Kind.MERGE : Write.Kind.UPSERT_MERGE;
    }

    /** Plans a write over a row that was just read, on the condition of this ETag. */
    public Plan over(Entity stored, WriteAction action, T object, @Nullable String etag, boolean repeatable) {
        ClassMapping previous = ownerOf(stored);
        ClassMapping mapping = schema.mappingOf(object);
        // Checked below, and only where it differs from what the service already holds.
        Entity wanted = mapping.writeUnchecked(object);
        if (!mapping.equals(previous)
                && (action == WriteAction.MERGE
                        || action == WriteAction.UPSERT_MERGE
                        || action == WriteAction.DELETE)) {
            throw new IllegalArgumentException(
                    "Row " + stored.key() + " is a " + previous.type().getSimpleName() + ", not a "
                            + mapping.type().getSimpleName());
        }
        if (action == WriteAction.DELETE) {
            return delete(stored.toBuilder().etag(etag).build(), repeatable);
        }
        Entity.Builder row = stored.toBuilder().etag(etag).timestamp(null);
        if (action == WriteAction.OVERWRITE) row.clear();
        if (action == WriteAction.UPSERT || action == WriteAction.REPLACE) {
            Stream.of(previous, mapping)
                    .flatMap(known -> known.fields().columns().stream())
                    .filter(column -> !wanted.has(column.storedName()))
                    .forEach(column -> row.remove(column.storedName()));
        }
        wanted.forEach((name, value) -> {
            // An Int32 that was only widened on reading keeps its type.
            boolean widened = action != WriteAction.OVERWRITE
                    && stored.find(name).orElse(null) instanceof Integer old
                    && (value.equals(old.longValue()) || value.equals(old.doubleValue()));
            if (!widened) row.set(name, value);
        });
        return withCopies(Write.Kind.REPLACE, row.build(), stored, repeatable);
    }

    /** Throws for a row that this class must not touch: of a foreign kind, or with copies that it cannot keep in step. */
    private ClassMapping ownerOf(Entity stored) {
        if (!hasCopies && stored.has(CopyRows.PROPERTY)) {
            throw new EntityDataException(
                    stored.key(),
                    CopyRows.PROPERTY,
                    "Row " + stored.key() + " has copies, which "
                            + schema.type().getSimpleName() + " does not declare; write it through the class that does",
                    null);
        }
        return schema.mappingOf(stored);
    }

    public Plan delete(Entity stored, boolean repeatable) {
        ownerOf(stored);
        return new Plan(Write.delete(stored), deletes(stored, List.of()), repeatable);
    }

    private Plan withCopies(Write.Kind kind, Entity row, @Nullable Entity stored, boolean repeatable) {
        if (!hasCopies) return new Plan(Write.of(kind, row), List.of(), repeatable);
        // From the row as it will be: a merge may keep an indexed value that the object does not have.
        List<String> keys = CopyRows.keysFor(schema.mappingOf(row), schema.read(row), row.rowKey());
        Entity whole = row.toBuilder().partial(false).build();
        List<Write> copies = new ArrayList<>(stored == null ? List.of() : deletes(stored, keys));
        for (String key : keys) copies.add(Write.upsert(CopyRows.copy(whole, key)));
        return new Plan(Write.of(kind, CopyRows.listing(whole, keys)), copies, repeatable);
    }

    private static List<Write> deletes(Entity stored, List<String> kept) {
        return CopyRows.listedIn(stored).stream()
                .filter(key -> !kept.contains(key))
                .map(key -> Write.deleteAnyVersion(stored.partitionKey(), key))
                .toList();
    }

    public EntityNotFoundException notFound(EntityKey key) {
        return new EntityNotFoundException(
                "Table " + table.name() + " has no " + schema.type().getSimpleName() + " at row " + key,
                new TableException.Details(404, "ResourceNotFound", null, 1, key, -1));
    }
}
