package dev.tablewalk.internal.split;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.keys.KeyRange;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keys that no probe has seen, which follow a sample. How many there are is guessed from how close the sample's lie. */
final class UnprobedRange {
    /** How much farther than what was seen a guess may reach. */
    private static final int GALLOP = 8;

    private static final int MIN_SAMPLE = 3;

    /** Distinct values of the key that varies, in order. */
    final List<String> sample;
    /** The rows that the sample's partitions were seen to have, on average. */
    final double rowsPerKey;

    KeyBounds bounds;
    /** How many keys are believed to lie, without a gap, just before this range. */
    double trusted;

    /** Where the probes that led here began: across gaps, steps grow with the distance from it. */
    String origin;

    private boolean endsEarly;
    /** Whether keys outside the sample's alphabet may follow. */
    private boolean openEnded;

    private double travelled;
    private @Nullable KeySpace space;
    private BigInteger start = BigInteger.ZERO;
    private double left;
    private double spacing;

    UnprobedRange(KeyBounds bounds, List<String> sample, double rowsPerKey, double trusted, String origin) {
        this.origin = origin;
        this.sample = sample;
        this.rowsPerKey = rowsPerKey;
        this.trusted = trusted;
        this.bounds = bounds;
        measure();
    }

    private void measure() {
        if (sample.size() < MIN_SAMPLE) return;
        Optional<String> limit = bounds.axis().upper();
        KeySpace keys = new KeySpace(
                sample, Stream.concat(limit.stream(), Stream.of(origin)).toList());
        int middle = (sample.size() - 1) / 2;
        start = keys.position(last());
        BigInteger end = keys.end();
        BigInteger stop = limit.map(keys::position).orElse(end);
        left = Math.min(stop.subtract(start).doubleValue(), 1e300);
        spacing = Math.min(start.subtract(keys.position(sample.get(middle))).doubleValue(), 1e290)
                / (sample.size() - 1 - middle);
        travelled = Math.min(start.subtract(keys.position(origin)).doubleValue(), 1e290);
        openEnded = stop.compareTo(end) >= 0
                && limit.map(key -> !key.startsWith(keys.key(end.subtract(BigInteger.ONE))))
                        .orElse(true);
        space = spacing > 0 && left > 0 ? keys : null;
    }

    String last() {
        return sample.get(sample.size() - 1);
    }

    /** Whether it may hold far more than {@link #keys()} says. */
    boolean isOpen() {
        return space == null || openEnded || gallops();
    }

    private boolean gallops() {
        return left / spacing > GALLOP * trusted;
    }

    /** How many characters all its keys must share. The fewer, the more it could hold. */
    int depth() {
        return bounds.axis()
                .upper()
                .map(limit -> Arrays.mismatch(limit.toCharArray(), last().toCharArray()))
                .orElse(-1);
    }

    double keys() {
        return space == null ? 1 : reach() / spacing;
    }

    private double reach() {
        return Math.min(left, GALLOP * trusted * spacing) * (endsEarly ? 0.5 : 1);
    }

    /** Where to probe next, or null to go on from the start. */
    @Nullable
    String cut(int pageKeys) {
        if (space == null || (!gallops() && keys() <= pageKeys)) return null;
        if (openEnded && !gallops()) return within(space.key(space.end().subtract(BigInteger.ONE)));
        return at(Math.min(left / 2, Math.max(GALLOP * trusted * spacing, GALLOP * travelled / 2)));
    }

    /** The key after this share of the range's rows, if one can be told. */
    @Nullable
    String share(double share) {
        return at(reach() * share);
    }

    private @Nullable String at(double distance) {
        if (space == null) return null;
        BigInteger position = start.add(BigDecimal.valueOf(distance).toBigInteger());
        if (position.compareTo(space.end()) >= 0) return null;
        return within(space.key(position));
    }

    private @Nullable String within(String key) {
        return key.compareTo(last()) > 0 && bounds.axis().contains(key) ? key : null;
    }

    /** Gives up what lies from the cut on, where a probe found this key first, or none. Returns whether the keys run on to there. */
    boolean endAt(String cut, @Nullable String found) {
        KeySpace keys = requireNonNull(space);
        boolean atAlphabetsEnd = openEnded && !gallops();
        boolean gap = found == null
                || keys.position(found).subtract(keys.position(cut)).doubleValue()
                        > keys.position(cut).subtract(start).doubleValue() / 2;
        endsEarly = gap && !atAlphabetsEnd;
        if (found == null) origin = sample.get(0);
        bounds = bounds.narrow(KeyRange.until(cut));
        measure();
        return !gap;
    }
}
