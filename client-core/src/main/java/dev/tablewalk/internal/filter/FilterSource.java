package dev.tablewalk.internal.filter;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;

/** A row mapper of one of Tablewalk's own modules, which has more to say about the filters that pass through it. */
public interface FilterSource {
    /**
     * What version 1.0.0 made of this filter. Stored cursors, pieces and checkpoints are tied to that, so it never
     * changes, whatever is sent today.
     */
    Filter fingerprinted(Filter given);

    /** Whether the mapper hands the stored rows on as they are. */
    default boolean keepsRows() {
        return false;
    }

    /** Hears of each row that the service returned although it does not meet the filter. */
    default void onRejected(Entity row) {}
}
