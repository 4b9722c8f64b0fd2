package dev.tablewalk.mapper.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Table;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Write;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Carries out a mapped table's writes: it reads what a plan needs, and has the plan sent. Immutable and thread-safe. */
public final class ObjectWriter<T> {
    private final Table table;
    private final SchemaMapping<T> schema;
    private final WritePlanner<T> planner;

    public ObjectWriter(Table table, SchemaMapping<T> schema) {
        this.table = table;
        this.schema = schema;
        planner = new WritePlanner<>(table.name(), schema);
    }

    /** Returns the new ETags. */
    public List<String> transact(List<Map.Entry<WriteAction, T>> writes) {
        List<WritePlanner.Request> requests = writes.stream()
                .map(write -> planner.request(write.getKey(), write.getValue()))
                .toList();
        return PlanRunner.run(
                table,
                () -> requests.stream()
                        .map(request -> planner.plan(
                                request,
                                request.needsRow()
                                        ? stored(request.wanted().key()).orElse(null)
                                        : null))
                        .toList());
    }

    private Optional<Entity> stored(EntityKey key) {
        return table.get(key.partitionKey(), key.rowKey());
    }

    public boolean deleteIfExists(EntityKey key) {
        if (planner.isBlindSafe(schema.mappings().get(0))) {
            return table.deleteIfExists(key.partitionKey(), key.rowKey());
        }
        return !PlanRunner.run(
                        table,
                        () ->
                                stored(key)
                                        .filter(schema::holds)
                                        .map(row -> planner.delete(row, WritePlan.Repeat.ALWAYS))
                                        .stream()
                                        .toList())
                .isEmpty();
    }

    public T update(EntityKey key, UnaryOperator<T> change) {
        return compute(key, "update", old -> change.apply(old.orElseThrow(() -> planner.notFound(key))));
    }

    /** Writes what the function makes of the stored object, and returns that as it is now stored. {@code verb} is for messages. */
    public T compute(EntityKey key, String verb, Function<Optional<T>, T> change) {
        AtomicReference<Entity> written = new AtomicReference<>();
        String etag = PlanRunner.run(table, () -> {
                    Optional<Entity> stored = stored(key);
                    T changed = requireNonNull(
                            change.apply(stored.filter(schema::holds).map(schema::read)),
                            "The function given to " + verb + " returned null");
                    WritePlan plan =
                            stored.map(row -> planner.update(row, changed)).orElseGet(() -> insert(key, changed));
                    written.set(plan.row().entity());
                    return List.of(plan);
                })
                .get(0);
        Entity row = requireNonNull(written.get());
        return schema.read(row.toBuilder()
                .partial(false)
                .etag(etag)
                .timestamp(Etags.timeOf(etag).or(row::timestamp).orElseGet(Platform.SYSTEM::now))
                .build());
    }

    private WritePlan insert(EntityKey key, T object) {
        ClassMapping mapping = schema.mappingOf(object);
        Entity wanted = mapping.write(object);
        if (!wanted.key().equals(key)) {
            throw new IllegalArgumentException(
                    "The function was asked for row " + key + ", but returned row " + wanted.key());
        }
        return planner.insert(mapping, wanted, WritePlan.Repeat.IF_NOT_APPLIED);
    }

    /** Returns the new ETag. {@code etag} is the caller's condition, or a star. */
    public String patch(EntityKey key, List<FieldChange> changes, String etag) {
        if (changes.isEmpty()) {
            throw new IllegalArgumentException("The patch of row " + key + " changes nothing; set or remove a field");
        }
        ClassMapping only = schema.mappings().get(0);
        PatchValues values = schema.isFamily() ? null : PatchValues.of(only, key, changes);
        return PlanRunner.run(table, () -> {
                    if (values != null && values.onlySets() && planner.isBlindSafe(only)) {
                        return List.of(planner.blind(
                                only, Write.Kind.MERGE, values.values().withEtag(etag)));
                    }
                    Entity stored = stored(key).filter(schema::holds).orElseThrow(() -> planner.notFound(key));
                    ClassMapping mapping = planner.ownerOf(stored);
                    Entity row = PatchValues.of(mapping, key, changes).appliedTo(stored);
                    boolean ours = etag.equals("*");
                    return List.of(planner.complete(
                            mapping,
                            Write.Kind.REPLACE,
                            ours ? row : row.withEtag(etag),
                            stored,
                            ours ? WritePlan.Repeat.ALWAYS : WritePlan.Repeat.NEVER));
                })
                .get(0);
    }
}
