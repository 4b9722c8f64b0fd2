package dev.tablewalk.mapper.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.spi.PlannedWrite;
import dev.tablewalk.spi.WritePlan;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One mapped write, as the core's engine takes it. It remembers its last plan, from which the ETag to hand out is made. */
public final class ObjectWrite implements PlannedWrite {
    /** The stored writes that a mapped write comes to, and the class whose row they leave. */
    record Plan(ClassMapping mapping, WritePlan writes) {}

    private final EntityKey key;
    private final Need need;
    private final boolean irregular;
    private final Function<@Nullable Entity, @Nullable Plan> planner;
    private @Nullable Plan last;

    /**
     * @param irregular whether the row is known to have an irregular column that this write does not show
     * @param planner gives null if there is nothing to write
     */
    ObjectWrite(EntityKey key, Need need, boolean irregular, Function<@Nullable Entity, @Nullable Plan> planner) {
        this.key = key;
        this.need = need;
        this.irregular = irregular;
        this.planner = planner;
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
        last = planner.apply(stored);
        return last == null ? WritePlan.NONE : last.writes;
    }

    Entity written() {
        return requireNonNull(last).writes.row().entity();
    }

    /** The service's new ETag, as an object would carry it. */
    String handedOut(String etag) {
        return etag.isEmpty() ? etag : requireNonNull(last).mapping.noted(etag, written(), irregular);
    }
}
