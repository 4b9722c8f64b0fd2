package dev.tablewalk.internal.write;

import dev.tablewalk.internal.query.PointReads;
import dev.tablewalk.internal.query.PreparedQuery;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.transport.PageRequest;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.wire.ReplyPage;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the rows that the writes of one batch are about. They lie in one partition, and are often neighbours. */
record BatchReads(TableApi api, String table) {
    private static final long PAGE_BYTES = 8L * 1024 * 1024;

    /** Those of the rows that exist. */
    Map<EntityKey, Entity> all(List<EntityKey> keys) {
        Map<EntityKey, Entity> rows = new HashMap<>();
        Set<EntityKey> known = keys.size() > 2 && api.isInJob() ? nearby(keys, rows) : Set.of();
        List<EntityKey> rest =
                keys.stream().filter(key -> !known.contains(key)).distinct().toList();
        rows.putAll(PointReads.withinCall(api, table, rest));
        return rows;
    }

    /** Reads one page, of no more rows than there are keys, into {@code rows}. Returns the keys that it settled, present or absent. */
    Set<EntityKey> nearby(List<EntityKey> keys, Map<EntityKey, Entity> rows) {
        EntityKey first = Collections.min(keys);
        EntityKey last = Collections.max(keys);
        if (!KeyBounds.canBound(first)
                || !KeyBounds.canBound(last)
                || !first.partitionKey().equals(last.partitionKey())) return Set.of();
        PreparedQuery range = Selection.of(table, api.dialect())
                .partitions(KeyRange.equalTo(first.partitionKey()))
                .rows(KeyRange.between(first.rowKey(), last.rowKey()))
                .prepare();
        ReplyPage<Entity> page = api.readingPartition(first.partitionKey())
                .query(new PageRequest(table, range.filter(), null, keys.size(), null, PAGE_BYTES), next -> {})
                .page();
        if (page == null) return Set.of();
        Set<EntityKey> wanted = new HashSet<>(keys);
        page.items().stream().filter(row -> wanted.contains(row.key())).forEach(row -> rows.put(row.key(), row));
        if (page.next() != null) wanted.retainAll(rows.keySet());
        return wanted;
    }
}
