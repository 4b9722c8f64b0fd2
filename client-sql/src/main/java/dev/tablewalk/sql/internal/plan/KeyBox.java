package dev.tablewalk.sql.internal.plan;

import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.sql.internal.engine.Database;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Some partitions, and some row keys in each: what one scan reads. */
public record KeyBox(KeyRange partitions, KeyRange rows) {
    public static final KeyBox ALL = new KeyBox(KeyRange.all(), KeyRange.all());

    /** Beyond this many, one request for the rows between is likely to cost less than one for each. */
    private static final int MOST_BOXES = 200;

    /** Boxes that do not overlap, and together hold all rows with such keys. */
    static List<KeyBox> covering(KeySet partitions, KeySet rows) {
        if (rows.spans().isEmpty()) return List.of();
        boolean few = (long) partitions.spans().size() * rows.spans().size() <= MOST_BOXES;
        KeyRange hull = rows.hull();
        // The service walks all rows of a range of partitions, so it is asked to do that only once.
        return partitions.ranges().stream()
                .flatMap(range -> (few && range.single().isPresent() ? rows.ranges() : List.of(hull))
                        .stream().map(row -> new KeyBox(range, row)))
                .toList();
    }

    public boolean contains(Entity row) {
        return partitions.contains(row.partitionKey()) && rows.contains(row.rowKey());
    }

    @Override
    public String toString() {
        String text = Stream.concat(bounds("PartitionKey", partitions), bounds("RowKey", rows))
                .collect(Collectors.joining(" and "));
        return text.isEmpty() ? "all" : text;
    }

    private static Stream<String> bounds(String key, KeyRange range) {
        if (range.single().isPresent()) {
            return Stream.of(key + " = " + Database.text(range.single().orElseThrow()));
        }
        return Stream.concat(
                range.lower().stream()
                        .map(bound -> key + (range.includesLower() ? " >= " : " > ") + Database.text(bound)),
                range.upper().stream()
                        .map(bound -> key + (range.includesUpper() ? " <= " : " < ") + Database.text(bound)));
    }
}
