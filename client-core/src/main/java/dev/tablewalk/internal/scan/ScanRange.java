package dev.tablewalk.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.query.KeyOrder;
import dev.tablewalk.internal.query.PageSizer;
import dev.tablewalk.internal.query.Pager;
import dev.tablewalk.internal.query.PreparedQuery;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.split.PiecePlanner;
import dev.tablewalk.internal.split.RangeSplitter;
import dev.tablewalk.internal.split.SearchDivider;
import dev.tablewalk.internal.wire.ReplyPage;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The reading of one range of keys, without I/O. For each page, send {@link #query()} from {@link #position()}, pass the
 * reply to {@link #accept}, and call {@link #advance} once the rows are dealt with. One thread uses it at a time.
 */
final class ScanRange {
    /** A page with fewer rows than this, and more after it, has too few keys to split at. */
    private static final int SPARSE_ROWS = 10;

    /** A range that has had full pages, or that a probe found small, searches this many pages before it is probed. */
    private static final int PATIENCE = 3;

    /** What the ranges of one scan do with keys. */
    enum Mode {
        /** Splits at keys, and resumes from the last key read. */
        SPLIT,
        /** Follows tokens and checks the order, since a raw filter leaves no room for a range's bounds. */
        FOLLOW_SORTED,
        /** Follows tokens on an endpoint that has no order. */
        FOLLOW_UNSORTED;

        static Mode of(Selection selection, boolean sorted) {
            return !sorted ? FOLLOW_UNSORTED : selection.hasRoomForBounds() ? SPLIT : FOLLOW_SORTED;
        }
    }

    private final Selection selection;
    private final Mode mode;
    private final RangeSplitter splitter;
    private final PageSizer sizer;

    /** Rows before a cursor or a checkpoint's token were delivered, and only a later key shows where that is. */
    private final boolean startsAtToken;

    private PreparedQuery query;
    private Pager pager;

    /** The last key since {@link #pager} began, to check the order with. */
    private @Nullable EntityKey lastKey;

    /** The new keys of the page that was accepted and not yet advanced past. */
    private List<EntityKey> keys = List.of();

    /** As of the last page that was dealt with. */
    private List<ScanState.Unread> unread;

    /** The sparse pages in a row so far. */
    private int searchedPages;

    private int patience = 1;
    private boolean probed;

    ScanRange(Selection selection, Mode mode, RangeSplitter splitter, PageSizer sizer, Pager.Position start) {
        this.sizer = sizer;
        this.selection = selection;
        this.mode = mode;
        this.splitter = splitter;
        startsAtToken = !start.equals(Pager.Position.START);
        query = selection.within(splitter.bounds()).prepare();
        pager = new Pager(start);
        unread = List.of(new ScanState.Unread(splitter.bounds(), start.token()));
    }

    boolean isUnreadTail() {
        return splitter.isUnreadTail();
    }

    KeyBounds bounds() {
        return splitter.bounds();
    }

    PreparedQuery query() {
        return query;
    }

    Pager.Position position() {
        return pager.position();
    }

    /** Each range has its own, since rows may be small in one part of a table and large in another. */
    PageSizer sizer() {
        return sizer;
    }

    /** The partition that its next page probably starts in. */
    String partition() {
        EntityKey last = splitter.last();
        return last != null
                ? last.partitionKey()
                : bounds().partitions().lower().orElse("");
    }

    /** Takes a reply, and returns the rows that were not delivered before. If it throws, nothing has changed. */
    List<Entity> accept(ReplyPage<Entity> page) {
        List<Entity> rows = page.items()
                .subList(
                        Math.min(position().skip(), page.items().size()),
                        page.items().size());
        EntityKey newLast = mode == Mode.FOLLOW_UNSORTED ? null : KeyOrder.check(lastKey, rows);
        if (mode == Mode.SPLIT) rows = unseen(rows);
        pager.accept(page);
        lastKey = newLast;
        if (mode == Mode.SPLIT) keys = rows.stream().map(Entity::key).toList();
        return rows;
    }

    /** A range that was split in the middle of a small partition reads that partition's start again. */
    private List<Entity> unseen(List<Entity> rows) {
        EntityKey last = splitter.last();
        int from = 0;
        // Where the bounds leave out the last key, an earlier row is no repeat but a sign of another order.
        boolean repeats = last != null && bounds().contains(last);
        while (repeats && from < rows.size() && rows.get(from).key().compareTo(requireNonNull(last)) <= 0) from++;
        if (from < rows.size()) {
            KeyOrder.checkWithin(bounds(), rows.get(from).key());
            KeyOrder.checkWithin(bounds(), rows.get(rows.size() - 1).key());
        }
        return rows.subList(from, rows.size());
    }

    /** Whether there is more after the page last accepted. */
    boolean hasMore() {
        return !pager.ended();
    }

    /** Whether the page last accepted ended the range without a row, as after a split that guessed wrong. */
    boolean foundNothing() {
        return keys.isEmpty() && pager.ended();
    }

    /** Moves past the page last accepted, and returns the ranges that it gives away. */
    List<ScanRange> advance(RangeSplitter.Allowance allowance) {
        List<EntityKey> page = keys;
        keys = List.of();
        if (!page.isEmpty()) splitter.advance(page);
        if (pager.ended()) {
            splitter.finish();
            unread = List.of();
            return List.of();
        }
        boolean sparse = page.size() < SPARSE_ROWS && page.size() < sizer.lastTop() && selection.examinesExtraRows();
        searchedPages = sparse ? searchedPages + 1 : 0;
        if (!sparse) patience = PATIENCE;
        EntityKey last = splitter.last();
        // Rows that are read a second time lie before the last key, so a token among them would deliver them again.
        boolean tokenIsPastLast =
                last == null || !bounds().contains(last) || (lastKey != null && lastKey.compareTo(last) >= 0);
        if (mode != Mode.SPLIT || last == null || !KeyBounds.canBound(last) || (sparse && tokenIsPastLast)) {
            // There is no key to resume from, or the search has gone far beyond it, so the token has to serve.
            unread = List.of(new ScanState.Unread(bounds(), pager.token()));
            return List.of();
        }
        KeyBounds before = bounds();
        List<RangeSplitter> pieces = page.isEmpty() ? List.of() : splitter.split(page, allowance);
        if (!bounds().equals(before)) {
            // A token holds only for the filter that it came with.
            query = selection.within(bounds()).prepare();
            pager = new Pager();
            lastKey = null;
        }
        unread = splitter.unread().stream()
                .map(bounds -> new ScanState.Unread(bounds, null))
                .toList();
        List<ScanRange> ranges = pieces.stream().map(this::piece).toList();
        ranges.forEach(range -> range.patience = PATIENCE);
        return ranges;
    }

    private ScanRange piece(RangeSplitter part) {
        return new ScanRange(selection, mode, part, sizer.fork(), Pager.Position.START);
    }

    /** Whether it has searched long enough without keys that it should be divided after a probe. */
    boolean needsProbes() {
        EntityKey last = splitter.last();
        return mode == Mode.SPLIT
                && searchedPages >= patience
                && (last == null ? !startsAtToken : KeyBounds.canBound(last));
    }

    int searchedPages() {
        return searchedPages;
    }

    /** The keys to probe: those after the last row delivered, without the rest of its partition if others follow. */
    Selection toProbe() {
        List<KeyBounds> left = splitter.unread();
        return selection.within(left.get(left.size() - 1));
    }

    /**
     * Ends this range in favour of its parts, and returns them, or none if there is nothing to gain. They start from the last
     * row delivered. No row lies between that and the token, so none can come twice.
     */
    List<ScanRange> divide(PiecePlanner.Probe probe, int cuts) {
        List<KeyBounds> left = splitter.unread();
        Selection keys = toProbe();
        List<KeyBounds> parts =
                SearchDivider.divide(new KeyBounds(keys.partitions(), keys.rows()), probe, cuts, probed);
        if (parts.size() == 1 && left.size() == 1) {
            probed = true;
            patience = searchedPages + PATIENCE * searchedPages;
            return List.of();
        }
        unread = List.of();
        return Stream.concat(left.stream().limit(left.size() - 1L), parts.stream())
                .map(splitter::over)
                .map(this::piece)
                .toList();
    }

    boolean ended() {
        return unread.isEmpty();
    }

    /** What a checkpoint stores for it. */
    List<ScanState.Unread> unread() {
        return unread;
    }
}
