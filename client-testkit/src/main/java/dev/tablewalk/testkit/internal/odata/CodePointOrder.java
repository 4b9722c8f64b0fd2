package dev.tablewalk.testkit.internal.odata;

import dev.tablewalk.testkit.internal.store.KeyInterval;
import dev.tablewalk.testkit.internal.store.Rows;
import dev.tablewalk.testkit.internal.store.StoredKey;
import dev.tablewalk.testkit.internal.store.StoredRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;

/** The other order that a service may keep its keys in. The store has only its own, so this sorts for each query. */
final class CodePointOrder {
    static final Comparator<String> TEXT =
            Comparator.comparing(text -> text.codePoints().toArray(), Arrays::compare);
    private static final Comparator<StoredKey> KEYS =
            Comparator.comparing(StoredKey::partition, TEXT).thenComparing(StoredKey::row, TEXT);

    private CodePointOrder() {}

    /** The rows of an interval, from this key on. */
    static Iterator<StoredRow> from(StoredKey start, Rows rows, KeyInterval interval) {
        List<StoredRow> all = new ArrayList<>();
        rows.in(interval, false).forEachRemaining(all::add);
        return all.stream()
                .filter(row -> KEYS.compare(row.key(), start) >= 0)
                .sorted(Comparator.comparing(StoredRow::key, KEYS))
                .iterator();
    }
}
