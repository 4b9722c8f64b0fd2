package dev.tablewalk.internal.split;

import dev.tablewalk.keys.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/** Divides a range whose filter leaves its pages without keys, after one unfiltered probe of its first keys.
 *
 * <p>No estimate of sizes could be had quickly, and none is needed: a part that is small ends with its first page, and one
 * that does not is divided in turn. So the cuts only have to fall at every scale. Half of them are evenly spaced, for keys
 * that fill their range, as GUIDs do. The others lie at growing distances, for keys that end early, as numbers do.
 *
 * <p>For example, the probe sees 0000000 to 0000099 and may guess 16 times. The cuts lie at each
 * thirteenth of what seven digits allow, and near 20,000, 50,000, 124,000 and 309,000.
 */
public final class SearchDivider {
    /** A part that seems smaller than this is not worth making: the service searches about as many for one page. */
    private static final int MIN_PART_ROWS = 20_000;

    /** Fewer parts would not make up for the search that is given up. */
    private static final int MIN_PARTS = 5;

    private SearchDivider() {}

    /**
     * Parts, in order, that together are the whole range.
     *
     * @param probe the first keys of the range
     * @param most how many places may be guessed
     * @param provedLarge whether the range has outlasted what such a probe led us to expect
     */
    public static List<KeyBounds> divide(KeyBounds range, PiecePlanner.Probe probe, int most, boolean provedLarge) {
        if (!probe.more() || probe.keys().isEmpty()) return List.of(range);
        List<String> keys = probe.keys().stream().map(range::along).distinct().toList();
        String last = keys.get(keys.size() - 1);
        // Unless the partitions seen are all small, the last of them may be a giant.
        boolean sized = range.inOnePartition()
                || 4 * RangeSplitter.inLastPartition(probe.keys()).size()
                        < probe.keys().size();
        double keysPerPart = sized && !provedLarge
                ? (double) MIN_PART_ROWS * keys.size() / probe.keys().size()
                : 1;
        List<KeyBounds> parts = new ArrayList<>();
        KeyBounds rest = range;
        if (!sized) {
            if (keys.size() > 1) parts.add(range.narrow(KeyRange.until(last)));
            parts.add(range.narrow(KeyRange.equalTo(last)));
            rest = range.narrow(KeyRange.after(last));
        }
        for (String cut : cuts(keys, range.axis().upper(), keysPerPart, most)) {
            parts.add(rest.narrow(KeyRange.until(cut)));
            rest = rest.narrow(KeyRange.from(cut));
        }
        if (!rest.partitions().isEmpty()) parts.add(rest);
        return parts;
    }

    private static NavigableSet<String> cuts(List<String> keys, Optional<String> limit, double keysPerPart, int most) {
        KeyRuler ruler = new KeyRuler(keys, limit, List.of());
        double least = Math.max(1, ruler.gap() * keysPerPart);
        double fit = ruler.left() / least;
        NavigableSet<String> cuts = new TreeSet<>();
        if (keysPerPart > 1 && fit < MIN_PARTS) return cuts;
        int growing = (int) Math.max(0, Math.min(most / 2.0, Math.log(fit / most) / Math.log(2)));
        int even = (int) Math.min(most - growing + 1, fit);
        for (int i = 1; i < even; i++) ruler.keyAt(ruler.left() * i / even).ifPresent(cuts::add);
        for (int i = 0; i < growing; i++) {
            ruler.keyAt(least * Math.pow(fit / even, (double) i / growing)).ifPresent(cuts::add);
        }
        return cuts;
    }
}
