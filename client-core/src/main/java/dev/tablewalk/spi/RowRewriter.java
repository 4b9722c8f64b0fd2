package dev.tablewalk.spi;

import dev.tablewalk.model.Entity;
import org.jspecify.annotations.Nullable;

/** Works out what to write over each row that a scan finds. It does no I/O. */
public interface RowRewriter {
    /** The row's own write must be conditional on its ETag. */
    WritePlan plan(Entity stored);

    /** A job that deletes is harmless to repeat, so a finished checkpoint makes it start afresh. */
    default boolean deletes() {
        return false;
    }

    /** False if the keys, the ETag and the list of copies are enough. */
    default boolean needsWholeRows() {
        return true;
    }

    /** Whether its class looks after the table's indexes. Otherwise the job suspends those whose properties it changes. */
    default boolean keepsIndexes() {
        return false;
    }

    /** A new watcher for one row's write, or null. */
    default @Nullable WriteWatcher newWatcher() {
        return null;
    }

    default void onIndexSuspended(String message) {
        IndexWatch.log(message);
    }

    /** Names the columns that the job counts on, so that a mistyped one stops it. */
    default void expect(ColumnCheck columns) {}

    /** Deletes each row with its copies. */
    static RowRewriter deleting() {
        return new RowRewriter() {
            @Override
            public WritePlan plan(Entity stored) {
                return new WritePlan(CopyRows.deleting(stored), WritePlan.Repeat.ALWAYS, null);
            }

            @Override
            public boolean deletes() {
                return true;
            }

            @Override
            public boolean needsWholeRows() {
                return false;
            }
        };
    }
}
