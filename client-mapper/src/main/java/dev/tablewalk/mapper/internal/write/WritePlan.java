package dev.tablewalk.mapper.internal.write;

import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.Stamps;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Write;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stored writes that one mapped write comes to.
 *
 * @param repeat when it may be planned and sent again
 * @param stamp null unless its class is stamped and it has a condition
 */
record WritePlan(ClassMapping mapping, Write row, List<Write> copies, Repeat repeat, Stamps.@Nullable Stamp stamp) {
    enum Repeat {
        /** Its condition is the caller's. */
        NEVER,
        /** Its condition is ours, so losing a race means planning again. But it must not be applied twice. */
        IF_NOT_APPLIED,
        /** Applying it twice does no harm. */
        ALWAYS
    }

    EntityKey key() {
        return row.entity().key();
    }
}
