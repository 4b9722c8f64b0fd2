package dev.tablewalk.internal.split;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.EntityKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a range into pieces of about equal size before any of it is read. Used once.
 *
 * <h2>Goal</h2>
 *
 * Other processes will read the pieces and cannot hand work to each other, so the cuts must be good from the start. The
 * service cannot count, so sizes are estimated from a bounded number of probes.
 *
 * <h2>Invariant</h2>
 *
 * The pieces are the stretches between sorted cuts, so they tile the range whatever the estimates were.
 *
 * <h2>Method</h2>
 *
 * A probe reads the first {@link #PROBE_KEYS} keys from some point on. That shows the gap before them, and how densely they
 * lie. What follows a probe is an {@link UnprobedRange}, whose size is guessed from that density. Probes go out in rounds.
 * Half of a round gallops into ranges whose end is unknown, and the rest halves the largest guesses. At the end, seen
 * keys and guesses are laid out in key order and cut at equal shares of their total.
 *
 * <h2>Example</h2>
 *
 * The keys are 000000 to 499999. The first probe sees 000000 to 000099, so they lie 1 apart. A guess reaches only eight
 * times as far as what is known, so the next probe starts near 000900, and the following ones ever farther out, until
 * one finds nothing. Halving then closes in on 499999. The guesses add up to about 500,000 rows, and four pieces are cut
 * near 125000, 250000 and 375000.
 *
 * <h2>Limit</h2>
 *
 * A giant partition among thousands of small ones may meet no probe. It then stays in one piece.
 */
public final class PiecePlanner {
    public static final int PROBE_KEYS = 100;

    /** The probes that go out together. */
    private static final int ROUND = 16;

    /** The factor by which the guesses may be off, either way. */
    private static final double ERROR = 2;

    /** The first keys of a range, and whether it may have more. */
    public record Probe(List<EntityKey> keys, boolean more) {}

    /** A range for the number of rows. Its high end is {@link Long#MAX_VALUE} if nothing is known of it. */
    public record Size(long least, long most, boolean exact) {}

    /** Each piece is up to three ranges. */
    public record Plan(List<List<KeyBounds>> pieces, Size size) {}

    /** The rows from a key on: one that was seen, or else the guess for an unprobed range. */
    private record Estimate(
            EntityKey start, double rows, @Nullable UnprobedRange tail) {}

    private final KeyBounds whole;
    /** Oldest first. */
    private final List<UnprobedRange> unprobed = new ArrayList<>();

    private final List<Estimate> seen = new ArrayList<>();
    /** The rows seen in each partition that is surveyed inside. */
    private final Map<String, Double> rowsSeenByPartition = new HashMap<>();

    /** See {@link UnprobedRange#fill}. */
    private final List<Double> rowFills = new ArrayList<>();

    private final List<Double> partitionFills = new ArrayList<>();

    private PiecePlanner(KeyBounds whole) {
        this.whole = whole;
    }

    /** The prober gets the ranges of one round, and may read them at once. */
    public static Plan split(
            KeyBounds whole, int pieces, int maxProbes, Function<List<KeyBounds>, List<Probe>> prober) {
        PiecePlanner planner = new PiecePlanner(whole);
        planner.note(whole, prober.apply(List.of(whole)).get(0), List.of(), 0, null);

        for (int left = maxProbes - 1; left > 0; ) {

            List<UnprobedRange> chosen = planner.choose(pieces, Math.min(ROUND, left));
            if (chosen.isEmpty()) break;
            planner.probe(chosen, prober);
            left -= chosen.size();
        }
        return new Plan(planner.tile(planner.cuts(pieces)), planner.size());
    }

    /**
     * Each unprobed range has two guesses: by the density of the keys before it, and that scaled by what the probes found. They differ much for keys such as
     * names and paths, which leave most of their space empty. The range spans both.
     */
    private Size size() {
        double rowFill = fill(rowFills);
        double partitionFill = fill(partitionFills);
        double least = 0;
        double most = 0;
        for (Estimate guess : guesses()) {
            UnprobedRange tail = requireNonNull(guess.tail);
            double fill = tail.bounds.inOnePartition() ? rowFill : partitionFill;
            least += guess.rows * Math.min(1, fill) / ERROR;
            most += guess.rows * Math.max(1, fill) * (tail.isOpen() ? UnprobedRange.GALLOP : ERROR);
        }
        return new Size(seen.size() + (long) least, seen.size() + (long) Math.ceil(most), unprobed.isEmpty());
    }

    private static double fill(List<Double> found) {
        // One probe that met the guess is added, so that a few which hit gaps do not bring it to nothing.
        return (1 + found.stream().mapToDouble(Double::doubleValue).sum()) / (1 + found.size());
    }

    private List<UnprobedRange> choose(int pieces, int count) {
        List<Estimate> guesses = guesses();
        double total = Stream.concat(seen.stream(), guesses.stream())
                .mapToDouble(Estimate::rows)
                .sum();
        List<UnprobedRange> open = unprobed.stream()
                .filter(UnprobedRange::isOpen)
                .sorted(Comparator.comparing((UnprobedRange tail) -> tail.bounds.inOnePartition())
                        .thenComparing(UnprobedRange::depth))
                .toList();
        Stream<UnprobedRange> largest = guesses.stream()
                .filter(guess -> guess.rows > total / pieces / 4)
                .sorted(Comparator.comparingDouble(Estimate::rows).reversed())
                .map(guess -> requireNonNull(guess.tail));
        // A giant can hide among partitions of several rows, and only listing them finds it.
        Stream<UnprobedRange> unlisted =
                unprobed.stream().filter(tail -> !tail.bounds.inOnePartition() && tail.rowsPerKey > 1);
        return Stream.of(open.stream().limit((count + 1) / 2), largest, open.stream(), unlisted)
                .flatMap(some -> some)
                .distinct()
                .limit(count)
                .toList();
    }

    private void probe(List<UnprobedRange> chosen, Function<List<KeyBounds>, List<Probe>> prober) {
        List<Optional<String>> cuts = chosen.stream()
                .map(tail -> Optional.ofNullable(
                        tail.cut(tail.bounds.inOnePartition() ? PROBE_KEYS : 2 * tail.sample.size())))
                .toList();
        List<KeyBounds> ranges = IntStream.range(0, chosen.size())
                .mapToObj(i -> chosen.get(i)
                        .bounds
                        .narrow(cuts.get(i).map(KeyRange::from).orElse(KeyRange.all())))
                .toList();
        List<Probe> probes = prober.apply(ranges);
        for (int i = 0; i < chosen.size(); i++) {
            UnprobedRange tail = chosen.get(i);
            Probe probe = probes.get(i);
            unprobed.remove(tail);
            if (cuts.get(i).isEmpty()) {
                note(ranges.get(i), probe, tail.sample, tail.gaplessKeys, tail.origin);
            } else {
                List<String> found =
                        probe.keys.stream().map(tail.bounds::along).distinct().toList();
                tail.fill(cuts.get(i).get(), found, probe.more)
                        .ifPresent((tail.bounds.inOnePartition() ? rowFills : partitionFills)::add);
                boolean runsOn = tail.endAt(
                        cuts.get(i).get(), probe.keys.isEmpty() ? null : tail.bounds.along(probe.keys.get(0)));
                unprobed.add(tail);
                note(ranges.get(i), probe, List.of(), runsOn ? tail.gaplessKeys + tail.keys() : 0, tail.origin);
            }
        }
    }

    private void note(KeyBounds range, Probe probe, List<String> before, double gaplessKeys, @Nullable String origin) {
        List<EntityKey> keys = probe.keys;
        if (keys.isEmpty()) return;
        EntityKey last = keys.get(keys.size() - 1);
        keys.forEach(key -> seen.add(new Estimate(key, 1, null)));
        List<String> own = keys.stream()
                .filter(key -> key.partitionKey().equals(last.partitionKey()))
                .map(EntityKey::rowKey)
                .toList();
        List<String> partitions =
                keys.stream().map(EntityKey::partitionKey).distinct().toList();
        // The probe ended in this partition, which may be of any size unless all others had one row.
        boolean inside = range.inOnePartition() || (probe.more && partitions.size() < keys.size());
        if (inside) rowsSeenByPartition.merge(last.partitionKey(), (double) own.size(), Double::sum);
        if (!probe.more) return;
        if (inside) {
            unprobed.add(new UnprobedRange(
                    range.restOfPartition(last),
                    own,
                    1,
                    own.size() + (range.inOnePartition() ? gaplessKeys : 0),
                    range.inOnePartition() && origin != null ? origin : own.get(0)));
        }
        if (range.inOnePartition()) return;
        List<String> sample = Stream.concat(
                        before.stream().skip(Math.max(0, before.size() - PROBE_KEYS / 4)), partitions.stream())
                .toList();
        KeyBounds later = range.narrow(KeyRange.after(last.partitionKey()));
        if (!later.partitions().isEmpty() && !later.inOnePartition()) {
            unprobed.add(new UnprobedRange(
                    later,
                    sample,
                    (double) keys.size() / partitions.size(),
                    gaplessKeys + partitions.size(),
                    requireNonNullElse(origin, sample.get(0))));
        }
    }

    private List<Estimate> guesses() {
        List<Estimate> guesses = new ArrayList<>();
        Map<String, Double> sizes = new HashMap<>(rowsSeenByPartition);
        for (UnprobedRange tail : unprobed) {
            if (!tail.bounds.inOnePartition()) continue;
            String partition = tail.bounds.partitions().single().orElseThrow();
            guesses.add(new Estimate(new EntityKey(partition, tail.last() + '\0'), tail.keys(), tail));
            sizes.merge(partition, tail.keys(), Double::sum);
        }
        // The median, since one giant says little about its neighbours.
        double usual = sizes.values().stream()
                .sorted()
                .skip(sizes.size() / 2)
                .findFirst()
                .orElse(1.0);
        for (UnprobedRange tail : unprobed) {
            if (tail.bounds.inOnePartition()) continue;
            double bigShare = (double) tail.sample.stream()
                            .filter(rowsSeenByPartition::containsKey)
                            .count()
                    / tail.sample.size();
            guesses.add(new Estimate(
                    new EntityKey(tail.last() + '\0', ""),
                    tail.keys() * (bigShare * usual + (1 - bigShare) * tail.rowsPerKey),
                    tail));
        }
        return guesses;
    }

    private List<EntityKey> cuts(int pieces) {
        List<Estimate> estimates = Stream.concat(seen.stream(), guesses().stream())
                .sorted(Comparator.comparing(Estimate::start))
                .toList();
        double total = estimates.stream().mapToDouble(Estimate::rows).sum();
        // Less than a page is not worth a piece.
        int count = (int) Math.max(1, Math.min(pieces, total / ServiceLimits.MAX_PAGE_ROWS));
        NavigableSet<EntityKey> cuts = new TreeSet<>();
        double passed = 0;
        int next = 1;
        for (Estimate estimate : estimates) {
            for (; next < count && total * next / count < passed + estimate.rows; next++) {
                UnprobedRange tail = estimate.tail;
                String key = tail == null ? null : tail.share((total * next / count - passed) / estimate.rows);
                if (tail == null) {
                    cuts.add(estimate.start);
                } else if (tail.bounds.inOnePartition()) {
                    cuts.add(new EntityKey(estimate.start.partitionKey(), requireNonNullElse(key, tail.last())));
                } else {
                    cuts.add(new EntityKey(requireNonNullElse(key, tail.last()), ""));
                }
            }
            passed += estimate.rows;
        }
        return List.copyOf(cuts);
    }

    private List<List<KeyBounds>> tile(List<EntityKey> cuts) {
        List<List<KeyBounds>> pieces = new ArrayList<>();
        for (int i = 0; i <= cuts.size(); i++) {
            pieces.add(whole.between(i == 0 ? null : cuts.get(i - 1), i == cuts.size() ? null : cuts.get(i)));
        }
        pieces.removeIf(List::isEmpty);
        return pieces;
    }
}
