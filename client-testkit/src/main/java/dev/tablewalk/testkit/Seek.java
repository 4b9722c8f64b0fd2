package dev.tablewalk.testkit;

import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** The stretch of the key index, from {@code low} up to before {@code high}, outside which a filter cannot match. */
record Seek(Key low, @Nullable Key high) {
    static Seek of(Condition filter) {
        Span partitions = Span.of(filter, "PartitionKey");
        String partition = partitions.low;
        if (!after(partition).equals(partitions.high)) {
            return new Seek(new Key(partition, ""), partitions.high == null ? null : new Key(partitions.high, ""));
        }
        Span rows = Span.of(filter, "RowKey");
        return new Seek(
                new Key(partition, rows.low),
                rows.high == null ? new Key(after(partition), "") : new Key(partition, rows.high));
    }

    NavigableMap<Key, Row> in(NavigableMap<Key, Row> rows) {
        if (high == null) return rows.tailMap(low, true);
        return low.compareTo(high) < 0 ? rows.subMap(low, true, high, false) : Collections.emptyNavigableMap();
    }

    Seek from(Key start) {
        return start.compareTo(low) > 0 ? new Seek(start, high) : this;
    }

    Seek through(Key last) {
        Key end = new Key(last.partition(), after(last.row()));
        return high == null || end.compareTo(high) < 0 ? new Seek(low, end) : this;
    }

    private static String after(String key) {
        return key + '\0';
    }

    private record Span(String low, @Nullable String high) {
        /** Only comparisons joined by "and" narrow the search: an "or" makes the real service scan too. */
        static Span of(Condition filter, String key) {
            String low = "";
            String high = null;
            for (Condition part : filter instanceof Condition.All all ? all.parts() : List.<Condition>of()) {
                if (part instanceof Condition.Compare c
                        && c.property().equals(key)
                        && c.literal() instanceof String s) {
                    String from = switch (c.operator()) {
                        case "eq", "ge" -> s;
                        case "gt" -> after(s);
                        default -> "";
                    };
                    String until = switch (c.operator()) {
                        case "eq", "le" -> after(s);
                        case "lt" -> s;
                        default -> null;
                    };
                    if (from.compareTo(low) > 0) low = from;
                    if (until != null && (high == null || until.compareTo(high) < 0)) high = until;
                }
            }
            return new Span(low, high);
        }
    }
}
