package dev.tablewalk.internal.scan;

import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.limits.ServiceLimits;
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
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/** Runs the probes that split a query. They leave out its other conditions, which could make each one a long search. */
public final class PieceProber {
    private static final int CONCURRENCY = 16;
    static final int ESTIMATE_PIECES = 32;
    static final int ESTIMATE_PROBES = 264;

    private PieceProber() {}

    static int maxProbes(int pieces) {
        return 256 + 16 * pieces;
    }

    public static List<List<KeyBounds>> split(TableApi api, Selection selection, int pieces) {
        List<String> listed = selection.listedPartitions();
        if (listed != null) return splitList(api, selection, listed, pieces);
        return pieces == 1 || !canProbe(api, selection)
                ? whole(selection)
                : plan(api.beginCall(), selection, pieces, maxProbes(pieces)).pieces();
    }

    /** Where the keys cannot be probed, the first ones are all that is known. */
    public static PiecePlanner.Plan estimate(TableApi api, Selection selection) {
        if (canProbe(api, selection)) return plan(api.beginCall(), selection, ESTIMATE_PIECES, ESTIMATE_PROBES);
        try (QueryRun<Entity> run =
                QueryRun.<Entity>oneCall(QuerySpec.of(api, selection.table()).with(selection.keysOnly()), row -> row)) {
            Page<Entity> page = run.page(ServiceLimits.MAX_PAGE_ROWS);
            boolean exact = page.next().isEmpty();
            return new PiecePlanner.Plan(
                    whole(selection),
                    new PiecePlanner.Size(
                            page.rows().size(), exact ? page.rows().size() : Long.MAX_VALUE, exact));
        }
    }

    /** A long list is dealt out in equal parts without a request. The partitions of a short one are each cut up. */
    private static List<List<KeyBounds>> splitList(TableApi api, Selection selection, List<String> listed, int pieces) {
        int parts = Math.min(pieces, listed.size());
        List<List<KeyBounds>> all = new ArrayList<>();
        for (long part = 0; part < parts; part++) {
            List<String> keys =
                    listed.subList((int) (part * listed.size() / parts), (int) ((part + 1) * listed.size() / parts));
            KeyRange range = KeyRange.between(keys.get(0), keys.get(keys.size() - 1));
            all.addAll(
                    pieces / parts > 1 && selection.partitions().contains(keys.get(0))
                            ? split(api, selection.partitions(range), pieces / parts)
                            : List.of(List.of(new KeyBounds(range, selection.rows()))));
        }
        return all;
    }

    private static boolean canProbe(TableApi api, Selection selection) {
        return api.sorted() && selection.hasRoomForBounds();
    }

    private static List<List<KeyBounds>> whole(Selection selection) {
        return List.of(List.of(new KeyBounds(selection.partitions(), selection.rows())));
    }

    private static PiecePlanner.Plan plan(TableApi api, Selection selection, int pieces, int maxProbes) {
        ExecutorService pool = api.platform().pool("tablewalk-split", CONCURRENCY);
        try {
            PiecePlanner.Plan plan = PiecePlanner.split(
                    new KeyBounds(selection.partitions(), selection.rows()), pieces, maxProbes, ranges -> {
                        List<Future<PiecePlanner.Probe>> probes = ranges.stream()
                                .map(range -> pool.submit(() -> probe(api, selection.table(), range)))
                                .toList();
                        return probes.stream().map(Tasks::await).toList();
                    });
            return plan.pieces().isEmpty() ? new PiecePlanner.Plan(whole(selection), plan.size()) : plan;
        } finally {
            pool.shutdownNow();
        }
    }

    /** Row bounds over many partitions are left out as well: the service would search for them. */
    static PiecePlanner.Probe probe(TableApi api, String table, KeyBounds range) {
        Selection keys = Selection.of(table)
                .within(range.inOnePartition() ? range : new KeyBounds(range.partitions(), KeyRange.all()))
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
