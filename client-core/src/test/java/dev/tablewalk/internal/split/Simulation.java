package dev.tablewalk.internal.split;

import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.support.KeyShape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** A scan of sorted keys in simulated time, in which each request takes about one round. */
final class Simulation {
    record Reply(double at, Stretch stretch, int from, int to, boolean more) {}

    final List<EntityKey> keys;
    final PriorityQueue<Reply> inFlight = new PriorityQueue<>(Comparator.comparingDouble(Reply::at));
    final Deque<Stretch> waiting = new ArrayDeque<>();
    final Random random;
    double rounds;
    int requests;
    int rows;

    Simulation(List<EntityKey> keys, int workers, long seed) {
        this.keys = keys;
        random = new Random(seed);
        send(new Stretch(new Bounds(KeyRange.all(), KeyRange.all())), -1);
        while (!inFlight.isEmpty()) {
            Reply reply = inFlight.remove();
            rounds = reply.at;
            Stretch stretch = reply.stretch;
            List<EntityKey> page = keys.subList(reply.from, reply.to).stream()
                    .filter(key -> stretch.last() == null || key.compareTo(stretch.last()) > 0)
                    .toList();
            rows += page.size();
            if (!page.isEmpty()) stretch.advance(page);
            if (reply.more) {
                List<Stretch> pieces = !page.isEmpty() && inFlight.size() + waiting.size() + 1 < workers
                        ? stretch.split(page)
                        : List.of();
                waiting.addAll(pieces);
                send(stretch, pieces.isEmpty() ? reply.to : -1);
            } else {
                stretch.finish();
            }
            while (inFlight.size() < workers && !waiting.isEmpty()) send(waiting.remove(), -1);
        }
    }

    /** The first keys of a range. */
    static List<EntityKey> first(List<EntityKey> keys, Bounds bounds, int count) {
        return keys.subList(start(keys, bounds), keys.size()).stream()
                .limit(count)
                .takeWhile(bounds::contains)
                .toList();
    }

    static int start(List<EntityKey> keys, Bounds bounds) {
        String partition = bounds.partitions()
                .lower()
                .map(key -> bounds.partitions().includesLower() ? key : key + "\0")
                .orElse("");
        String row = bounds.rows()
                .lower()
                .map(key -> bounds.rows().includesLower() ? key : key + "\0")
                .orElse("");
        int found = Collections.binarySearch(keys, new EntityKey(partition, row));
        return found < 0 ? -found - 1 : found;
    }

    /** The sizes of the pieces; the counter gets the probes. */
    static List<Integer> split(List<EntityKey> keys, int pieces, int maxProbes, AtomicInteger probes) {
        return Splitter.split(
                        new Bounds(KeyRange.all(), KeyRange.all()),
                        pieces,
                        maxProbes,
                        ranges -> ranges.stream()
                                .map(range -> {
                                    probes.incrementAndGet();
                                    List<EntityKey> found = first(keys, range, Splitter.PROBE_KEYS + 1);
                                    return new Splitter.Probe(
                                            found.subList(0, Math.min(found.size(), Splitter.PROBE_KEYS)),
                                            found.size() > Splitter.PROBE_KEYS);
                                })
                                .toList())
                .stream()
                .map(piece -> piece.stream()
                        .mapToInt(range -> first(keys, range, keys.size()).size())
                        .sum())
                .toList();
    }

    private void send(Stretch stretch, int token) {
        Bounds bounds = stretch.bounds();
        int from = token < 0 ? start(keys, bounds) : token;
        int to = from;
        while (to < keys.size() && to - from < 1000 && bounds.contains(keys.get(to))) to++;
        requests++;
        inFlight.add(new Reply(
                rounds + 0.9 + 0.2 * random.nextDouble(),
                stretch,
                from,
                to,
                to < keys.size() && bounds.contains(keys.get(to))));
    }

    static List<EntityKey> keys(KeyShape shape, int rows, long seed) {
        List<EntityKey> keys = new ArrayList<>();
        shape.generate(rows, seed, (partition, row) -> keys.add(new EntityKey(partition, row)));
        keys.sort(null);
        return keys;
    }
}
