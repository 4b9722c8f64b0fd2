package dev.tablewalk.sql.internal.plan;

import java.util.List;

/** What a statement needs of one table, over all the places that name it. */
public final class TableUse {
    private final String name;
    private KeySet partitions = KeySet.NONE;
    private KeySet rows = KeySet.NONE;
    boolean needsAllColumns;

    TableUse(String name) {
        this.name = name;
    }

    void add(KeySet morePartitions, KeySet moreRows) {
        partitions = KeySet.union(List.of(partitions, morePartitions));
        rows = KeySet.union(List.of(rows, moreRows));
    }

    /** As the statement first spells it. */
    public String name() {
        return name;
    }

    public List<KeyBox> boxes() {
        return KeyBox.covering(partitions, rows);
    }

    /** Whether it uses columns without naming them, as a star does. */
    public boolean needsAllColumns() {
        return needsAllColumns;
    }
}
