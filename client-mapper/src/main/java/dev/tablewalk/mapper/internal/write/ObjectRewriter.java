package dev.tablewalk.mapper.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.mapper.internal.model.CopyRows;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.RowRewriter;
import dev.tablewalk.spi.Stamps;
import dev.tablewalk.spi.WritePlan;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Plans the writes of a mapped {@code updateAll} or {@code deleteAll}. */
public final class ObjectRewriter<T> implements RowRewriter {
    private final SchemaMapping<T> schema;
    private final WritePlanner<T> planner;

    /** Null if the objects are deleted. */
    private final @Nullable UnaryOperator<T> change;

    private ObjectRewriter(String table, SchemaMapping<T> schema, @Nullable UnaryOperator<T> change) {
        this.schema = schema;
        this.change = change;
        planner = new WritePlanner<>(table, schema);
    }

    public static <T> RowRewriter updating(String table, SchemaMapping<T> schema, UnaryOperator<T> change) {
        return new ObjectRewriter<>(table, schema, requireNonNull(change));
    }

    public static <T> RowRewriter deleting(String table, SchemaMapping<T> schema) {
        return new ObjectRewriter<>(table, schema, null);
    }

    @Override
    public boolean deletes() {
        return change == null;
    }

    @Override
    public WritePlan plan(Entity stored) {
        if (CopyRows.isCopy(stored.rowKey())) {
            throw new IllegalArgumentException((deletes() ? "deleteAll" : "updateAll")
                    + " cannot go by a lookup through copies; filter the rows themselves on that field");
        }
        if (change == null) {
            return planner.delete(stored, WritePlan.Repeat.ALWAYS).writes();
        }
        WritePlan plan = planner.update(
                        stored,
                        requireNonNull(
                                change.apply(schema.read(stored)), "The function given to updateAll returned null"))
                .writes();
        return withoutStamps(plan.row().entity()).equals(withoutStamps(stored)) ? WritePlan.NONE : plan;
    }

    private static Entity withoutStamps(Entity row) {
        return row.has(Stamps.PROPERTY)
                ? row.toBuilder().remove(Stamps.PROPERTY).build()
                : row;
    }
}
