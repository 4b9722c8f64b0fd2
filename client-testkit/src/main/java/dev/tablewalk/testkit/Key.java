package dev.tablewalk.testkit;

/** A row's keys, ordered by UTF-16 code unit. */
record Key(String partition, String row) implements Comparable<Key> {
    @Override
    public int compareTo(Key other) {
        int order = partition.compareTo(other.partition);
        return order != 0 ? order : row.compareTo(other.row);
    }
}
