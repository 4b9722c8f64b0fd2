package dev.tablewalk.testkit.internal.odata;

import dev.tablewalk.testkit.internal.store.KeyInterval;
import dev.tablewalk.testkit.internal.store.StoredKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the keys outside which a filter cannot match, so that a query examines only those. */
final class IndexSeek {
    private IndexSeek() {}

    static KeyInterval of(FilterExpression filter) {
        Span partitions = Span.of(filter, "PartitionKey");
        String partition = partitions.low;
        if (!KeyInterval.after(partition).equals(partitions.high)) {
            return new KeyInterval(
                    new StoredKey(partition, ""), partitions.high == null ? null : new StoredKey(partitions.high, ""));
        }
        Span rows = Span.of(filter, "RowKey");
        return new KeyInterval(
                new StoredKey(partition, rows.low),
                rows.high == null
                        ? new StoredKey(KeyInterval.after(partition), "")
                        : new StoredKey(partition, rows.high));
    }

    private record Span(String low, @Nullable String high) {
        /** Only comparisons joined by "and" narrow the search: an "or" makes the real service scan too. */
        static Span of(FilterExpression filter, String key) {
            String low = "";
            String high = null;
            for (FilterExpression part :
                    filter instanceof FilterExpression.All all ? all.parts() : List.<FilterExpression>of()) {
                if (part instanceof FilterExpression.Compare c
                        && c.property().equals(key)
                        && c.literal() instanceof String s) {
                    String from = switch (c.operator()) {
                        case "eq", "ge" -> s;
                        case "gt" -> KeyInterval.after(s);
                        default -> "";
                    };
                    String until = switch (c.operator()) {
                        case "eq", "le" -> KeyInterval.after(s);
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
