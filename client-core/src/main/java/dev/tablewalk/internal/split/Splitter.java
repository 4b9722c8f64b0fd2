package dev.tablewalk.internal.split;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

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
 * Cuts a range into pieces of about equal size, from a bounded number of probes. A probe reads the first keys of a
 * range, which shows a gap and a density. Half of each round looks for where the keys end, and half checks the largest
 * guesses. The pieces tile the range whatever the guesses were. Used once.
 */
public final class Splitter {
    public static final int PROBE_KEYS = 100;

    private static final int ROUND = 16;

    /** The first keys of a range, and whether it may have more. */
    public record Probe(List<EntityKey> keys, boolean more) {}

    /** Rows from a key on: seen, or else those of a cell. */
    private record Mass(
            EntityKey start, double rows, @Nullable Cell cell) {}

    private final Bounds whole;
    /** Oldest first. */
    private final List<Cell> cells = new ArrayList<>();

    private final List<Mass> seen = new ArrayList<>();
    /** The rows seen in each partition that is surveyed inside. */
    private final Map<String, Double> big = new HashMap<>();

    private Splitter(Bounds whole) {
        this.whole = whole;
    }

    /** The prober gets the ranges of one round, and may read them at once. Each piece is up to three ranges. */
    public static List<List<Bounds>> split(
            Bounds whole, int pieces, int maxProbes, Function<List<Bounds>, List<Probe>> prober) {
        Splitter splitter = new Splitter(whole);
        splitter.note(whole, prober.apply(List.of(whole)).get(0), List.of(), 0, null);
        for (int left = maxProbes - 1; left > 0; ) {
            List<Cell> chosen = splitter.choose(pieces, Math.min(ROUND, left));
            if (chosen.isEmpty()) break;
            splitter.probe(chosen, prober);
            left -= chosen.size();
        }
        return splitter.tile(splitter.cuts(pieces));
    }

    private List<Cell> choose(int pieces, int count) {
        List<Mass> guesses = guesses();
        double total = Stream.concat(seen.stream(), guesses.stream())
                .mapToDouble(Mass::rows)
                .sum();
        List<Cell> open = cells.stream()
                .filter(Cell::isOpen)
                .sorted(Comparator.comparing((Cell cell) -> cell.bounds.inOnePartition())
                        .thenComparing(Cell::depth))
                .toList();
        Stream<Cell> largest = guesses.stream()
                .filter(guess -> guess.rows > total / pieces / 4)
                .sorted(Comparator.comparingDouble(Mass::rows).reversed())
                .map(guess -> requireNonNull(guess.cell));
        // A giant can hide among partitions of several rows, and only listing them finds it.
        Stream<Cell> unlisted = cells.stream().filter(cell -> !cell.bounds.inOnePartition() && cell.rowsPerKey > 1);
        return Stream.of(open.stream().limit((count + 1) / 2), largest, open.stream(), unlisted)
                .flatMap(some -> some)
                .distinct()
                .limit(count)
                .toList();
    }

    private void probe(List<Cell> chosen, Function<List<Bounds>, List<Probe>> prober) {
        List<Optional<String>> cuts = chosen.stream()
                .map(cell -> Optional.ofNullable(
                        cell.cut(cell.bounds.inOnePartition() ? PROBE_KEYS : 2 * cell.sample.size())))
                .toList();
        List<Bounds> ranges = IntStream.range(0, chosen.size())
                .mapToObj(i -> chosen.get(i)
                        .bounds
                        .narrow(cuts.get(i).map(KeyRange::from).orElse(KeyRange.all())))
                .toList();
        List<Probe> probes = prober.apply(ranges);
        for (int i = 0; i < chosen.size(); i++) {
            Cell cell = chosen.get(i);
            Probe probe = probes.get(i);
            cells.remove(cell);
            if (cuts.get(i).isEmpty()) {
                note(ranges.get(i), probe, cell.sample, cell.trusted, cell.origin);
            } else {
                boolean runsOn = cell.endAt(
                        cuts.get(i).get(), probe.keys.isEmpty() ? null : cell.bounds.along(probe.keys.get(0)));
                cells.add(cell);
                note(ranges.get(i), probe, List.of(), runsOn ? cell.trusted + cell.keys() : 0, cell.origin);
            }
        }
    }

    private void note(Bounds range, Probe probe, List<String> before, double trusted, @Nullable String origin) {
        List<EntityKey> keys = probe.keys;
        if (keys.isEmpty()) return;
        EntityKey last = keys.get(keys.size() - 1);
        keys.forEach(key -> seen.add(new Mass(key, 1, null)));
        List<String> own = keys.stream()
                .filter(key -> key.partitionKey().equals(last.partitionKey()))
                .map(EntityKey::rowKey)
                .toList();
        List<String> partitions =
                keys.stream().map(EntityKey::partitionKey).distinct().toList();
        // The probe ended in this partition, which may be of any size unless all others had one row.
        boolean inside = range.inOnePartition() || (probe.more && partitions.size() < keys.size());
        if (inside) big.merge(last.partitionKey(), (double) own.size(), Double::sum);
        if (!probe.more) return;
        if (inside) {
            cells.add(new Cell(
                    range.restOfPartition(last),
                    own,
                    1,
                    own.size() + (range.inOnePartition() ? trusted : 0),
                    range.inOnePartition() && origin != null ? origin : own.get(0)));
        }
        if (range.inOnePartition()) return;
        List<String> sample = Stream.concat(
                        before.stream().skip(Math.max(0, before.size() - PROBE_KEYS / 4)), partitions.stream())
                .toList();
        Bounds later = range.narrow(KeyRange.after(last.partitionKey()));
        if (!later.partitions().isEmpty() && !later.inOnePartition()) {
            cells.add(new Cell(
                    later,
                    sample,
                    (double) keys.size() / partitions.size(),
                    trusted + partitions.size(),
                    requireNonNullElse(origin, sample.get(0))));
        }
    }

    private List<Mass> guesses() {
        List<Mass> guesses = new ArrayList<>();
        Map<String, Double> sizes = new HashMap<>(big);
        for (Cell cell : cells) {
            if (!cell.bounds.inOnePartition()) continue;
            String partition = cell.bounds.partitions().single().orElseThrow();
            guesses.add(new Mass(new EntityKey(partition, cell.last() + '\0'), cell.keys(), cell));
            sizes.merge(partition, cell.keys(), Double::sum);
        }
        // The median, since one giant says little about its neighbours.
        double usual = sizes.values().stream()
                .sorted()
                .skip(sizes.size() / 2)
                .findFirst()
                .orElse(1.0);
        for (Cell cell : cells) {
            if (cell.bounds.inOnePartition()) continue;
            double bigShare =
                    (double) cell.sample.stream().filter(big::containsKey).count() / cell.sample.size();
            guesses.add(new Mass(
                    new EntityKey(cell.last() + '\0', ""),
                    cell.keys() * (bigShare * usual + (1 - bigShare) * cell.rowsPerKey),
                    cell));
        }
        return guesses;
    }

    private List<EntityKey> cuts(int pieces) {
        List<Mass> masses = Stream.concat(seen.stream(), guesses().stream())
                .sorted(Comparator.comparing(Mass::start))
                .toList();
        double total = masses.stream().mapToDouble(Mass::rows).sum();
        // Less than a page is not worth a piece.
        int count = (int) Math.max(1, Math.min(pieces, total / 1000));
        NavigableSet<EntityKey> cuts = new TreeSet<>();
        double passed = 0;
        int next = 1;
        for (Mass mass : masses) {
            for (; next < count && total * next / count < passed + mass.rows; next++) {
                Cell cell = mass.cell;
                String key = cell == null ? null : cell.share((total * next / count - passed) / mass.rows);
                if (cell == null) {
                    cuts.add(mass.start);
                } else if (cell.bounds.inOnePartition()) {
                    cuts.add(new EntityKey(mass.start.partitionKey(), requireNonNullElse(key, cell.last())));
                } else {
                    cuts.add(new EntityKey(requireNonNullElse(key, cell.last()), ""));
                }
            }
            passed += mass.rows;
        }
        return List.copyOf(cuts);
    }

    private List<List<Bounds>> tile(List<EntityKey> cuts) {
        List<List<Bounds>> pieces = new ArrayList<>();
        for (int i = 0; i <= cuts.size(); i++) {
            pieces.add(whole.between(i == 0 ? null : cuts.get(i - 1), i == cuts.size() ? null : cuts.get(i)));
        }
        pieces.removeIf(List::isEmpty);
        return pieces;
    }
}
