package dev.tablewalk.internal.split;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.keys.KeyRange;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Keys that no probe has seen, which follow a sample. How many there are is guessed from how close the sample's lie. */
final class UnprobedRange {
    /** How much farther than what was seen a guess may reach. */
    static final int GALLOP = 8;

    private static final int MIN_SAMPLE = 3;

    /** Distinct values of the key that varies, in order. */
    final List<String> sample;
    /** The rows that the sample's partitions were seen to have, on average. */
    final double rowsPerKey;

    KeyBounds bounds;
    /** How many keys are believed to lie, without a gap, just before this range. */
    double gaplessKeys;

    /** Where the probes that led here began: across gaps, steps grow with the distance from it. */
    String origin;

    private boolean endsEarly;
    /** Whether keys outside the sample's alphabet may follow. */
    private boolean openEnded;

    private double travelled;
    /** Null if the sample is too small or too odd to measure by. */
    private @Nullable KeyRuler ruler;

    private double left;
    private double spacing;

    UnprobedRange(KeyBounds bounds, List<String> sample, double rowsPerKey, double gaplessKeys, String origin) {
        this.origin = origin;
        this.sample = sample;
        this.rowsPerKey = rowsPerKey;
        this.gaplessKeys = gaplessKeys;
        this.bounds = bounds;
        measure();
    }

    private void measure() {
        if (sample.size() < MIN_SAMPLE) return;
        KeyRuler keys = new KeyRuler(sample, bounds.axis().upper(), List.of(origin));
        int middle = (sample.size() - 1) / 2;
        left = keys.left();
        spacing = keys.between(sample.get(middle), last()) / (sample.size() - 1 - middle);
        travelled = keys.between(origin, last());
        openEnded = keys.endsBeforeLimit();
        ruler = spacing > 0 && left > 0 ? keys : null;
    }

    String last() {
        return sample.get(sample.size() - 1);
    }

    /** Whether it may hold far more than {@link #keys()} says. */
    boolean isOpen() {
        return ruler == null || openEnded || gallops();
    }

    private boolean gallops() {
        return left / spacing > GALLOP * gaplessKeys;
    }

    /** How many characters all its keys must share. The fewer, the more it could hold. */
    int depth() {
        return bounds.axis()
                .upper()
                .map(limit -> Arrays.mismatch(limit.toCharArray(), last().toCharArray()))
                .orElse(-1);
    }

    double keys() {
        return ruler == null ? 1 : reach() / spacing;
    }

    private double reach() {
        return Math.min(left, GALLOP * gaplessKeys * spacing) * (endsEarly ? 0.5 : 1);
    }

    /** Where to probe next, or null to go on from the start. */
    @Nullable
    String cut(int pageKeys) {
        if (ruler == null || (!gallops() && keys() <= pageKeys)) return null;
        if (openEnded && !gallops()) return ruler.lastKey().orElse(null);
        return at(Math.min(left / 2, Math.max(GALLOP * gaplessKeys * spacing, GALLOP * travelled / 2)));
    }

    /** The key after this share of the range's rows, if one can be told. */
    @Nullable
    String share(double share) {
        return at(reach() * share);
    }

    private @Nullable String at(double distance) {
        return ruler == null ? null : ruler.keyAt(distance).orElse(null);
    }

    /**
     * How densely the keys lay where a probe looked, as a share of what was guessed. The gap before them counts, so over many cuts this averages out to how
     * well the key space is filled. It is empty if there was no firm guess.
     */
    OptionalDouble fill(String cut, List<String> found, boolean more) {
        if (ruler == null || isOpen()) return OptionalDouble.empty();
        double span = more && !found.isEmpty()
                ? ruler.between(cut, found.get(found.size() - 1))
                : left - ruler.between(last(), cut);
        // Keys that differ only beyond the ruler's precision seem to have no distance.
        return OptionalDouble.of(Math.min(GALLOP, found.size() / Math.max(1, span / spacing)));
    }

    /** Gives up what lies from the cut on, where a probe found this key first, or none. Returns whether the keys run on to there. */
    boolean endAt(String cut, @Nullable String found) {
        KeyRuler keys = requireNonNull(ruler);
        boolean atAlphabetsEnd = openEnded && !gallops();
        boolean gap = found == null || keys.between(cut, found) > keys.between(last(), cut) / 2;
        endsEarly = gap && !atAlphabetsEnd;
        if (found == null) origin = sample.get(0);
        bounds = bounds.narrow(KeyRange.until(cut));
        measure();
        return !gap;
    }
}
