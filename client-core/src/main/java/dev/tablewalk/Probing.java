package dev.tablewalk;

import dev.tablewalk.internal.split.Bounds;
import dev.tablewalk.internal.split.Splitter;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.transport.Threads;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Page;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/** Runs the probes that split a query. They leave out its other conditions, which could make each one a long search. */
final class Probing {
    private static final int CONCURRENCY = 16;

    private Probing() {}

    static int maxProbes(int pieces) {
        return 256 + 16 * pieces;
    }

    static List<List<Bounds>> split(TableApi api, Selection selection, int pieces) {
        Bounds whole = new Bounds(selection.partitions(), selection.rows());
        if (pieces == 1 || !api.sorted() || !selection.hasRoomForBounds()) return List.of(List.of(whole));
        ExecutorService pool = Threads.bounded("tablewalk-split", CONCURRENCY);
        try {
            List<List<Bounds>> found = Splitter.split(whole, pieces, maxProbes(pieces), ranges -> {
                List<Future<Splitter.Probe>> probes = ranges.stream()
                        .map(range -> pool.submit(() -> probe(api, selection.table(), range)))
                        .toList();
                return probes.stream().map(Threads::await).toList();
            });
            return found.isEmpty() ? List.of(List.of(whole)) : found;
        } finally {
            pool.shutdownNow();
        }
    }

    /** Row bounds over many partitions are left out as well: the service would search for them. */
    private static Splitter.Probe probe(TableApi api, String table, Bounds range) {
        Query<Entity> keys = Query.of(api, table)
                .partitions(range.partitions())
                .rowKeys(range.inOnePartition() ? range.rows() : KeyRange.all())
                .keys();
        Page<Entity> page = keys.page(Splitter.PROBE_KEYS);
        KeyOrder.check(null, page.rows());
        return new Splitter.Probe(
                page.rows().stream().map(Entity::key).toList(), page.next().isPresent());
    }
}
