package dev.tablewalk.spi;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Write;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A write whose stored form may depend on the row that it meets. The engine reads that row, and plans again after losing a race. */
public interface PlannedWrite {
    /** What planning must know. */
    enum Need {
        NOTHING,
        ROW,
        /** Without a row the plan is an insert. A bulk writer tries that before it reads, which saves the reads of a load. */
        ROW_IF_ANY
    }

    EntityKey key();

    Need need();

    /**
     * Works out the stored writes. What it throws is the write's failure.
     *
     * @param stored null if there is no such row, or none was needed
     */
    WritePlan plan(@Nullable Entity stored);

    /** It is asked for once. */
    default @Nullable WriteWatcher watcher() {
        return null;
    }

    static PlannedWrite of(EntityKey key, Need need, Function<@Nullable Entity, WritePlan> planner) {
        return of(key, need, planner, null);
    }

    static PlannedWrite of(
            EntityKey key, Need need, Function<@Nullable Entity, WritePlan> planner, @Nullable WriteWatcher watcher) {
        return new PlannedWrite() {
            @Override
            public @Nullable WriteWatcher watcher() {
                return watcher;
            }

            @Override
            public EntityKey key() {
                return key;
            }

            @Override
            public Need need() {
                return need;
            }

            @Override
            public WritePlan plan(@Nullable Entity stored) {
                return planner.apply(stored);
            }
        };
    }

    /** A write that is sent just as it is. */
    static PlannedWrite of(Write write) {
        return of(WritePlan.of(write, WritePlan.Repeat.NEVER));
    }

    static PlannedWrite of(WritePlan plan) {
        return of(plan.row().entity().key(), Need.NOTHING, stored -> plan);
    }
}
