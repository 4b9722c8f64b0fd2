package dev.tablewalk.internal.scan;

import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.split.PiecePlanner;
import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.internal.wire.ReplyPage;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.support.KeyShape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;

/** A table of keys alone, in memory, for simulations. Its tokens are indexes. */
record SortedKeys(List<EntityKey> keys) {
    static final KeyBounds EVERYTHING = new KeyBounds(KeyRange.all(), KeyRange.all());

    /** Several tests read each table, and none changes it. */
    private static final Map<List<Object>, SortedKeys> MADE = new ConcurrentHashMap<>();

    static SortedKeys of(KeyShape shape, int rows, long seed) {
        return MADE.computeIfAbsent(List.of(shape, rows, seed), unused -> make(shape, rows, seed));
    }

    static void forget() {
        MADE.clear();
    }

    private static SortedKeys make(KeyShape shape, int rows, long seed) {
        List<EntityKey> keys = new ArrayList<>();
        shape.generate(rows, seed, (partition, row) -> keys.add(new EntityKey(partition, row)));
        keys.sort(null);
        return new SortedKeys(keys);
    }

    ReplyPage<Entity> page(KeyBounds bounds, ContinuationToken token, int top) {
        return page(bounds, token, top, key -> true, () -> {});
    }

    /** Like the testkit, it examines at most 20,000 rows for a page of 1,000. */
    ReplyPage<Entity> page(
            KeyBounds bounds, ContinuationToken token, int top, Predicate<EntityKey> matches, Runnable onExamined) {
        int from = token == null ? start(bounds) : Integer.parseInt(token.first());
        List<Entity> rows = new ArrayList<>();
        int at = from;
        for (; at < keys.size() && bounds.contains(keys.get(at)); at++) {
            if (rows.size() == top || at - from == 20L * top) {
                return new ReplyPage<>(rows, new ContinuationToken("" + at, null));
            }
            onExamined.run();
            if (!matches.test(keys.get(at))) continue;
            rows.add(Entity.builder(keys.get(at).partitionKey(), keys.get(at).rowKey())
                    .build());
        }
        return new ReplyPage<>(rows, null);
    }

    PiecePlanner.Probe probe(KeyBounds range) {
        ReplyPage<Entity> page = page(range, null, PiecePlanner.PROBE_KEYS);
        return new PiecePlanner.Probe(page.items().stream().map(Entity::key).toList(), page.next() != null);
    }

    /** The sizes of the pieces that the planner makes. The counter gets its probes. */
    List<Integer> split(int pieces, AtomicInteger probes) {
        Function<KeyBounds, PiecePlanner.Probe> probe = range -> {
            probes.incrementAndGet();
            return probe(range);
        };
        return PiecePlanner.split(
                        EVERYTHING,
                        pieces,
                        PieceProber.maxProbes(pieces),
                        ranges -> ranges.stream().map(probe).toList())
                .pieces()
                .stream()
                .map(piece -> piece.stream()
                        .mapToInt(
                                range -> page(range, null, keys.size()).items().size())
                        .sum())
                .toList();
    }

    PiecePlanner.Size estimate() {
        return PiecePlanner.split(
                        EVERYTHING,
                        PieceProber.ESTIMATE_PIECES,
                        PieceProber.ESTIMATE_PROBES,
                        ranges -> ranges.stream().map(this::probe).toList())
                .size();
    }

    private int start(KeyBounds bounds) {
        int found = Collections.binarySearch(keys, new EntityKey(least(bounds.partitions()), least(bounds.rows())));
        return found < 0 ? -found - 1 : found;
    }

    private static String least(KeyRange range) {
        return range.lower()
                .map(key -> range.includesLower() ? key : key + "\0")
                .orElse("");
    }
}
