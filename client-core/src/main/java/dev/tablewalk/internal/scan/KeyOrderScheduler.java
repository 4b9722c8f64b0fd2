package dev.tablewalk.internal.scan;

import dev.tablewalk.internal.pace.Backpressure;
import dev.tablewalk.internal.query.PageSizer;
import dev.tablewalk.internal.query.Pager;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.split.NearSplitter;
import dev.tablewalk.internal.split.RangeSplitter;
import dev.tablewalk.model.Entity;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Schedules an ordered loop. Its ranges are disjoint and sorted, so they are read side by side and handed out end to end.
 * The earliest ranges get the slots and the memory. The one that the reader waits for is always read; the others only as
 * far as the reader has shown that it will go on.
 */
final class KeyOrderScheduler extends RangeScheduler {
    /** Each page that the reader finishes earns this many requests, so a loop that is left early has wasted few. */
    private static final int REQUESTS_EARNED = 7;

    /** Splitting pauses once the requests pass this many for each full page, plus some to begin with. */
    private static final double MOST_REQUESTS_PER_PAGE = 1.75;

    private static final int FREE_REQUESTS = 50;

    /** The budget is shared among no more pages than this, since smaller pages would cost more requests than they overlap. */
    private static final int MOST_SHARES = 80;

    /** Room for this many pages is left for each range before one that is read ahead, since the reader needs those sooner. */
    private static final double PAGES_KEPT_FREE = 0.75;

    /** Less is left before the unread tail of the keys, since the cuts that follow depend on it. */
    private static final double PAGES_KEPT_FREE_BY_TAIL = 0.25;

    /**
     * Rows that wait for the reader.
     *
     * @param work what part of a full page it is; a page that has more after it counts as full, even if it is empty
     * @param size the same, but a page that the pace made smaller counts as smaller
     */
    record Page(List<Entity> rows, long bytes, double work, double size) {}

    private record Lane(ScanRange range, Deque<Page> pages) {}

    /** In key order. A lane goes when its range has ended and the reader has had its pages. */
    private final List<Lane> lanes = new ArrayList<>();

    private final boolean searches;
    private final PartitionStagger stagger;
    private long heldBytes;
    private double heldPages;

    /** The weight of the page that the reader has now. */
    private long readersBytes;

    private double workDone;
    private double workHandedOut;
    private double earned;
    private long rows;
    private long wanted;
    private boolean readerWaits;
    private boolean halted;

    KeyOrderScheduler(Selection selection, Pager.Position start, int parallelism, long budget) {
        super(parallelism, budget, 1);
        PageSizer sizer = new PageSizer(budget, Math.min(3L * parallelism, MOST_SHARES));
        RangeSplitter whole = new NearSplitter(new KeyBounds(selection.partitions(), selection.rows()));
        searches = selection.examinesExtraRows();
        stagger = new PartitionStagger(budget);
        lanes.add(new Lane(new ScanRange(selection, ScanRange.Mode.SPLIT, whole, sizer, start), new ArrayDeque<>()));
    }

    /** The reader is done with its page and asks for the next. It may take this many more rows in all. */
    void demand(long rowsWanted) {
        wanted = rowsWanted;
        readerWaits = true;
        readersBytes = 0;
        earned = REQUESTS_EARNED * workHandedOut;
    }

    /** The reader's next page, or null if that has not arrived. */
    @Nullable
    Page poll() {
        Page page = lanes.isEmpty() ? null : lanes.get(0).pages.poll();
        if (page == null) return null;
        heldBytes -= page.bytes;
        heldPages -= page.size;
        readersBytes = page.bytes;
        stagger.handedOut(page.rows, page.bytes);
        // A reader who is still waiting for a match is not about to leave.
        workHandedOut += searches && page.rows.isEmpty() ? 1 : page.work;
        readerWaits = false;
        dropFinishedLanes();
        return page;
    }

    boolean readerWaits() {
        return readerWaits;
    }

    boolean isFinished() {
        return lanes.isEmpty();
    }

    /** Whether the reader can go no further until this range has been read. */
    boolean isAwaited(ScanRange range) {
        return readerWaits
                && lanes.get(0).range.equals(range)
                && lanes.get(0).pages.isEmpty();
    }

    /** Stops reading ahead after a failure, until a page that the reader waits for has arrived. */
    void halt(boolean readerGaveUp) {
        halted = true;
        if (readerGaveUp) readerWaits = false;
    }

    /** Keeps a range's page for the reader, and takes the range back.  */
    void advance(ScanRange range, List<Entity> page, long bytes, Backpressure pace) {
        if (isAwaited(range)) halted = false;
        double work = range.hasMore()
                ? 1
                : Math.min(1, (double) page.size() / range.sizer().lastTop());
        workDone += work;
        rows += page.size();
        heldBytes += bytes;
        double size = searches || page.isEmpty()
                ? 1
                : (double) page.size() / range.sizer().lastTop();
        heldPages += size;
        lanes.get(indexOf(range)).pages.add(new Page(page, bytes, work, size));
        advance(range, pace);
    }

    @Override
    @Nullable
    ScanRange choose(Backpressure pace) {
        boolean readsAhead = !halted
                && pages() + running().size() < earned
                && heldPages + running().size() < pagesWanted();
        int rank = 0;
        String partition = null;
        long partitionBytes = 0;
        for (Lane lane : lanes) {
            ScanRange range = lane.range;
            // The ranges of a partition that is being slowed take turns, so together they count as one.
            boolean follows = pace.partitionsHaveLimits() && range.partition().equals(partition);
            partitionBytes = (follows ? partitionBytes : 0)
                    + lane.pages.stream().mapToLong(Page::bytes).sum();
            if (range.ended()) continue;
            partition = range.partition();
            if (!follows && ++rank > parallelism) break;
            if (running().contains(range)) continue;
            if (isAwaited(range)) return range;
            long bytes = range.sizer().nextWeight()
                    * (1 + (long) (rank * (range.isUnreadTail() ? PAGES_KEPT_FREE_BY_TAIL : PAGES_KEPT_FREE)));
            if (!readsAhead) break;
            if (bytes > budget - reserved() - heldBytes - readersBytes) continue;
            if (pace.partitionsHaveLimits() && rank > 1 && partitionBytes >= stagger.share(rank - 1)) continue;
            if (pace.admit(range.partition())) return range;
        }
        return null;
    }

    /** How many more pages the reader's limit is likely to take. The cap bounds a run of empty pages, which weigh nothing. */
    private double pagesWanted() {
        return Math.min(4.0 * MOST_SHARES + 4.0 * parallelism, wanted * (workDone + 1e-3) / (rows + 1e-3));
    }

    @Override
    RangeSplitter.Allowance allowance(ScanRange range, Backpressure pace) {
        long before = lanes.stream()
                .limit(indexOf(range))
                .filter(lane -> !lane.range.ended())
                .count();
        double affordable = FREE_REQUESTS + MOST_REQUESTS_PER_PAGE * workDone - pages() - unfinished();
        double useful = Math.min(parallelism - 1.0 - before, Math.min(REQUESTS_EARNED + earned, pagesWanted() / 4));
        boolean pointless =
                range.bounds().inOnePartition() && (pace.partitionsHaveLimits() || pace.isSlowed(range.partition()));
        int cuts = (int) Math.max(0, Math.min(useful, affordable));
        return new RangeSplitter.Allowance(pointless ? 0 : cuts, cuts > 0 || pace.partitionsHaveLimits());
    }

    @Override
    void file(ScanRange range, List<ScanRange> pieces, Backpressure pace) {
        lanes.addAll(
                indexOf(range) + 1,
                pieces.stream()
                        .map(piece -> new Lane(piece, new ArrayDeque<>()))
                        .toList());
        dropFinishedLanes();
    }

    private void dropFinishedLanes() {
        lanes.removeIf(lane -> lane.range.ended() && lane.pages.isEmpty());
    }

    private int indexOf(ScanRange range) {
        int index = 0;
        while (!lanes.get(index).range.equals(range)) index++;
        return index;
    }
}
