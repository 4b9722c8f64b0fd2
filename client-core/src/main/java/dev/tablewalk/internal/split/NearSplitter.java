package dev.tablewalk.internal.split;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.EntityKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Decides where a range of an ordered loop gives away its unread keys.
 *
 * <h2>Goal</h2>
 *
 * A loop can hold about a hundred pages ahead of its reader, so a range far ahead is of no use yet. It needs many small
 * ranges just ahead, with few requests that find nothing.
 *
 * <h2>Method</h2>
 *
 * The latest page shows how far apart keys lie, or {@link PartitionHistory} does where it holds only a few partitions.
 * Several cuts are made at once, {@link #PIECE_PAGES} apart. The range past the last cut is the tail: it stays open to the old
 * end, so its first page jumps any gap, and it cuts again. The longer the keys have run without a gap, the
 * farther the cuts reach. Beyond that length they lie ever farther apart, so that overshooting the keys costs few requests. Each gap that
 * a tail meets makes the steps longer. A piece that proves large cuts itself.
 *
 * <h2>Example</h2>
 *
 * The keys are 000000 to 499999, and the first page ends at 000999. The range cuts near 004000, 007000, 010000, 013000
 * and 017000. The tail's first key is the one expected, so 18 pages have had no gap, and its cuts reach six times as far.
 *
 * <h2>Constants</h2>
 *
 * They were chosen by simulating the first twelve key shapes of docs/performance.md.
 */
public final class NearSplitter extends RangeSplitter {
    private static final int PIECE_PAGES = 3;

    /** How many times as far as the keys have run without a gap the cuts may reach. */
    private static final int REACH = 6;

    /** Beyond the length of that run, a step is this share of the distance past it. */
    private static final double SPREAD = 0.35;

    /** Each recent gap multiplies the reach by this. */
    private static final int REACH_PER_GAP = 4;

    /** With fewer keys than this in a page, their distances say little. */
    private static final int ENOUGH_KEYS = 16;

    private static final int MOST_RECENT_GAPS = 3;

    private record Cut(String key, double pagesAhead) {}

    private final PartitionHistory history;

    /** The partition just before this range, if that is known. */
    private @Nullable String partitionBefore;

    /** How many pages are believed to lie, without a gap, just before the next one. */
    private double gaplessPages;

    /** How often lately the range past the last cut began with a gap. */
    private int recentGaps;

    /** Whether it is what was left beyond its parent's last cut, and so may be of any size. */
    private boolean isTail = true;

    private int pagesInPartition;
    private int fullPage;

    public NearSplitter(KeyBounds bounds) {
        this(bounds, new PartitionHistory());
    }

    private NearSplitter(KeyBounds bounds, PartitionHistory history) {
        super(bounds);
        this.history = history;
    }

    @Override
    public RangeSplitter over(KeyBounds other) {
        return new NearSplitter(other, history);
    }

    @Override
    public boolean isUnreadTail() {
        return isTail && last == null;
    }

    @Override
    public void advance(List<EntityKey> page) {
        List<String> keys = along(page);
        if (last == null && gaplessPages > 0 && keys.size() >= ENOUGH_KEYS) {
            boolean gap = followsAGap(keys);
            if (gap) gaplessPages = 0;
            recentGaps = gap ? Math.min(MOST_RECENT_GAPS, recentGaps + 1) : Math.max(0, recentGaps - 1);
        }
        String before = last != null ? last.partitionKey() : partitionBefore;
        String partition = page.get(page.size() - 1).partitionKey();
        boolean whole = page.get(0).partitionKey().equals(partition);
        pagesInPartition = !whole ? 0 : partition.equals(before) ? pagesInPartition + 1 : 1;
        fullPage = Math.max(fullPage, page.size());
        if (whole || keys.size() < ENOUGH_KEYS) history.note(before, page);
        super.advance(page);

        gaplessPages++;
    }

    private List<String> along(List<EntityKey> page) {
        return page.stream().map(bounds::along).distinct().toList();
    }

    /** Whether the first key lies farther from the start of the range than a few pages reach. */
    private boolean followsAGap(List<String> keys) {
        String start = bounds.axis().lower().orElse("");
        KeyRuler ruler = new KeyRuler(keys, Optional.empty(), List.of(start));
        return ruler.between(start, keys.get(0)) > PIECE_PAGES * keys.size() * ruler.gap();
    }

    @Override
    public void finish() {}

    @Override
    public List<RangeSplitter> split(List<EntityKey> page, Allowance allowance) {
        EntityKey at = requireNonNull(last);
        List<Cut> cuts = allowance.cuts() > 0 ? cuts(page, allowance.cuts()) : List.of();
        List<RangeSplitter> pieces = new ArrayList<>();
        for (int i = cuts.size() - 1; i >= 0; i--) {
            pieces.add(
                    0,
                    piece(bounds.narrow(KeyRange.from(cuts.get(i).key)), i == cuts.size() - 1, cuts.get(i).pagesAhead));
            bounds = bounds.narrow(KeyRange.until(cuts.get(i).key));
        }
        boolean large = allowance.mayDetach() && pagesInPartition >= (isTail ? 1 : PIECE_PAGES);
        if (bounds.inOnePartition()) {
            if (!cuts.isEmpty()) bounds = bounds.restOfPartition(at);
        } else if (!cuts.isEmpty()
                && pagesInPartition == 0
                && inLastPartition(page).size() <= MAX_REREAD) {
            bounds = bounds.narrow(KeyRange.from(at.partitionKey()));
        } else if (!cuts.isEmpty() || large) {
            KeyBounds later = bounds.narrow(KeyRange.after(at.partitionKey()));
            if (!later.partitions().isEmpty()) {
                NearSplitter rest = piece(later, cuts.isEmpty(), 1);
                rest.partitionBefore = at.partitionKey();
                pieces.add(0, rest);
            }
            bounds = bounds.restOfPartition(at);
            gaplessPages = pagesInPartition;
            recentGaps = 0;
            isTail = pagesInPartition >= PIECE_PAGES;
            return pieces;
        }
        if (!cuts.isEmpty()) isTail = false;
        return pieces;
    }

    private NearSplitter piece(KeyBounds range, boolean isLast, double pagesAhead) {
        NearSplitter piece = new NearSplitter(range, history);
        piece.isTail = isLast && isTail;
        piece.gaplessPages = isLast ? gaplessPages + pagesAhead : 0;
        piece.recentGaps = recentGaps;
        piece.fullPage = fullPage;
        return piece;
    }

    private List<Cut> cuts(List<EntityKey> page, int most) {
        List<String> keys = along(page);
        if (!bounds.inOnePartition() && keys.size() < ENOUGH_KEYS) return betweenLargePartitions(keys, most);
        KeyRuler ruler = new KeyRuler(keys, bounds.axis().upper(), List.of());
        double perPage = ruler.gap() * keys.size();
        // Where gaps are common they are part of the distance that a page covers.
        if (recentGaps > 0) perPage = Math.max(perPage, ruler.between(keys.get(0), keys.get(keys.size() - 1)));
        return spread(ruler, perPage * fullPage / page.size(), PIECE_PAGES * (1 + recentGaps / 2.0), most);
    }

    private List<Cut> betweenLargePartitions(List<String> keys, int most) {
        Map<String, String> neighbours = history.neighbours();
        if (neighbours.isEmpty()) return List.of();
        NavigableSet<String> known = new TreeSet<>(keys);
        known.addAll(neighbours.keySet());
        known.addAll(neighbours.values());
        String here = keys.get(keys.size() - 1);
        KeyRuler ruler = new KeyRuler(List.copyOf(known), here, bounds.axis().upper());
        double[] gaps = neighbours.entrySet().stream()
                .mapToDouble(pair -> ruler.between(pair.getKey(), pair.getValue()))
                .sorted()
                .toArray();
        double pagesEach = history.rowsPerPartition() / fullPage;
        return spread(
                ruler,
                gaps[gaps.length / 2] / pagesEach,
                pagesEach * Math.max(1, Math.floor(PIECE_PAGES / pagesEach)),
                most);
    }

    /** Cuts a step apart as far as the keys have run without a gap, and ever farther apart beyond that. */
    private List<Cut> spread(KeyRuler ruler, double perPage, double step, int most) {
        if (perPage <= 0) return List.of();
        double reach = Math.min(
                ruler.left() / perPage - step / 2,
                REACH * Math.max(step, gaplessPages) * Math.pow(REACH_PER_GAP, recentGaps));
        List<Cut> cuts = new ArrayList<>();
        for (double ahead = step;
                cuts.size() < most && ahead <= reach;
                ahead += Math.max(step, (SPREAD + recentGaps) * (ahead - gaplessPages))) {
            String key = ruler.keyAt(ahead * perPage).orElse(null);
            if (key != null && (cuts.isEmpty() || key.compareTo(cuts.get(cuts.size() - 1).key) > 0)) {
                cuts.add(new Cut(key, ahead));
            }
        }
        return cuts;
    }
}
