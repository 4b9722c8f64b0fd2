package dev.tablewalk;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.split.Bounds;
import dev.tablewalk.internal.split.Stretch;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.transport.Token;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The reading of one range of a scan. One thread uses it at a time. */
final class ScanRange {
    private final TableApi api;
    private final Selection selection;
    private final int pageSize;
    /** Whether it may split and resume at keys; otherwise it only follows tokens. */
    private final boolean byKeys;

    private final Stretch stretch;
    private TokenWalk<Entity> walk;
    private @Nullable EntityKey lastOfWalk;
    private List<EntityKey> keys = List.of();
    /** As of the last page that the consumer finished. */
    private List<ScanState.Unread> unread;

    ScanRange(TableApi api, Selection selection, int pageSize, boolean byKeys, Stretch stretch, @Nullable Token token) {
        this.api = api;
        this.selection = selection;
        this.pageSize = pageSize;
        this.byKeys = byKeys;
        this.stretch = stretch;
        walk = walk(token);
        unread = List.of(new ScanState.Unread(stretch.bounds(), token));
    }

    private TokenWalk<Entity> walk(@Nullable Token token) {
        lastOfWalk = null;
        return selection
                .partitions(stretch.bounds().partitions())
                .rows(stretch.bounds().rows())
                .walk(api, pageSize, token);
    }

    /** The next page's new rows. */
    List<Entity> fetch() {
        List<Entity> rows = requireNonNull(walk.next());
        if (api.sorted()) lastOfWalk = KeyOrder.check(lastOfWalk, rows);
        if (!byKeys) return rows;
        // A range that was split in the middle of a small partition reads that partition's start again.
        EntityKey last = stretch.last();
        int from = 0;
        while (last != null && from < rows.size() && rows.get(from).key().compareTo(last) <= 0) from++;
        rows = rows.subList(from, rows.size());
        keys = rows.stream().map(Entity::key).toList();
        if (!keys.isEmpty()) {
            KeyOrder.checkWithin(stretch.bounds(), keys.get(0));
            KeyOrder.checkWithin(stretch.bounds(), keys.get(keys.size() - 1));
        }
        return rows;
    }

    /** Moves past the page last fetched, and returns the ranges that it gives away, if it may. */
    List<ScanRange> advance(boolean maySplit) {
        List<EntityKey> page = keys;
        keys = List.of();
        if (!page.isEmpty()) stretch.advance(page);
        if (walk.ended()) {
            stretch.finish();
            unread = List.of();
            return List.of();
        }
        if (!byKeys) {
            unread = List.of(new ScanState.Unread(stretch.bounds(), walk.token()));
            return List.of();
        }
        Bounds before = stretch.bounds();
        List<Stretch> pieces = maySplit && !page.isEmpty() ? stretch.split(page) : List.of();
        if (!stretch.bounds().equals(before)) walk = walk(null);
        unread = stretch.unread().stream()
                .map(bounds -> new ScanState.Unread(bounds, null))
                .toList();
        return pieces.stream()
                .map(piece -> new ScanRange(api, selection, pageSize, true, piece, null))
                .toList();
    }

    List<ScanState.Unread> unread() {
        return unread;
    }
}
