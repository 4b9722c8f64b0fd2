package dev.tablewalk.testkit.internal.store;

/** A row's keys, ordered by UTF-16 code unit. */
public record StoredKey(String partition, String row) implements Comparable<StoredKey> {
    @Override
    public int compareTo(StoredKey other) {
        int order = partition.compareTo(other.partition);
        return order != 0 ? order : row.compareTo(other.row);
    }
}
