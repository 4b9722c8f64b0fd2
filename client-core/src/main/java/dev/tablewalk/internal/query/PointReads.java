package dev.tablewalk.internal.query;

import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.transport.JobControl;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.spi.JobSettings;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads many rows by their keys, side by side. */
public final class PointReads {
    private static final int CONCURRENCY = 32;

    private PointReads() {}

    /** The rows that exist, in the order of the keys. The first failure ends all the reads. */
    public static Map<EntityKey, Entity> getAll(
            TableApi api, String table, Collection<EntityKey> keys, @Nullable String select) {
        return getAll(api, table, keys, select, CONCURRENCY);
    }

    static Map<EntityKey, Entity> getAll(
            TableApi tableApi, String table, Collection<EntityKey> keys, @Nullable String select, int concurrency) {
        List<EntityKey> distinct = keys.stream().distinct().toList();
        for (EntityKey key : distinct) {
            Keys.requireLegal(key.partitionKey());
            Keys.requireLegal(key.rowKey());
        }
        // Many keys can exceed a partition's capacity by themselves, so they are paced as a job is.
        TableApi api = tableApi.isInJob() || distinct.size() == 1
                ? tableApi.beginCall()
                : tableApi.beginCall()
                        .pacedBy(JobSettings.DEFAULTS, table)
                        .inJob(JobControl.onceAnswered(tableApi, waiting -> {}));
        return read(api, table, distinct, select, concurrency);
    }

    /** The same for a few distinct keys within a single call, which is never paced. */
    public static Map<EntityKey, Entity> withinCall(TableApi api, String table, List<EntityKey> keys) {
        return read(api.beginCall(), table, keys, null, CONCURRENCY);
    }

    private static Map<EntityKey, Entity> read(
            TableApi api, String table, List<EntityKey> distinct, @Nullable String select, int concurrency) {
        AtomicReferenceArray<@Nullable Entity> rows = new AtomicReferenceArray<>(distinct.size());
        Tasks.sideBySide(
                api.platform(),
                concurrency,
                IntStream.range(0, distinct.size())
                        .<Runnable>mapToObj(i -> () -> rows.set(
                                i, api.find(table, distinct.get(i), select).orElse(null)))
                        .toList());
        Map<EntityKey, Entity> found = new LinkedHashMap<>();
        for (int i = 0; i < distinct.size(); i++) {
            Entity row = rows.get(i);
            if (row != null) found.put(distinct.get(i), row);
        }
        return Collections.unmodifiableMap(found);
    }
}
