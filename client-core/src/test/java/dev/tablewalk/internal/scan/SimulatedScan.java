package dev.tablewalk.internal.scan;

import dev.tablewalk.internal.query.PageSizer;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.internal.wire.ReplyPage;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;

/**
 * Drives the scan's own scheduler over sorted keys in simulated time. Only the service and the threads are stand-ins: each
 * request takes about one round.
 */
final class SimulatedScan {
    private record Reply(double at, ScanRange range, ReplyPage<Entity> page) {}

    final List<EntityKey> delivered = new ArrayList<>();
    double rounds;
    int requests;

    SimulatedScan(SortedKeys table, int parallelism, long seed) {
        Random random = new Random(seed);
        PriorityQueue<Reply> inFlight = new PriorityQueue<>(Comparator.comparingDouble(Reply::at));
        RangeScheduler scheduler = new RangeScheduler(
                Selection.of("rows"),
                true,
                ScanState.atStart(0, List.of(SortedKeys.EVERYTHING)),
                parallelism,
                PageSizer.DEFAULT_BUDGET);
        while (!scheduler.isFinished()) {
            for (ScanRange range = scheduler.take(partition -> true, false);
                    range != null;
                    range = scheduler.take(partition -> true, false)) {
                requests++;
                inFlight.add(new Reply(
                        rounds + 0.9 + 0.2 * random.nextDouble(),
                        range,
                        table.page(range.bounds(), range.position().token(), 1000)));
            }
            Reply reply = inFlight.remove();
            rounds = reply.at;
            List<Entity> rows = reply.range.accept(reply.page);
            rows.forEach(row -> delivered.add(row.key()));
            scheduler.advance(reply.range, rows.size(), rows.size(), false, false);
        }
    }
}
