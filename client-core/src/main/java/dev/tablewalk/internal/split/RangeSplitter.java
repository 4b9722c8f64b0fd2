package dev.tablewalk.internal.split;

import dev.tablewalk.model.EntityKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A range of keys that is being read, and that can give away part of what it has left. Not thread-safe.
 *
 * <p>What a range keeps and what it gives away are disjoint, and together they are all that it had left. So a bad guess
 * costs a request and never a row.
 */
public abstract sealed class RangeSplitter permits GallopSplitter, NearSplitter {
    /** Up to this many rows of a partition are read twice, to save the request for its rest. */
    static final int MAX_REREAD = 500;

    /**
     * How much splitting would help now.
     *
     * @param cuts how many places may be guessed
     * @param mayDetach whether a large partition may be parted from those after it, which needs no guess
     */
    public record Allowance(int cuts, boolean mayDetach) {}

    KeyBounds bounds;

    @Nullable
    EntityKey last;

    RangeSplitter(KeyBounds bounds) {
        this.bounds = bounds;
    }

    /** What to ask for. The reply may start with rows up to {@link #last()}, which were read before. */
    public final KeyBounds bounds() {
        return bounds;
    }

    public final @Nullable EntityKey last() {
        return last;
    }

    public final List<KeyBounds> unread() {
        return last == null ? List.of(bounds) : bounds.after(last);
    }

    /** Notes a page of new rows, which is not empty. */
    public void advance(List<EntityKey> page) {
        last = page.get(page.size() - 1);
    }

    /** Notes that the range has ended. */
    public abstract void finish();

    /** Gives away part of the tail after the page just noted. If this range's bounds change, its token no longer holds. */
    public abstract List<RangeSplitter> split(List<EntityKey> page, Allowance allowance);

    /** Whether its first page is still to come, and will show what lies beyond all that is known. */
    public boolean isUnreadTail() {
        return false;
    }

    /** A splitter of the same kind for other keys. */
    public abstract RangeSplitter over(KeyBounds other);

    static List<EntityKey> inLastPartition(List<EntityKey> page) {
        String partition = page.get(page.size() - 1).partitionKey();
        return page.stream().filter(key -> key.partitionKey().equals(partition)).toList();
    }
}
