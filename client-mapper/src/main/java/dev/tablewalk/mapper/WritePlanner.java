package dev.tablewalk.mapper;

import dev.tablewalk.Table;
import dev.tablewalk.mapper.MappedWrite.Action;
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
final class WritePlanner<T> {
    /**
     * The write to the row itself, and those to its copies.
     *
     * @param repeatable whether its condition is ours rather than the caller's, so that losing a race means planning again
     */
    record Plan(Write row, List<Write> copies, boolean repeatable) {}

    private final Table table;
    private final EntitySchema<T> schema;
    private final boolean hasCopies;

    WritePlanner(Table table, EntitySchema<T> schema) {
        this.table = table;
        this.schema = schema;
        this.hasCopies = schema.hasCopies();
    }

    Plan plan(Action action, T object) {
        Variant variant = schema.variantOf(object);
        Entity wanted = variant.write(object);
        boolean conditional = action == Action.REPLACE
                || action == Action.MERGE
                || action == Action.DELETE
                || (action == Action.OVERWRITE && wanted.etag().isPresent());
        if (conditional && wanted.etag().isEmpty()) {
            throw new IllegalArgumentException(
                    "Cannot change row " + wanted.key() + " on condition: the " + variant.type.getSimpleName()
                            + " has no ETag. Give the class an @ETag field and read the row with get, or use update, upsert or deleteIfExists");
        }
        boolean removesNulls = action == Action.UPSERT || action == Action.REPLACE;
        if (wanted.isPartial() && (removesNulls || action == Action.OVERWRITE)) {
            throw new IllegalArgumentException(
                    "Cannot write row " + wanted.key() + " whole: it was read through select, so its other"
                            + " fields would be erased. Merge it, or read the whole row");
        }
        if (wanted.isPartial() && action != Action.DELETE) variant.requireNothingMadeUp(wanted);
        if (action == Action.INSERT) return withCopies(Write.Kind.INSERT, wanted, null, false);
        boolean removes =
                removesNulls && !variant.shape.columns.stream().allMatch(column -> wanted.has(column.storedName));
        if (!removes && !hasCopies && variant.kind == null) {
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

    private static Write.Kind blindKind(Action action, boolean conditional) {
        if (action == Action.DELETE) return Write.Kind.DELETE;
        if (action == Action.OVERWRITE) return conditional ? Write.Kind.REPLACE : Write.Kind.UPSERT;
        return conditional ? Write.Kind.MERGE : Write.Kind.UPSERT_MERGE;
    }

    /** Plans a write over a row that was just read, on the condition of this ETag. */
    Plan over(Entity stored, Action action, T object, @Nullable String etag, boolean repeatable) {
        Variant previous = ownerOf(stored);
        Variant variant = schema.variantOf(object);
        // Checked below, and only where it differs from what the service already holds.
        Entity wanted = variant.writeUnchecked(object);
        if (!variant.equals(previous)
                && (action == Action.MERGE || action == Action.UPSERT_MERGE || action == Action.DELETE)) {
            throw new IllegalArgumentException("Row " + stored.key() + " is a " + previous.type.getSimpleName()
                    + ", not a " + variant.type.getSimpleName());
        }
        if (action == Action.DELETE) return delete(stored.toBuilder().etag(etag).build(), repeatable);
        Entity.Builder row = stored.toBuilder().etag(etag).timestamp(null);
        if (action == Action.OVERWRITE) row.clear();
        if (action == Action.UPSERT || action == Action.REPLACE) {
            Stream.of(previous, variant)
                    .flatMap(known -> known.shape.columns.stream())
                    .filter(column -> !wanted.has(column.storedName))
                    .forEach(column -> row.remove(column.storedName));
        }
        wanted.forEach((name, value) -> {
            // An Int32 that was only widened on reading keeps its type.
            boolean widened = action != Action.OVERWRITE
                    && stored.find(name).orElse(null) instanceof Integer old
                    && (value.equals(old.longValue()) || value.equals(old.doubleValue()));
            if (!widened) row.set(name, value);
        });
        return withCopies(Write.Kind.REPLACE, row.build(), stored, repeatable);
    }

    /** Throws for a row that this class must not touch: of a foreign kind, or with copies that it cannot keep in step. */
    private Variant ownerOf(Entity stored) {
        if (!hasCopies && stored.has(Copies.PROPERTY)) {
            throw new EntityDataException(
                    stored.key(),
                    Copies.PROPERTY,
                    "Row " + stored.key() + " has copies, which "
                            + schema.type().getSimpleName() + " does not declare; write it through the class that does",
                    null);
        }
        return schema.variantOf(stored);
    }

    Plan delete(Entity stored, boolean repeatable) {
        ownerOf(stored);
        return new Plan(Write.delete(stored), deletes(stored, List.of()), repeatable);
    }

    private Plan withCopies(Write.Kind kind, Entity row, @Nullable Entity stored, boolean repeatable) {
        if (!hasCopies) return new Plan(Write.of(kind, row), List.of(), repeatable);
        // From the row as it will be: a merge may keep an indexed value that the object does not have.
        List<String> keys = Copies.keysFor(schema.variantOf(row), schema.fromEntity(row), row.rowKey());
        Entity whole = row.toBuilder().partial(false).build();
        List<Write> copies = new ArrayList<>(stored == null ? List.of() : deletes(stored, keys));
        for (String key : keys) copies.add(Write.upsert(Copies.copy(whole, key)));
        return new Plan(Write.of(kind, Copies.listing(whole, keys)), copies, repeatable);
    }

    private static List<Write> deletes(Entity stored, List<String> kept) {
        return Copies.listedIn(stored).stream()
                .filter(key -> !kept.contains(key))
                .map(key -> Write.deleteAnyVersion(stored.partitionKey(), key))
                .toList();
    }

    EntityNotFoundException notFound(EntityKey key) {
        return new EntityNotFoundException(
                "Table " + table.name() + " has no " + schema.type().getSimpleName() + " at row " + key,
                new TableException.Details(404, "ResourceNotFound", null, 1, key, -1));
    }
}
