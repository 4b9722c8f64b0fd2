package dev.tablewalk.internal.scan;

import dev.tablewalk.internal.query.KeyOrder;
import dev.tablewalk.internal.query.PageSizer;
import dev.tablewalk.internal.query.Pager;
import dev.tablewalk.internal.query.PreparedQuery;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.split.RangeSplitter;
import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.internal.wire.ReplyPage;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The reading of one range of keys, without I/O. For each page, send {@link #query()} from {@link #position()}, pass the reply
 * to {@link #accept}, and call {@link #advance} once the consumer has had the rows. One thread uses it at a time.
 */
final class ScanRange {
    /** What the ranges of one scan do with keys. */
    enum Mode {
        /** Splits at keys, and resumes from the last key read. */
        SPLIT,
        /** Follows tokens and checks the order, since the filter has no room for a range's bounds. */
        FOLLOW_SORTED,
        /** Follows tokens on an endpoint that has no order. */
        FOLLOW_UNSORTED
    }

    private final Selection selection;
    private final Mode mode;
    private final RangeSplitter splitter;
    private final PageSizer sizer;
    private PreparedQuery query;
    private Pager pager;

    /** The last key since {@link #pager} began, to check the order with. */
    private @Nullable EntityKey lastKey;

    /** The new keys of the page that was accepted and not yet advanced past. */
    private List<EntityKey> keys = List.of();

    /** As of the last page that the consumer finished. */
    private List<ScanState.Unread> unread;

    ScanRange(
            Selection selection,
            Mode mode,
            RangeSplitter splitter,
            PageSizer sizer,
            @Nullable ContinuationToken token) {
        this.sizer = sizer;
        this.selection = selection;
        this.mode = mode;
        this.splitter = splitter;
        query = selection.within(splitter.bounds()).prepare();
        pager = new Pager(new Pager.Position(token, 0));
        unread = List.of(new ScanState.Unread(splitter.bounds(), token));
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

    /** Takes a reply, and returns the rows that were not delivered before. */
    List<Entity> accept(ReplyPage<Entity> page) {
        List<Entity> rows = pager.accept(page);
        if (mode != Mode.FOLLOW_UNSORTED) lastKey = KeyOrder.check(lastKey, rows);
        if (mode != Mode.SPLIT) return rows;
        // A range that was split in the middle of a small partition reads that partition's start again.
        EntityKey last = splitter.last();
        int from = 0;
        while (last != null && from < rows.size() && rows.get(from).key().compareTo(last) <= 0) from++;
        rows = rows.subList(from, rows.size());
        keys = rows.stream().map(Entity::key).toList();
        if (!keys.isEmpty()) {
            KeyOrder.checkWithin(bounds(), keys.get(0));
            KeyOrder.checkWithin(bounds(), keys.get(keys.size() - 1));
        }
        return rows;
    }

    /** Moves past the page last accepted, and returns the ranges that it gives away, if it may. */
    List<ScanRange> advance(boolean maySplit, boolean mayDetach) {
        List<EntityKey> page = keys;
        keys = List.of();
        if (!page.isEmpty()) splitter.advance(page);
        if (pager.ended()) {
            splitter.finish();
            unread = List.of();
            return List.of();
        }
        EntityKey last = splitter.last();
        if (mode != Mode.SPLIT || last == null || !KeyBounds.canBound(last)) {
            // There is no key to split at or to resume from, so the token has to serve.
            unread = List.of(new ScanState.Unread(bounds(), pager.token()));
            return List.of();
        }
        KeyBounds before = bounds();
        List<RangeSplitter> pieces = page.isEmpty()
                ? List.of()
                : maySplit ? splitter.split(page) : mayDetach ? splitter.detach(page) : List.of();
        if (!bounds().equals(before)) {
            // A token holds only for the filter that it came with.
            query = selection.within(bounds()).prepare();
            pager = new Pager();
            lastKey = null;
        }
        unread = splitter.unread().stream()
                .map(bounds -> new ScanState.Unread(bounds, null))
                .toList();
        return pieces.stream()
                .map(piece -> new ScanRange(selection, mode, piece, sizer.fork(), null))
                .toList();
    }

    /** Empty once the range has ended. */
    List<ScanState.Unread> unread() {
        return unread;
    }
}
