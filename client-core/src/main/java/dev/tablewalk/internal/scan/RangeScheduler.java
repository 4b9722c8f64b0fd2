package dev.tablewalk.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.query.PageSizer;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.internal.split.RangeSplitter;
import dev.tablewalk.model.Waiting;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which range of a scan is read next, and when a range may split. It has no threads, clock or I/O, so a test can
 * drive it in simulated time. Not thread-safe.
 *
 * <p>A scan starts with its query's own ranges, usually one. A range may split after a page while there are fewer
 * unfinished ranges than requests allowed. At all times, the unfinished ranges hold exactly the rows not yet delivered.
 */
final class RangeScheduler {
    /** A split that guesses wrong costs an empty page. Splitting pauses beyond this many, plus a quarter of all pages. */
    private static final int FREE_MISSES = 100;

    private final long fingerprint;
    private final Set<ScanRange> unfinished = new LinkedHashSet<>();

    /** The unfinished ranges that are not being read. */
    private final Deque<ScanRange> waiting = new ArrayDeque<>();

    /** The ranges being read, and the memory that is set aside for the page of each. */
    private final Map<ScanRange, Long> reading = new HashMap<>();

    private final int parallelism;
    private final long budget;
    private long reserved;

    /** Whether a slot was left empty although ranges were waiting, since their partitions are being throttled. */
    private boolean slotsIdle;

    private long rows;
    private long pages;
    private long emptyPages;

    RangeScheduler(Selection selection, boolean sorted, ScanState start, int parallelism, long budget) {
        this.parallelism = parallelism;
        this.budget = budget;
        fingerprint = start.fingerprint();
        rows = start.rows();
        ScanRange.Mode mode = !sorted
                ? ScanRange.Mode.FOLLOW_UNSORTED
                : selection.hasRoomForBounds() ? ScanRange.Mode.SPLIT : ScanRange.Mode.FOLLOW_SORTED;
        PageSizer sizer = new PageSizer(
                budget,
                mode == ScanRange.Mode.SPLIT
                        ? parallelism
                        : Math.max(1, Math.min(parallelism, start.unread().size())));
        for (ScanState.Unread range : start.unread()) {
            waiting.add(new ScanRange(selection, mode, new RangeSplitter(range.bounds()), sizer.fork(), range.token()));
        }
        unfinished.addAll(waiting);
    }

    /** A range to read one page of, or null if none is waiting or there is no room. {@code admits} is asked about its partition. */
    @Nullable
    ScanRange take(Predicate<String> admits, boolean backlogged) {
        slotsIdle = false;
        if (reading.size() >= parallelism) return null;
        for (Iterator<ScanRange> ranges = waiting.iterator(); ranges.hasNext(); ) {
            ScanRange range = ranges.next();
            long weight = range.sizer().nextWeight();
            if (!reading.isEmpty() && weight > budget - reserved) return null;
            if ((backlogged && isBeingRead(range.partition())) || !admits.test(range.partition())) continue;
            ranges.remove();
            reading.put(range, weight);
            reserved += weight;
            return range;
        }
        slotsIdle = !waiting.isEmpty();
        return null;
    }

    private boolean isBeingRead(String partition) {
        return reading.keySet().stream().anyMatch(range -> range.partition().equals(partition));
    }

    /**
     * Takes a range back after its page was delivered.
     *
     * @param fetched the page's new rows
     * @param delivered those of them that the mapper kept
     * @param hot whether its partition is being throttled, so that more ranges inside it would gain nothing
     */
    void advance(ScanRange range, int fetched, int delivered, boolean hot, boolean backlogged) {
        reserved -= requireNonNull(reading.remove(range));
        rows += delivered;
        pages++;
        if (fetched == 0) emptyPages++;
        boolean wanted = (unfinished.size() < parallelism || slotsIdle)
                && !(hot && range.bounds().inOnePartition());
        List<ScanRange> pieces = range.advance(
                wanted && !backlogged && emptyPages < FREE_MISSES + pages / 4,
                (backlogged || hot) && unfinished.size() < 4 * parallelism);
        if (range.unread().isEmpty()) {
            unfinished.remove(range);
        } else {
            if (backlogged) waiting.addLast(range);
            else waiting.addFirst(range);
        }
        unfinished.addAll(pieces);
        if (backlogged) pieces.forEach(waiting::addFirst);
        else waiting.addAll(pieces);
    }

    boolean isFinished() {
        return unfinished.isEmpty();
    }

    long rows() {
        return rows;
    }

    ScanProgress progress(Duration elapsed, Optional<Waiting> waiting) {
        return new ScanProgress(rows, pages, unfinished.size(), elapsed, waiting);
    }

    /** What a checkpoint stores. */
    ScanState state() {
        return new ScanState(
                fingerprint,
                rows,
                unfinished.stream().flatMap(range -> range.unread().stream()).toList());
    }
}
