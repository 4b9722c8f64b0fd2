package dev.tablewalk.internal.split;

import dev.tablewalk.internal.text.Text;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.EntityKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A box of keys: an interval of partitions, or an interval of rows in one partition. Either is a plain "and" of comparisons. */
public record KeyBounds(KeyRange partitions, KeyRange rows) {
    /** Three bounds of this length, and a token, still fit in a URL of 16 KiB. */
    private static final int MAX_ENCODED_KEY = 2100;

    /** Whether a row's keys are short enough to be bounds in a filter. In a URL, a CJK character takes nine. */
    public static boolean canBound(EntityKey key) {
        String both = key.partitionKey() + key.rowKey();
        return both.length() <= MAX_ENCODED_KEY / 9
                || (!Text.hasLoneSurrogate(both) && Text.percentEncode(both).length() <= MAX_ENCODED_KEY);
    }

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
    public KeyBounds narrow(KeyRange range) {
        return inOnePartition()
                ? new KeyBounds(partitions, rows.intersect(range))
                : new KeyBounds(partitions.intersect(range), rows);
    }

    /** The rows of the key's partition that follow it. */
    public KeyBounds restOfPartition(EntityKey key) {
        return new KeyBounds(KeyRange.equalTo(key.partitionKey()), rows.intersect(KeyRange.after(key.rowKey())));
    }

    /** All that follows a key inside these bounds. */
    public List<KeyBounds> after(EntityKey key) {
        if (inOnePartition()) return List.of(restOfPartition(key));
        return List.of(restOfPartition(key), narrow(KeyRange.after(key.partitionKey())));
    }

    /** What lies from one key up to before another; null is no limit. */
    public List<KeyBounds> between(@Nullable EntityKey from, @Nullable EntityKey until) {
        List<KeyBounds> parts = new ArrayList<>();
        KeyRange middle = KeyRange.all();
        KeyRange lastRows = until == null ? KeyRange.all() : KeyRange.until(until.rowKey());
        if (from != null && until != null && from.partitionKey().equals(until.partitionKey())) {
            parts.add(new KeyBounds(
                    KeyRange.equalTo(from.partitionKey()),
                    KeyRange.from(from.rowKey()).intersect(lastRows)));
        } else {
            if (from != null && !from.rowKey().isEmpty()) {
                parts.add(new KeyBounds(KeyRange.equalTo(from.partitionKey()), KeyRange.from(from.rowKey())));
            }
            if (from != null) {
                middle = from.rowKey().isEmpty()
                        ? KeyRange.from(from.partitionKey())
                        : KeyRange.after(from.partitionKey());
            }
            parts.add(new KeyBounds(
                    until == null ? middle : middle.intersect(KeyRange.until(until.partitionKey())), KeyRange.all()));
            if (until != null) parts.add(new KeyBounds(KeyRange.equalTo(until.partitionKey()), lastRows));
        }
        return parts.stream()
                .map(part -> new KeyBounds(partitions.intersect(part.partitions), rows.intersect(part.rows)))
                .filter(part -> !part.partitions.isEmpty() && !part.rows.isEmpty())
                .toList();
    }
}
