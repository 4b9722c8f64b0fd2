package dev.tablewalk.internal.query;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.wire.ReplyPage;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Reads one partition of a merge. The merge needs the next key of every partition, and large rows may not leave room for a
 * row of each. A reader then keeps only that key, and reads the row again when its turn comes. Not thread-safe.
 */
final class PartitionReader {
    /**
     * A page as it comes from the pool.
     *
     * @param page null if its rows were let go
     * @param borrowed what it took from the merge's spare bytes
     */
    private record Arrival(
            @Nullable ReplyPage<Entity> page, @Nullable EntityKey firstKey, long borrowed, List<Entity> received) {}

    private final Selection selection;
    private final PageSizer sizer;
    private final AtomicLong spare;
    private final Deque<Entity> rows = new ArrayDeque<>();
    private PreparedQuery query;
    private Pager pager = new Pager();
    private @Nullable Future<Arrival> pending;
    private @Nullable EntityKey last;

    /** The key of the row that was let go, until that is asked for again. */
    private @Nullable EntityKey parkedAt;

    private int lastPageRows;
    private long borrowed;

    /** {@code spare} is shared by all readers, for rows that are larger than one reader's share. */
    PartitionReader(Selection selection, PageSizer sizer, AtomicLong spare) {
        this.selection = selection;
        this.sizer = sizer;
        this.spare = spare;
        query = selection.prepare();
    }

    int buffered() {
        return rows.size();
    }

    boolean ended() {
        return pager.ended();
    }

    boolean knowsNextKey() {
        return !rows.isEmpty() || parkedAt != null;
    }

    EntityKey nextKey() {
        return rows.isEmpty() ? requireNonNull(parkedAt) : rows.getFirst().key();
    }

    boolean isLow() {
        return rows.size() < lastPageRows / 2;
    }

    boolean wantsPage() {
        return parkedAt == null;
    }

    Entity take() {
        Entity row = rows.removeFirst();
        if (rows.isEmpty()) {
            spare.addAndGet(borrowed);
            borrowed = 0;
        }
        return row;
    }

    /** Starts fetching the next page, unless that is under way. On its turn, a reader keeps what comes whatever it weighs. */
    void request(TableApi api, ExecutorService pool, int wanted, boolean itsTurn) {
        if (pager.ended() || pending != null) return;
        parkedAt = null;
        PreparedQuery asked = query;
        Pager.Position from = pager.position();
        pending = pool.submit(() -> {
            PageSizer.Fetched fetched = sizer.fetch(
                    api.readingPartition(selection.partitions().lower().orElse("")), asked, from, wanted, next -> {});
            List<Entity> found = fetched.page().items();
            long excess = found.isEmpty() ? 0 : Math.max(0, fetched.weight() - sizer.share());
            if (spare.addAndGet(-excess) >= 0 || excess == 0 || itsTurn) {
                return new Arrival(fetched.page(), null, excess, fetched.received());
            }
            spare.addAndGet(excess);
            return new Arrival(null, found.get(0).key(), 0, List.of());
        });
    }

    /** Waits for the page that was requested. */
    void receive() {
        Future<Arrival> awaited = requireNonNull(pending);
        pending = null;
        Arrival arrival = Tasks.await(awaited);
        ReplyPage<Entity> page = arrival.page;
        if (page == null) {
            parkedAt = requireNonNull(arrival.firstKey);
            // From the key, so that a row which others add before it meanwhile cannot come out of order.
            query = selection.rows(KeyRange.from(parkedAt.rowKey())).prepare();
            pager = new Pager();
            last = null;
            return;
        }
        borrowed += arrival.borrowed;
        EntityKey newLast = KeyOrder.check(last, arrival.received);
        rows.addAll(pager.accept(page));
        last = newLast;
        lastPageRows = page.items().size();
    }
}
