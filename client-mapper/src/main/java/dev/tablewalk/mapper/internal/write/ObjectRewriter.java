package dev.tablewalk.mapper.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.IndexRecord;
import dev.tablewalk.spi.RowRewriter;
import dev.tablewalk.spi.Stamps;
import dev.tablewalk.spi.WritePlan;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Plans the writes of a mapped {@code updateAll} or {@code deleteAll}. */
final class ObjectRewriter<T> implements RowRewriter {
    private final SchemaMapping<T> schema;
    private final WritePlanner<T> planner;
    private final boolean keepsIndexes;

    /** Null if the objects are deleted. */
    private final @Nullable UnaryOperator<T> change;

    ObjectRewriter(
            SchemaMapping<T> schema, WritePlanner<T> planner, boolean keepsIndexes, @Nullable UnaryOperator<T> change) {
        this.keepsIndexes = keepsIndexes;
        this.schema = schema;
        this.planner = planner;
        this.change = change;
    }

    @Override
    public boolean deletes() {
        return change == null;
    }

    @Override
    public boolean keepsIndexes() {
        return keepsIndexes;
    }

    @Override
    public WritePlan plan(Entity stored) {

        if (change == null) {
            return planner.delete(stored, WritePlan.Repeat.ALWAYS).writes();
        }
        WritePlan plan = planner.update(
                        stored,
                        requireNonNull(
                                change.apply(schema.read(stored)), "The function given to updateAll returned null"))
                .writes();
        return withoutBookkeeping(plan.row().entity()).equals(withoutBookkeeping(stored)) ? WritePlan.NONE : plan;
    }

    private static Entity withoutBookkeeping(Entity row) {
        return row.has(Stamps.PROPERTY) || row.has(IndexRecord.SIGN)
                ? row.toBuilder()
                        .remove(Stamps.PROPERTY)
                        .remove(IndexRecord.SIGN)
                        .build()
                : row;
    }
}
