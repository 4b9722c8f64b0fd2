package dev.tablewalk.model;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.text.Text;
import java.io.Serializable;

/** The two keys of a row. They compare in the order in which Azure Storage returns rows. */
public record EntityKey(String partitionKey, String rowKey) implements Comparable<EntityKey>, Serializable {
    /** Neither key may be null. */
    public EntityKey {
        requireNonNull(partitionKey, "partitionKey");
        requireNonNull(rowKey, "rowKey");
    }

    @Override
    public int compareTo(EntityKey other) {
        int order = partitionKey.compareTo(other.partitionKey);
        return order != 0 ? order : rowKey.compareTo(other.rowKey);
    }

    @Override
    public String toString() {
        return "(" + Text.quote(partitionKey) + ", " + Text.quote(rowKey) + ")";
    }
}
