package dev.tablewalk.internal.split;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.EntityKey;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A range that a scan is reading, and the decision where to split its unread tail. A bad guess costs a request; it
 * cannot cost a row, since the pieces always tile the tail. Not thread-safe.
 *
 * <p>The cut gallops: it lies a few times as far ahead as the range and its ancestors have come, but never past the
 * middle of what is left. The far piece stays open to the old end, so its first page jumps any gap for free, and the
 * distance come grows by that jump. A piece that proves empty tells its parent to start again with small steps.
 */
public final class Stretch {
    private static final int GALLOP = 4;
    /** A shorter tail is finished sooner than shared. */
    private static final int MIN_PAGES = 5;
    /** Up to this many rows of a partition are read twice, to save the request for its rest. */
    private static final int MAX_REREAD = 500;

    private static final int PAGES_BEFORE_SPLITTING_INSIDE = 2;

    private Bounds bounds;
    private @Nullable EntityKey last;
    private @Nullable Stretch parent;
    /** Where the gallop started. */
    private @Nullable String origin;
    /** The first key that this range read itself. */
    private @Nullable String first;

    private int pages;
    private int misses;
    private int pause;

    public Stretch(Bounds bounds) {
        this.bounds = bounds;
    }

    /** What to ask for. The reply may start with rows up to {@link #last()}, which were read before. */
    public Bounds bounds() {
        return bounds;
    }

    public @Nullable EntityKey last() {
        return last;
    }

    public List<Bounds> unread() {
        return last == null ? List.of(bounds) : bounds.after(last);
    }

    /** Notes a page of new rows, which is not empty. */
    public void advance(List<EntityKey> page) {
        if (first == null) first = bounds.along(page.get(0));
        if (origin == null) origin = first;
        last = page.get(page.size() - 1);
        parent = null;
        pages++;
        pause--;
    }

    /** Notes that the range has ended. */
    public void finish() {
        if (parent == null) return;
        parent.origin = parent.first;
        parent.pause = 1 << Math.min(parent.misses++, 20);
    }

    /**
     * Gives away part of the tail after the page just noted. If this range's bounds change, its token no longer holds.
     */
    public List<Stretch> split(List<EntityKey> page) {
        if (pause > 0) return List.of();
        EntityKey at = requireNonNull(last);
        String cut = cut(page.stream().map(bounds::along).distinct().toList());
        List<Stretch> pieces = new ArrayList<>();
        if (cut != null) {
            pieces.add(child(bounds.narrow(KeyRange.from(cut))));
            bounds = bounds.narrow(KeyRange.until(cut));
        }
        if (bounds.inOnePartition()) {
            if (cut != null) bounds = bounds.restOfPartition(at);
            return pieces;
        }
        List<EntityKey> own = page.stream()
                .filter(key -> key.partitionKey().equals(at.partitionKey()))
                .toList();
        boolean whole = own.size() == page.size();
        if (cut == null && !whole) return pieces;
        if (!whole && own.size() <= MAX_REREAD) {
            bounds = bounds.narrow(KeyRange.from(at.partitionKey()));
            return pieces;
        }
        // Across partitions first; this one is split inside only if it goes on.
        Bounds later = bounds.narrow(KeyRange.after(at.partitionKey()));
        if (!later.partitions().isEmpty()) {
            Stretch rest = new Stretch(later);
            rest.origin = origin;
            pieces.add(rest);
        }
        for (Stretch piece : pieces) piece.parent = null;
        bounds = bounds.restOfPartition(at);
        first = own.get(0).rowKey();
        origin = first;
        pages = 1;
        misses = 0;
        pause = PAGES_BEFORE_SPLITTING_INSIDE;
        return pieces;
    }

    private Stretch child(Bounds range) {
        Stretch child = new Stretch(range);
        child.parent = this;
        child.origin = origin;
        return child;
    }

    private @Nullable String cut(List<String> keys) {
        String from = keys.get(keys.size() - 1);
        Optional<String> limit = bounds.axis().upper();
        KeySpace space = new KeySpace(
                keys,
                Stream.concat(Stream.of(requireNonNull(origin), requireNonNull(first)), limit.stream())
                        .toList());
        BigInteger here = space.position(from);
        BigInteger left = limit.map(space::position).orElseGet(space::end).subtract(here);
        BigInteger perPage = here.subtract(space.position(first)).divide(BigInteger.valueOf(pages));
        // A gap behind us says nothing about what lies ahead, so the latest keys may overrule the average.
        if (keys.size() >= 10) {
            perPage = perPage.min(
                    here.subtract(space.position(keys.get(keys.size() / 2))).shiftLeft(1));
        }
        if (left.compareTo(perPage.multiply(BigInteger.valueOf(MIN_PAGES))) < 0) return null;
        BigInteger step = here.subtract(space.position(origin))
                .multiply(BigInteger.valueOf(GALLOP))
                .min(left.shiftRight(1));
        if (step.signum() <= 0) return null;
        String cut = space.key(here.add(step));
        return cut.compareTo(from) > 0
                        && limit.map(end -> cut.compareTo(end) < 0).orElse(true)
                ? cut
                : null;
    }
}
