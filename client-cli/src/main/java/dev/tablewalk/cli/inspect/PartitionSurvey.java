package dev.tablewalk.cli.inspect;

import dev.tablewalk.cli.terminal.TextWidth;
import dev.tablewalk.cli.terminal.Words;
import dev.tablewalk.model.Entity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The sizes of partitions, and where the latest writes went. */
final class PartitionSurvey {
    private static final int CHARTED = 10;
    private static final int RECENT = 1000;
    private static final int BAR = 30;
    /** The keys that {@code HashBuckets.of(16).partition(partitionKey, rowKey)} gives. */
    private static final String BUCKETS = "{PartitionKey}!{RowKey:bucket16}";

    private record Size(String partition, long rows) {}

    private record Written(Instant time, String partition) {}

    private final boolean sorted;
    /** In sorted pages only the first and last partition can go on elsewhere, so only those are remembered. */
    private final Map<String, Long> open = new HashMap<>();

    private final NavigableSet<Size> largest =
            new TreeSet<>(Comparator.comparingLong(Size::rows).reversed().thenComparing(Size::partition));
    private final PriorityQueue<Written> recent = new PriorityQueue<>(Comparator.comparing(Written::time));
    private long rows;
    private long partitions;

    PartitionSurvey(boolean sorted) {
        this.sorted = sorted;
    }

    void add(List<Entity> page) {
        rows += page.size();
        String first = page.get(0).partitionKey();
        String last = page.get(page.size() - 1).partitionKey();
        page.stream()
                .collect(Collectors.groupingBy(Entity::partitionKey, Collectors.counting()))
                .forEach((partition, count) -> {
                    if (sorted && !partition.equals(first) && !partition.equals(last)) {
                        close(partition, count);
                    } else {
                        open.merge(partition, count, Long::sum);
                    }
                });
        for (Entity row : page) {
            recent.add(new Written(row.timestamp().orElse(Instant.MIN), row.partitionKey()));
            if (recent.size() > RECENT) recent.remove();
        }
    }

    private void close(String partition, long count) {
        partitions++;
        largest.add(new Size(partition, count));
        if (largest.size() > CHARTED) largest.pollLast();
    }

    void finish() {
        open.forEach(this::close);
    }

    String summary() {
        return Words.rows(rows) + " in " + Words.count(partitions) + (partitions == 1 ? " partition" : " partitions");
    }

    List<String> chart() {
        if (largest.isEmpty()) return List.of();
        List<String> lines =
                new ArrayList<>(List.of("", partitions > CHARTED ? "The largest partitions" : "Partitions"));
        int labels = largest.stream()
                .mapToInt(size -> TextWidth.of(label(size)))
                .max()
                .orElseThrow();
        long most = largest.first().rows;
        for (Size size : largest) {
            String bar = "█".repeat((int) Math.max(1, size.rows * BAR / most));
            lines.add(String.format(
                    Locale.ROOT,
                    "  %s  %s %" + Words.count(most).length() + "s %5.1f%%",
                    TextWidth.pad(label(size), labels),
                    TextWidth.pad(bar, BAR),
                    Words.count(size.rows),
                    100.0 * size.rows / rows));
        }
        return lines;
    }

    private static String label(Size size) {
        return size.partition.isEmpty() ? "(empty key)" : TextWidth.fit(size.partition, 24);
    }

    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        if (rows < RECENT) return findings;
        Size top = largest.first();
        String spread =
                "If it nears 2,000 rows a second, spread it with HashBuckets and read it back with mergePartitions.";
        double others = (double) (rows - top.rows) / Math.max(1, partitions - 1);
        if (partitions == 1) {
            findings.add(new Finding(
                            "One partition", "All rows share a partition, so one server takes all the load.", spread)
                    .rekeying("PartitionKey", BUCKETS));
        } else if (top.rows >= 10 * others && top.rows * 20 >= rows) {
            findings.add(new Finding(
                            "Skew",
                            String.format(
                                    Locale.ROOT,
                                    "%s holds %.0f%% of the rows, %,.0f times the mean of the others.",
                                    Words.quote(top.partition),
                                    100.0 * top.rows / rows,
                                    top.rows / others),
                            "Add a second part to the partition key, such as a month or a hash bucket, so that big tenants are split.")
                    .rekeying("PartitionKey", BUCKETS));
        }
        Map.Entry<String, Long> busiest = Collections.max(
                recent.stream()
                        .collect(Collectors.groupingBy(Written::partition, Collectors.counting()))
                        .entrySet(),
                Map.Entry.comparingByValue());
        if (partitions > 1 && rows > 2 * RECENT && busiest.getValue() * 2 > RECENT) {
            findings.add(new Finding(
                            "Likely hot partition",
                            Words.quote(busiest.getKey()) + " took " + Words.count(busiest.getValue())
                                    + " of the 1,000 latest writes. A bulk load looks the same.",
                            spread)
                    .rekeying("PartitionKey", BUCKETS));
        }
        return findings;
    }
}
