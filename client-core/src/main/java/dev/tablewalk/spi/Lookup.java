package dev.tablewalk.spi;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Filter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes a query go by an index: its ranges of keys select entries, and its results are the rows that those name, as they are now. */
public interface Lookup {
    /** The table of the rows. That of the entries may be the same. */
    String table();

    default boolean goesByCopies() {
        return false;
    }

    /** The stored properties that the other methods look at in a row. */
    Set<String> columns();

    /** Null for an entry that names no row. */
    @Nullable
    EntityKey rowOf(Entity entry);

    /** Whether the row, as it is now, should have this entry. */
    boolean isEntryOf(Entity entry, Entity row);

    /** What to do instead, unless the records say that every row has its entry. It throws if there is no other way. */
    Optional<Fallback> fallback(List<IndexRecord> records);

    /** Finds the results among the rows themselves. It is for entries that lie in the partition of their row. */
    interface Fallback {
        /** Holds for at least the rows that are looked for. */
        Filter candidates();

        /** The row key of the entry that a row should have, or null for none. */
        @Nullable
        String entryKey(Entity row);

        /** Throws if the row lacks that entry. */
        void requireEntry(Entity row);

        /** Hears that the search takes several requests. */
        void onSlowSearch();
    }
}
