package dev.tablewalk.internal.split;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Measures the keys that lie ahead of a sample, up to a limit, in the units of their {@link KeySpace}. Every guess at a cut is made with it. */
final class KeyRuler {
    private static final int STRETCHES = 8;

    /** Keeps sums and products of distances finite. */
    private static final double FARTHEST = 1e280;

    private final KeySpace space;
    private final List<String> keys;
    private final Optional<String> limit;
    private final String from;
    private final BigInteger here;

    /** Measures from the last of the keys, which are distinct and in order. The landmarks are other keys to be measured. */
    KeyRuler(List<String> keys, Optional<String> limit, List<String> landmarks) {
        this(keys, keys.get(keys.size() - 1), limit, landmarks);
    }

    /** Measures from one of the keys. */
    KeyRuler(List<String> keys, String from, Optional<String> limit) {
        this(keys, from, limit, List.of(from));
    }

    private KeyRuler(List<String> keys, String from, Optional<String> limit, List<String> landmarks) {
        this.keys = keys;
        this.from = from;
        this.limit = limit;
        space = new KeySpace(
                keys, Stream.concat(limit.stream(), landmarks.stream()).toList());
        here = space.position(from);
    }

    /** From here to the limit. */
    double left() {
        return Math.min(
                FARTHEST,
                limit.map(space::position).orElseGet(space::end).subtract(here).doubleValue());
    }

    double between(String one, String other) {
        return Math.min(
                FARTHEST, space.position(other).subtract(space.position(one)).doubleValue());
    }

    /** From one key to the next, or 0 if there is only one. The median of several stretches ignores a jump. */
    double gap() {
        int count = Math.min(STRETCHES, keys.size() - 1);
        double[] gaps = new double[Math.max(1, count)];
        for (int i = 0; i < count; i++) {
            int start = i * (keys.size() - 1) / count;
            int end = (i + 1) * (keys.size() - 1) / count;
            gaps[i] = between(keys.get(start), keys.get(end)) / (end - start);
        }
        Arrays.sort(gaps);
        return gaps[count / 2];
    }

    /** Whether keys may follow whose characters the sample did not show, so that {@link #left()} is too short. */
    boolean endsBeforeLimit() {
        return limit.map(end ->
                        space.position(end).compareTo(space.end()) >= 0 && !end.startsWith(space.key(lastPosition())))
                .orElse(true);
    }

    /** The farthest key that can be measured, or empty as for {@link #keyAt}. */
    Optional<String> lastKey() {
        return key(lastPosition());
    }

    private BigInteger lastPosition() {
        return space.end().subtract(BigInteger.ONE);
    }

    /** The key this far ahead, or empty if that does not lie strictly between here and the limit. */
    Optional<String> keyAt(double distance) {
        return key(here.add(BigDecimal.valueOf(Math.floor(distance)).toBigInteger()));
    }

    private Optional<String> key(BigInteger position) {
        if (position.compareTo(space.end()) >= 0) return Optional.empty();
        return Optional.of(space.key(position))
                .filter(key -> key.compareTo(from) > 0
                        && limit.map(end -> key.compareTo(end) < 0).orElse(true));
    }
}
