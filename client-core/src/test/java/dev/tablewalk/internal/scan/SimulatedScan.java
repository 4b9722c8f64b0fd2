package dev.tablewalk.internal.scan;

import dev.tablewalk.internal.pace.Backpressure;
import dev.tablewalk.internal.query.PageSizer;
import dev.tablewalk.internal.query.Pager;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.split.PiecePlanner;
import dev.tablewalk.internal.wire.ReplyPage;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Filter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * Drives the real schedulers over sorted keys in simulated time. Only the service and the threads are stand-ins: each
 * request takes about one round, and the reader takes no time.
 */
final class SimulatedScan {
    private record Reply(double at, Runnable effect) {}

    final List<EntityKey> delivered = new ArrayList<>();
    double rounds;
    int requests;
    long examined;

    private final PriorityQueue<Reply> inFlight = new PriorityQueue<>(Comparator.comparingDouble(Reply::at));
    private final Random random = new Random(1);
    private final SortedKeys table;
    private final Predicate<EntityKey> matches;
    private final Selection selection;

    SimulatedScan(SortedKeys table) {
        this.table = table;
        matches = key -> true;
        selection = Selection.of("rows");
    }

    SimulatedScan(SortedKeys table, Predicate<EntityKey> matches) {
        this.table = table;
        this.matches = matches;
        selection = Selection.of("rows").where(Filter.eq("A", "a"), Filter.eq("A", "a"));
    }

    SimulatedScan inAnyOrder(int parallelism) {
        AnyOrderScheduler scheduler = new AnyOrderScheduler(
                selection,
                true,
                ScanState.atStart(0, List.of(SortedKeys.EVERYTHING)),
                parallelism,
                PageSizer.DEFAULT_BUDGET);
        while (scheduler.unfinished() > 0) {
            step(scheduler, (range, rows) -> {
                rows.forEach(row -> delivered.add(row.key()));
                scheduler.advance(range, Backpressure.NONE);
            });
        }
        return this;
    }

    SimulatedScan inKeyOrder(int parallelism, int stopAfter) {
        KeyOrderScheduler scheduler =
                new KeyOrderScheduler(selection, Pager.Position.START, parallelism, PageSizer.DEFAULT_BUDGET);
        while (!scheduler.isFinished() && delivered.size() < stopAfter) {
            scheduler.demand(Long.MAX_VALUE);
            KeyOrderScheduler.Page page = scheduler.poll();
            for (; page == null; page = scheduler.poll()) {
                step(scheduler, (range, rows) -> scheduler.advance(range, rows, 650L * rows.size(), Backpressure.NONE));
            }
            page.rows().forEach(row -> delivered.add(row.key()));
        }
        while (!inFlight.isEmpty()) {
            step(scheduler, (range, rows) -> scheduler.advance(range, rows, 650L * rows.size(), Backpressure.NONE));
        }
        return this;
    }

    /** Starts what the scheduler allows, and lets the next reply arrive. */
    private void step(RangeScheduler scheduler, BiConsumer<ScanRange, List<Entity>> onPage) {
        for (RangeScheduler.Task task = scheduler.take(Backpressure.NONE);
                task != null;
                task = scheduler.take(Backpressure.NONE)) {
            ScanRange range = task.range();
            requests++;
            if (task.cuts() > 0) {
                probe(scheduler, task);
                continue;
            }
            ReplyPage<Entity> page =
                    table.page(range.bounds(), range.position().token(), 1000, matches, () -> examined++);
            inFlight.add(new Reply(
                    rounds + 0.9 + 0.2 * random.nextDouble(), () -> onPage.accept(range, range.accept(page))));
        }
        Reply reply = inFlight.remove();
        rounds = reply.at;
        reply.effect.run();
    }

    private void probe(RangeScheduler scheduler, RangeScheduler.Task task) {
        Selection keys = task.range().toProbe();
        PiecePlanner.Probe probe = table.probe(new KeyBounds(keys.partitions(), keys.rows()));
        examined += PiecePlanner.PROBE_KEYS;
        inFlight.add(new Reply(rounds + 1, () -> scheduler.divide(task, probe, Backpressure.NONE)));
    }
}
