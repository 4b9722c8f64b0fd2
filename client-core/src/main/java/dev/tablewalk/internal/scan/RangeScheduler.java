package dev.tablewalk.internal.scan;

import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.internal.split.RangeSplitter;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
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

    private long rows;
    private long pages;
    private long emptyPages;

    RangeScheduler(Selection selection, boolean sorted, ScanState start) {
        fingerprint = start.fingerprint();
        rows = start.rows();
        boolean splits =
                selection.hasRoomForBounds() && start.unread().stream().allMatch(range -> range.token() == null);
        ScanRange.Mode mode =
                !sorted ? ScanRange.Mode.FOLLOW_UNSORTED : splits ? ScanRange.Mode.SPLIT : ScanRange.Mode.FOLLOW_SORTED;
        for (ScanState.Unread range : start.unread()) {
            waiting.add(new ScanRange(selection, mode, new RangeSplitter(range.bounds()), range.token()));
        }
        unfinished.addAll(waiting);
    }

    /** A range to read one page of, or null if none is waiting or {@code limit} are being read already. */
    @Nullable
    ScanRange take(int limit) {
        return unfinished.size() - waiting.size() < limit ? waiting.poll() : null;
    }

    /**
     * Takes a range back after its page was delivered.
     *
     * @param fetched the page's new rows
     * @param delivered those of them that the mapper kept
     */
    void advance(ScanRange range, int fetched, int delivered, int limit) {
        rows += delivered;
        pages++;
        if (fetched == 0) emptyPages++;
        List<ScanRange> pieces = range.advance(unfinished.size() < limit && emptyPages < FREE_MISSES + pages / 4);
        if (range.unread().isEmpty()) {
            unfinished.remove(range);
        } else {
            waiting.addFirst(range);
        }
        unfinished.addAll(pieces);
        waiting.addAll(pieces);
    }

    boolean isFinished() {
        return unfinished.isEmpty();
    }

    long rows() {
        return rows;
    }

    ScanProgress progress(Duration elapsed) {
        return new ScanProgress(rows, pages, unfinished.size(), elapsed);
    }

    /** What a checkpoint stores. */
    ScanState state() {
        return new ScanState(
                fingerprint,
                rows,
                unfinished.stream().flatMap(range -> range.unread().stream()).toList());
    }
}
