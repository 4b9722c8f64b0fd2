package dev.tablewalk.internal.split;

import dev.tablewalk.model.EntityKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What all the ranges of a loop have seen of their latest partitions. A page that holds only a few partitions says too little
 * by itself about how far apart they lie and how large they are. Not thread-safe.
 */
final class PartitionHistory {
    private static final int MOST_PARTITIONS = 32;

    /** A giant counts as this many rows, since it says little about its neighbours. */
    private static final int MOST_ROWS = 6000;

    private static final class Seen {

        int rows;

        @Nullable
        String previous;
    }

    private final Map<String, Seen> partitions = new LinkedHashMap<>();

    /** {@code before} is the partition that is known to come just before the page, if any. */
    void note(@Nullable String before, List<EntityKey> page) {
        String previous = before;
        for (EntityKey key : page) {
            Seen seen = partitions.computeIfAbsent(key.partitionKey(), unused -> new Seen());
            seen.rows = Math.min(MOST_ROWS, seen.rows + 1);
            if (previous != null && !previous.equals(key.partitionKey())) seen.previous = previous;
            previous = key.partitionKey();
        }

        while (partitions.size() > MOST_PARTITIONS) {
            partitions.remove(partitions.keySet().iterator().next());
        }
    }

    double rowsPerPartition() {
        return partitions.values().stream()
                .mapToInt(seen -> seen.rows)
                .average()
                .orElse(1);
    }

    /** Pairs of partitions with none between them. */
    Map<String, String> neighbours() {
        Map<String, String> pairs = new TreeMap<>();
        partitions.forEach((key, seen) -> {
            if (seen.previous != null) pairs.put(seen.previous, key);
        });
        return pairs;
    }
}
