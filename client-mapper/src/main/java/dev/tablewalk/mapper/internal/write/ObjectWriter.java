package dev.tablewalk.mapper.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Table;
import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.ObjectEtag;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.PlannedWrite;
import dev.tablewalk.spi.RowRewriter;
import dev.tablewalk.spi.WritePlan;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Carries out a mapped table's writes: it reads what a plan needs, and has the plan sent. Immutable and thread-safe. */
public final class ObjectWriter<T> implements PatchTarget {
    final Table table;
    final SchemaMapping<T> schema;
    final IndexGuard guard;
    final WritePlanner<T> planner;

    public ObjectWriter(Table table, SchemaMapping<T> schema, IndexGuard guard) {
        this.guard = guard;
        this.table = table;
        this.schema = schema;
        planner = new WritePlanner<>(table.name(), schema, guard);
    }

    /** Returns the new ETags. */
    public List<String> transact(List<Map.Entry<WriteAction, T>> writes) {
        List<ObjectWrite> planned = writes.stream()
                .map(write -> planner.write(planner.request(write.getKey(), write.getValue())))
                .toList();
        return run(planned, writes.stream().anyMatch(write -> write.getKey().mayAddRow()));
    }

    private List<String> run(List<ObjectWrite> writes, boolean mayAddRow) {
        List<String> etags = execute(writes, mayAddRow);
        return IntStream.range(0, etags.size())
                .mapToObj(i -> writes.get(i).handedOut(etags.get(i)))
                .toList();
    }

    /** The guard is asked after planning, since the row that was read for that may be the first sign of an index. */
    private List<String> execute(List<ObjectWrite> writes, boolean mayAddRow) {
        return table.execute(writes.stream()
                .map(write -> PlannedWrite.of(write.key(), write.need(), stored -> {
                    WritePlan plan = write.plan(stored);
                    if (!plan.isEmpty()) guard.beforeWriting(table, mayAddRow && stored == null);
                    return plan;
                }))
                .toList());
    }

    /** Hands a write to a bulk writer. Without a handler, a failure goes to the writer's own. */
    public void submit(BulkWriter out, WriteAction action, T object, @Nullable Consumer<TableException> onFailure) {
        WritePlanner.Request request = planner.request(action, object);
        guard.beforeWriting(table, action.mayAddRow());
        out.submit(planner.write(request), Write.of(request.kind(), request.wanted()), onFailure);
    }

    public boolean deleteIfExists(EntityKey key) {
        if (!schema.hasIndexes() && planner.isBlindSafe(schema.mappings().get(0), null)) {
            return table.deleteIfExists(key.partitionKey(), key.rowKey());
        }
        return !run(
                        List.of(new ObjectWrite(
                                key,
                                PlannedWrite.Need.ROW,
                                false,
                                stored -> stored != null && schema.holds(stored)
                                        ? planner.delete(stored, WritePlan.Repeat.ALWAYS)
                                        : null)),
                        false)
                .isEmpty();
    }

    public T update(EntityKey key, UnaryOperator<T> change) {
        return compute(key, "update", old -> change.apply(old.orElseThrow(() -> planner.notFound(key))));
    }

    public T compute(EntityKey key, Function<Optional<T>, T> change) {
        return compute(key, "compute", change);
    }

    /** The planner of an update of scanned rows. */
    public RowRewriter updating(UnaryOperator<T> change) {
        guard.beforeWriting(table, false);
        return new ObjectRewriter<>(schema, planner, guard.declaresAny(), requireNonNull(change));
    }

    public RowRewriter deleting() {
        return new ObjectRewriter<>(schema, planner, guard.declaresAny(), null);
    }

    /** Writes what the function makes of the stored object, and returns that as it is now stored. {@code verb} is for messages. */
    private T compute(EntityKey key, String verb, Function<Optional<T>, T> change) {
        ObjectWrite write = new ObjectWrite(key, PlannedWrite.Need.ROW, false, stored -> {
            T changed = requireNonNull(
                    change.apply(
                            Optional.ofNullable(stored).filter(schema::holds).map(schema::read)),
                    "The function given to " + verb + " returned null");
            return stored == null ? insert(key, changed) : planner.update(stored, changed);
        });
        String etag = execute(List.of(write), true).get(0);
        Entity row = write.written();
        return schema.read(row.toBuilder()
                .partial(false)
                .etag(etag)
                .timestamp(Etags.timeOf(etag).or(row::timestamp).orElseGet(Instant::now))
                .build());
    }

    private ObjectWrite.Plan insert(EntityKey key, T object) {
        ClassMapping mapping = schema.mappingOf(object);
        Entity wanted = mapping.write(object);
        if (!wanted.key().equals(key)) {
            throw new IllegalArgumentException(
                    "The function was asked for row " + key + ", but returned row " + wanted.key());
        }
        return planner.insert(mapping, wanted, WritePlan.Repeat.IF_NOT_APPLIED);
    }

    @Override
    public String patch(EntityKey key, List<FieldChange> changes, String etag) {

        ClassMapping only = schema.mappings().get(0);
        PatchValues values = schema.isFamily() ? null : PatchValues.of(only, key, changes);
        // A patch touches only its own fields, so the ETag of an object that was read in part serves too.
        ObjectEtag read = ObjectEtag.parse(etag);
        if (values != null && values.onlySets() && !values.touchesAnIndexOf(only) && planner.isBlindSafe(only, read)) {
            Entity row = values.values().withEtag(read.stored());
            return run(
                            List.of(new ObjectWrite(
                                    key,
                                    PlannedWrite.Need.NOTHING,
                                    read.irregular(),
                                    unused -> planner.blind(only, Write.Kind.MERGE, row, read))),
                            false)
                    .get(0);
        }
        return run(
                        List.of(new ObjectWrite(
                                key,
                                PlannedWrite.Need.ROW,
                                false,
                                stored -> patch(key, stored, changes, read.stored()))),
                        false)
                .get(0);
    }

    private ObjectWrite.Plan patch(EntityKey key, @Nullable Entity stored, List<FieldChange> changes, String etag) {
        if (stored == null || !schema.holds(stored)) throw planner.notFound(key);
        ClassMapping mapping = planner.ownerOf(stored);
        Entity row = PatchValues.of(mapping, key, changes).appliedTo(stored);
        boolean ours = etag.equals("*");
        return planner.complete(
                mapping,
                Write.Kind.REPLACE,
                ours ? row : row.withEtag(etag),
                stored,
                ours ? WritePlan.Repeat.ALWAYS : WritePlan.Repeat.NEVER);
    }
}
