package dev.tablewalk.internal.split;

import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.EntityKey;
import java.util.List;

/** A box of keys: an interval of partitions, or an interval of rows in one partition. Either is a plain "and" of comparisons. */
public record Bounds(KeyRange partitions, KeyRange rows) {
    public boolean inOnePartition() {
        return partitions.single().isPresent();
    }

    public boolean contains(EntityKey key) {
        return partitions.contains(key.partitionKey()) && rows.contains(key.rowKey());
    }

    /** The range of the key that varies. */
    public KeyRange axis() {
        return inOnePartition() ? rows : partitions;
    }

    public String along(EntityKey key) {
        return inOnePartition() ? key.rowKey() : key.partitionKey();
    }

    /** Narrows the key that varies. */
    public Bounds narrow(KeyRange range) {
        return inOnePartition()
                ? new Bounds(partitions, rows.intersect(range))
                : new Bounds(partitions.intersect(range), rows);
    }

    /** The rows of the key's partition that follow it. */
    public Bounds restOfPartition(EntityKey key) {
        return new Bounds(KeyRange.equalTo(key.partitionKey()), rows.intersect(KeyRange.after(key.rowKey())));
    }

    /** All that follows a key inside these bounds. */
    public List<Bounds> after(EntityKey key) {
        if (inOnePartition()) return List.of(restOfPartition(key));
        return List.of(restOfPartition(key), narrow(KeyRange.after(key.partitionKey())));
    }
}
