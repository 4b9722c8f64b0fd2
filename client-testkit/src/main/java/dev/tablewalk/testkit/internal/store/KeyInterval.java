package dev.tablewalk.testkit.internal.store;

import java.util.Collections;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** Part of the key index, from {@code low} up to before {@code high}. A null {@code high} is the end of the table. */
public record KeyInterval(StoredKey low, @Nullable StoredKey high) {

    public NavigableMap<StoredKey, StoredRow> in(NavigableMap<StoredKey, StoredRow> rows) {
        if (high == null) return rows.tailMap(low, true);
        return low.compareTo(high) < 0 ? rows.subMap(low, true, high, false) : Collections.emptyNavigableMap();
    }

    /** Whether it reaches the start or the end of the table, and is more than the one partition whose key is empty. */
    public boolean isOpenEnded() {
        if (high == null) return true;
        return low.partition().compareTo(after("")) <= 0 && high.partition().compareTo(after("")) > 0;
    }

    public KeyInterval from(StoredKey start) {
        return start.compareTo(low) > 0 ? new KeyInterval(start, high) : this;
    }

    public KeyInterval through(StoredKey last) {
        StoredKey end = new StoredKey(last.partition(), after(last.row()));
        return high == null || end.compareTo(high) < 0 ? new KeyInterval(low, end) : this;
    }

    /** The least key above this one. */
    public static String after(String key) {
        return key + '\0';
    }
}
