package dev.tablewalk.testkit.internal.store;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** One table's rows, by key. */
public interface Rows {
    @Nullable
    StoredRow get(StoredKey key);

    void put(StoredRow row);

    void remove(StoredKey key);

    /** Lazily. It is of use only within the read that asked for it. */
    Iterator<StoredRow> in(KeyInterval interval, boolean backwards);

    /** Removes all but those of this partition, or all for null. */
    void clear(@Nullable String keptPartition);
}
