package dev.tablewalk.mapper.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.bulk.RowRewriter;
import dev.tablewalk.mapper.internal.model.CopyRows;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.mapper.internal.model.Stamps;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Write;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Plans the writes of a mapped {@code updateAll}. The core takes it in place of a function on rows, and never applies it as one. */
public final class ObjectRewriter<T> implements RowRewriter, UnaryOperator<Entity> {
    private final SchemaMapping<T> schema;
    private final WritePlanner<T> planner;
    private final UnaryOperator<T> change;

    public ObjectRewriter(String table, SchemaMapping<T> schema, UnaryOperator<T> change) {
        this.schema = schema;
        this.change = change;
        planner = new WritePlanner<>(table, schema);
    }

    @Override
    public List<Write> plan(Entity stored) {
        if (CopyRows.isCopy(stored.rowKey())) {
            throw new IllegalArgumentException(
                    "updateAll cannot go by a lookup through copies; filter the rows themselves on that field");
        }
        WritePlan plan = planner.update(
                stored,
                requireNonNull(change.apply(schema.read(stored)), "The function given to updateAll returned null"));
        if (withoutStamps(plan.row().entity()).equals(withoutStamps(stored))) return List.of();
        return Stream.concat(Stream.of(plan.row()), plan.copies().stream()).toList();
    }

    private static Entity withoutStamps(Entity row) {
        return row.has(Stamps.PROPERTY)
                ? row.toBuilder().remove(Stamps.PROPERTY).build()
                : row;
    }

    @Override
    public Proof proof(Entity written, Entity present) {
        if (!schema.mappingOf(written).isStamped()) return Proof.NONE;
        return switch (Stamps.newestOf(written).judge(present)) {
            case APPLIED -> Proof.APPLIED;
            case NOT_APPLIED, UNCHANGED -> Proof.NOT_APPLIED;
            case UNKNOWN -> Proof.NONE;
        };
    }

    @Override
    public Entity apply(Entity stored) {
        throw new UnsupportedOperationException("The writes of a mapped row come from plan");
    }
}
