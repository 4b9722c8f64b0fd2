package dev.tablewalk.mapper.internal.model;

import dev.tablewalk.model.Entity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where in a row a field's stored value lies. */
public sealed interface ValueSlot permits PropertySlot, RenamedSlot, LargeSlot {
    /** Every property that it may take up, its main one first. */
    List<String> names();

    /** Those of them that can hold the value as it is. */
    default List<String> valueNames() {
        return names().subList(0, 1);
    }

    /** Null if the row has none. */
    @Nullable
    Object find(Entity row);

    void put(Entity.Builder row, Object stored);

    /** Whether the value lies as {@link #put} would lay it, with nothing left over from earlier ones. */
    boolean isTidy(Entity row);

    default void clear(Entity.Builder row) {
        names().forEach(row::remove);
    }
}
