package dev.tablewalk.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.pace.Backpressure;
import dev.tablewalk.internal.split.PiecePlanner;
import dev.tablewalk.internal.split.RangeSplitter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides which range is read next, and when a range may split. It has no threads, clock or I/O, so a test can drive it
 * in simulated time. Not thread-safe.
 *
 * <p>Reading starts with the query's own ranges, usually one. At all times, the unfinished ranges hold exactly the rows
 * not yet read. A range splits at the keys of its latest page. One whose filter leaves it no keys is divided after a probe
 * instead. The subclasses say which range goes first: any for a scan, and the earliest for a loop.
 */
abstract sealed class RangeScheduler permits AnyOrderScheduler, KeyOrderScheduler {
    /** A range is divided into no fewer parts than this, which must make up for the search that it gives up. */
    private static final int MIN_CUTS = 16;

    /** Most guessed parts are empty or small and end with their first page, so there may be this many for each slot. */
    private static final int PARTS_PER_SLOT = 3;

    /** Dividing pauses once this many pages, plus a quarter of those that counted, have to be searched again. */
    private static final int FREE_PAGES_GIVEN_UP = 24;

    /** A range that has searched this long almost alone is divided whatever was given up before. */
    private static final int STRAGGLER_PAGES = 4;

    /**
     * What to do for a range.
     *
     * @param cuts in how many places it may be divided after a probe, or 0 to read its next page
     * @param bytes the memory that is set aside for it
     */
    record Task(ScanRange range, int cuts, long bytes) {}

    final int parallelism;
    final long budget;
    private final Map<ScanRange, Task> running = new HashMap<>();

    private long reserved;
    private int unfinished;
    private long pages;

    /** Pages whose search is repeated, since a range that is divided cannot keep its token. */
    private long pagesGivenUp;

    /** Pages that had more after them. */
    private long fullPages;

    RangeScheduler(int parallelism, long budget, int ranges) {
        this.parallelism = parallelism;
        this.budget = budget;
        unfinished = ranges;
    }

    /** The range that should go next, which is not running. */
    abstract @Nullable ScanRange choose(Backpressure pace);

    /** How the range may split after the page that it has just read. */
    abstract RangeSplitter.Allowance allowance(ScanRange range, Backpressure pace);

    /** Takes back a range that may have ended, and those that it gave away, which follow it. */
    abstract void file(ScanRange range, List<ScanRange> pieces, Backpressure pace);

    /** The next task, or null if no range is waiting or there is no room. */
    final @Nullable Task take(Backpressure pace) {
        ScanRange range = running.size() < parallelism ? choose(pace) : null;
        if (range == null) return null;
        Task task = new Task(range, cuts(range, pace), range.sizer().nextWeight());
        running.put(range, task);

        reserved += task.bytes;
        return task;
    }

    private int cuts(ScanRange range, Backpressure pace) {
        if (!range.needsProbes() || pace.accountIsFull() || pace.isSlowed(range.partition())) return 0;
        int promised = running.values().stream().mapToInt(Task::cuts).sum();
        long searching = running.values().stream()
                .filter(task -> task.cuts > 0 || task.range.searchedPages() > 0)
                .count();
        boolean affordable =
                pagesGivenUp + range.searchedPages() <= FREE_PAGES_GIVEN_UP + (fullPages - pagesGivenUp) / 4;
        boolean needed = affordable
                ? searching < parallelism * 3 / 8.0
                : searching < parallelism / 8.0 && range.searchedPages() >= STRAGGLER_PAGES;
        int room = PARTS_PER_SLOT * parallelism - unfinished;
        if (!needed || room <= 0 || parallelism == 1) return 0;
        return Math.max(MIN_CUTS, Math.min(parallelism, room - promised));
    }

    /** Takes a range back after its page was dealt with. */
    final void advance(ScanRange range, Backpressure pace) {
        pages++;
        if (range.hasMore()) fullPages++;
        finish(range, range.advance(allowance(range, pace)), pace);
    }

    /** Takes a range back with what its probe found. */
    final void divide(Task task, PiecePlanner.Probe probe, Backpressure pace) {
        ScanRange range = task.range;
        List<ScanRange> pieces = range.divide(probe, task.cuts);
        if (!pieces.isEmpty()) pagesGivenUp += range.searchedPages();
        finish(range, pieces, pace);
    }

    /** Takes a range back as it was, since its task failed. */
    final void putBack(ScanRange range) {
        finish(range, List.of(), Backpressure.NONE);
    }

    private void finish(ScanRange range, List<ScanRange> pieces, Backpressure pace) {
        Task task = requireNonNull(running.remove(range));

        reserved -= task.bytes;
        unfinished += pieces.size() - (range.ended() ? 1 : 0);
        file(range, pieces, pace);
    }

    final Set<ScanRange> running() {
        return running.keySet();
    }

    /** The memory that is set aside for the tasks under way. */
    final long reserved() {
        return reserved;
    }

    final int unfinished() {
        return unfinished;
    }

    final long pages() {
        return pages;
    }
}
