package dev.tablewalk.internal.filter;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.Write;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A row mapper of one of Tablewalk's own modules, which has more to say about the filters that pass through it. */
public interface FilterSource {
    /**
     * What version 1.0.0 made of this filter. Stored cursors, pieces and checkpoints are tied to that, so it never
     * changes, whatever is sent today.
     */
    Filter fingerprinted(Filter given);

    /** What a row must pass besides the stored filter, where that can only come near the meaning of the one given. */
    default Optional<RowTest> exactTest(Filter given) {
        return Optional.empty();
    }

    /** The deletes that must go with a row's own, or empty if rows may not be deleted through this mapper. */
    default Optional<Function<Entity, List<Write>>> dependents() {
        return Optional.empty();
    }

    /** Whether the mapper hands the stored rows on as they are. */
    default boolean keepsRows() {
        return false;
    }

    /** Hears of each row that the service returned although it does not meet the filter. */
    default void onRejected(Entity row) {}
}
