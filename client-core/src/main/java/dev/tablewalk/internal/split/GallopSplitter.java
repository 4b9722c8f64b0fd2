package dev.tablewalk.internal.split;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.EntityKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a range that a scan is reading gives away part of its unread keys. Not thread-safe.
 *
 * <h2>Goal</h2>
 *
 * A scan starts as one range and knows nothing of the table. It should have many ranges of similar size after a few round
 * trips, with few requests that find nothing.
 *
 * <h2>Method</h2>
 *
 * A {@link KeyRuler} reads the keys of the latest page as numbers. The cut lies {@link #GALLOP} times as far ahead as this
 * range and its ancestors have come, but never past the middle of what is left. The far part stays open to the old end, so
 * its first page jumps any gap in the keys, and the distance come grows by that jump. If the far part proves empty, its
 * parent starts again with small steps, after a pause that doubles with each miss. A range is cut between partitions
 * first, and inside one only if that partition goes on for several pages.
 *
 * <h2>Example</h2>
 *
 * The partition keys are 000000 to 499999, and the first page ends at 000999. The range has come about 1,000, so it keeps
 * the keys below about 005000 and gives away the rest. The new range's first page ends near 006000, which is 6,000 from
 * the origin, so it cuts near 030000. The next cuts fall near 155000 and then, held to the middle of what six digits
 * allow, near 578000. That last range is empty, which tells its parent where the keys end.
 *
 * <h2>Constants</h2>
 *
 * They were chosen by simulating the key shapes of docs/performance.md. A larger gallop finds the end of the keys sooner,
 * but overshoots it by more.
 */
public final class GallopSplitter extends RangeSplitter {
    private static final int GALLOP = 4;
    /** A shorter tail is finished sooner than shared. */
    private static final int MIN_PAGES = 5;

    private static final int PAGES_BEFORE_SPLITTING_INSIDE = 2;

    private @Nullable GallopSplitter parent;
    /** Where the gallop started. */
    private @Nullable String origin;
    /** The first key that this range read itself. */
    private @Nullable String first;

    private int pages;
    private int misses;
    private int pause;

    public GallopSplitter(KeyBounds bounds) {
        super(bounds);
    }

    @Override
    public RangeSplitter over(KeyBounds other) {
        return new GallopSplitter(other);
    }

    @Override
    public void advance(List<EntityKey> page) {
        if (first == null) first = bounds.along(page.get(0));
        if (origin == null) origin = first;
        super.advance(page);
        parent = null;
        pages++;
        pause--;
    }

    @Override
    public void finish() {
        if (parent == null) return;
        parent.origin = parent.first;
        parent.pause = 1 << Math.min(parent.misses++, 20);
    }

    @Override
    public List<RangeSplitter> split(List<EntityKey> page, Allowance allowance) {
        return List.copyOf(
                allowance.cuts() > 0 ? gallop(page) : allowance.mayDetach() ? detach(page) : List.<GallopSplitter>of());
    }

    private List<GallopSplitter> gallop(List<EntityKey> page) {
        if (pause > 0) return List.of();
        EntityKey at = requireNonNull(last);
        String cut = cut(page.stream().map(bounds::along).distinct().toList());
        List<GallopSplitter> pieces = new ArrayList<>();
        if (cut != null) {
            pieces.add(child(bounds.narrow(KeyRange.from(cut))));
            bounds = bounds.narrow(KeyRange.until(cut));
        }
        if (bounds.inOnePartition()) {
            if (cut != null) bounds = bounds.restOfPartition(at);
            return pieces;
        }
        List<EntityKey> own = inLastPartition(page);
        boolean whole = own.size() == page.size();
        if (cut == null && !whole) return pieces;
        if (!whole && own.size() <= MAX_REREAD) {
            bounds = bounds.narrow(KeyRange.from(at.partitionKey()));
            return pieces;
        }
        return keepPartition(own, pieces);
    }

    /** If the page just noted lies in one partition, gives away the partitions after that one. It needs no guess. */
    private List<GallopSplitter> detach(List<EntityKey> page) {
        boolean whole = page.get(0).partitionKey().equals(requireNonNull(last).partitionKey());
        return whole && !bounds.inOnePartition() ? keepPartition(page, new ArrayList<>()) : List.of();
    }

    /** Across partitions first; this one is split inside only if it goes on. {@code own} is its part of the latest page. */
    private List<GallopSplitter> keepPartition(List<EntityKey> own, List<GallopSplitter> pieces) {
        EntityKey at = requireNonNull(last);
        KeyBounds later = bounds.narrow(KeyRange.after(at.partitionKey()));
        if (!later.partitions().isEmpty()) {
            GallopSplitter rest = new GallopSplitter(later);
            rest.origin = origin;
            pieces.add(rest);
        }
        for (GallopSplitter piece : pieces) piece.parent = null;
        bounds = bounds.restOfPartition(at);
        first = own.get(0).rowKey();
        origin = first;
        pages = 1;
        misses = 0;
        pause = PAGES_BEFORE_SPLITTING_INSIDE;
        return pieces;
    }

    private GallopSplitter child(KeyBounds range) {
        GallopSplitter child = new GallopSplitter(range);
        child.parent = this;
        child.origin = origin;
        return child;
    }

    private @Nullable String cut(List<String> keys) {
        String from = keys.get(keys.size() - 1);
        String start = requireNonNull(origin);
        KeyRuler ruler = new KeyRuler(keys, bounds.axis().upper(), List.of(start, requireNonNull(first)));
        double perPage = ruler.between(first, from) / pages;
        // A gap behind us says nothing about what lies ahead, so the latest keys may overrule the average.
        if (keys.size() >= 10) perPage = Math.min(perPage, 2 * ruler.between(keys.get(keys.size() / 2), from));
        if (ruler.left() < MIN_PAGES * perPage) return null;
        double step = Math.min(GALLOP * ruler.between(start, from), ruler.left() / 2);
        return step < 1 ? null : ruler.keyAt(step).orElse(null);
    }
}
