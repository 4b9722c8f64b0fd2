package dev.tablewalk.internal.scan;

import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.query.KeyOrder;
import dev.tablewalk.internal.query.QueryRun;
import dev.tablewalk.internal.query.QuerySpec;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.split.PiecePlanner;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Page;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/** Runs the probes that split a query. They leave out its other conditions, which could make each one a long search. */
public final class PieceProber {
    private static final int CONCURRENCY = 16;

    private PieceProber() {}

    static int maxProbes(int pieces) {
        return 256 + 16 * pieces;
    }

    public static List<List<KeyBounds>> split(TableApi tableApi, Selection selection, int pieces) {
        TableApi api = tableApi.beginCall();
        KeyBounds whole = new KeyBounds(selection.partitions(), selection.rows());
        if (pieces == 1 || !api.sorted() || !selection.hasRoomForBounds()) return List.of(List.of(whole));
        ExecutorService pool = api.platform().pool("tablewalk-split", CONCURRENCY);
        try {
            List<List<KeyBounds>> found = PiecePlanner.split(whole, pieces, maxProbes(pieces), ranges -> {
                List<Future<PiecePlanner.Probe>> probes = ranges.stream()
                        .map(range -> pool.submit(() -> probe(api, selection.table(), range)))
                        .toList();
                return probes.stream().map(Tasks::await).toList();
            });
            return found.isEmpty() ? List.of(List.of(whole)) : found;
        } finally {
            pool.shutdownNow();
        }
    }

    /** Row bounds over many partitions are left out as well: the service would search for them. */
    static PiecePlanner.Probe probe(TableApi api, String table, KeyBounds range) {
        Selection keys = Selection.of(table)
                .partitions(range.partitions())
                .rows(range.inOnePartition() ? range.rows() : KeyRange.all())
                .keysOnly();
        try (QueryRun<Entity> run =
                QueryRun.<Entity>oneCall(QuerySpec.of(api, table).with(keys), row -> row)) {
            Page<Entity> page = run.page(PiecePlanner.PROBE_KEYS);
            KeyOrder.check(null, page.rows());
            // A key that is too long for a filter can be no cut, and nothing can be probed from it.
            List<EntityKey> usable = page.rows().stream()
                    .map(Entity::key)
                    .filter(KeyBounds::canBound)
                    .toList();
            return new PiecePlanner.Probe(usable, page.next().isPresent());
        }
    }
}
