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
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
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
        TableApi api = tableApi.isInJob()
                ? tableApi.beginCall()
                : tableApi.beginCall()
                        .pacedBy(JobSettings.DEFAULTS, table)
                        .inJob(JobControl.onceAnswered(tableApi, waiting -> {}));
        AtomicReferenceArray<@Nullable Entity> rows = new AtomicReferenceArray<>(distinct.size());
        AtomicInteger next = new AtomicInteger();
        int workers = Math.min(concurrency, distinct.size());
        ExecutorService pool = api.platform().pool("tablewalk-get", concurrency);
        try {
            CompletionService<Boolean> ends = new ExecutorCompletionService<>(pool);
            Runnable work = () -> {
                for (int i = next.getAndIncrement(); i < distinct.size(); i = next.getAndIncrement()) {
                    rows.set(i, api.find(table, distinct.get(i), select).orElse(null));
                }
            };
            for (int i = 0; i < workers; i++) ends.submit(work, true);
            for (int i = 0; i < workers; i++) Tasks.await(ends.take());
        } catch (InterruptedException e) {
            throw Tasks.interrupted(e);
        } finally {
            pool.shutdownNow();
        }
        Map<EntityKey, Entity> found = new LinkedHashMap<>();
        for (int i = 0; i < distinct.size(); i++) {
            Entity row = rows.get(i);
            if (row != null) found.put(distinct.get(i), row);
        }
        return Collections.unmodifiableMap(found);
    }
}
