package dev.tablewalk.internal.scan;

import dev.tablewalk.internal.pace.Backpressure;
import dev.tablewalk.internal.query.PageSizer;
import dev.tablewalk.internal.query.Pager;
import dev.tablewalk.internal.query.ReadProgress;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.internal.split.GallopSplitter;
import dev.tablewalk.internal.split.RangeSplitter;
import dev.tablewalk.model.Pace;
import dev.tablewalk.model.Waiting;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Schedules a scan. A range may split after a page while there are fewer unfinished ranges than requests allowed. */
final class AnyOrderScheduler extends RangeScheduler {
    /** A split that guesses wrong costs an empty page. Splitting pauses beyond this many, plus a quarter of all pages. */
    private static final int FREE_MISSES = 100;

    /** Under throttling, large partitions become ranges of their own, up to this many for each slot. */
    private static final int RANGES_PER_SLOT = 4;

    private final long fingerprint;
    private final Set<ScanRange> unfinished = new LinkedHashSet<>();

    /** The unfinished ranges that are not being read. */
    private final Deque<ScanRange> waiting = new ArrayDeque<>();

    /** Whether a slot was left empty although ranges were waiting, since their partitions are being throttled. */
    private boolean slotsIdle;

    private long rows;
    private long misses;

    AnyOrderScheduler(Selection selection, boolean sorted, ScanState start, int parallelism, long budget) {
        super(parallelism, budget, start.unread().size());
        fingerprint = start.fingerprint();
        rows = start.rows();
        ScanRange.Mode mode = ScanRange.Mode.of(selection, sorted);
        PageSizer sizer = new PageSizer(
                budget,
                mode == ScanRange.Mode.SPLIT
                        ? parallelism
                        : Math.max(1, Math.min(parallelism, start.unread().size())));
        for (ScanState.Unread range : start.unread()) {
            waiting.add(new ScanRange(
                    selection,
                    mode,
                    new GallopSplitter(range.bounds()),
                    sizer.fork(),
                    new Pager.Position(range.token(), 0)));
        }
        unfinished.addAll(waiting);
    }

    /** While the account is at its limit, partitions take turns, so that none is left to be read alone at the end. */
    @Override
    @Nullable
    ScanRange choose(Backpressure pace) {
        slotsIdle = false;
        for (Iterator<ScanRange> ranges = waiting.iterator(); ranges.hasNext(); ) {
            ScanRange range = ranges.next();
            if (!running().isEmpty() && range.sizer().nextWeight() > budget - reserved()) return null;
            boolean admitted =
                    !(pace.accountIsFull() && isBeingRead(range.partition())) && pace.admit(range.partition());
            // With nothing running, the scan would take itself for finished.
            if (!admitted && !running().isEmpty()) continue;
            ranges.remove();
            return range;
        }
        slotsIdle = !waiting.isEmpty();
        return null;
    }

    private boolean isBeingRead(String partition) {
        return running().stream().anyMatch(range -> range.partition().equals(partition));
    }

    @Override
    RangeSplitter.Allowance allowance(ScanRange range, Backpressure pace) {
        if (range.foundNothing()) misses++;
        boolean hot = pace.isSlowed(range.partition());
        boolean wanted = (unfinished() < parallelism || slotsIdle)
                && !pace.accountIsFull()
                && !(pace.isFull(range.partition()) && range.bounds().inOnePartition());
        return new RangeSplitter.Allowance(
                wanted && misses < FREE_MISSES + pages() / 4 ? 1 : 0,
                (pace.accountIsFull() || hot) && unfinished() < RANGES_PER_SLOT * parallelism);
    }

    @Override
    void file(ScanRange range, List<ScanRange> pieces, Backpressure pace) {
        if (range.ended()) {
            unfinished.remove(range);
        } else if (pace.accountIsFull()) {
            waiting.addLast(range);
        } else {
            waiting.addFirst(range);
        }
        unfinished.addAll(pieces);
        // New ranges go first under throttling, since a large partition that is found late ends late.
        pieces.forEach(pace.accountIsFull() ? waiting::addFirst : waiting::addLast);
    }

    /** Counts rows that the consumer has had. */
    void delivered(int count) {
        rows += count;
    }

    long rows() {
        return rows;
    }

    ReadProgress progress(Duration elapsed, Pace pace, Optional<Waiting> waiting, Optional<Instant> runningSince) {
        return new ReadProgress(rows, pages(), unfinished(), elapsed, pace, waiting, runningSince);
    }

    /** What a checkpoint stores. */
    ScanState state() {
        return new ScanState(
                fingerprint,
                rows,
                unfinished.stream().flatMap(range -> range.unread().stream()).toList());
    }
}
