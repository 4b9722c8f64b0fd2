package dev.tablewalk.spi;

import dev.tablewalk.model.EntityKey;
import java.util.List;
import java.util.Map;

/** A table's index entries, for the jobs that build and repair them. It stops any write that is in its way, which then starts again. */
public interface IndexStore {
    /** Writes these entries, also those that exist. Returns those whose unique value another row has, with that row's key. */
    Map<IndexEntry, EntityKey> claim(List<IndexEntry> entries);

    /** Deletes those of the entries whose rows lack the value. Each comes with the ETag that it was read with. */
    void removeStale(Map<IndexEntry, String> entries);
}
