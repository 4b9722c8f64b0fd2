package dev.tablewalk.spi;

import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Write;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * What a table's index table says of one index or copy. This is stored data; docs/stored-formats.md specifies it.
 *
 * @param row as it is stored
 */
public record IndexRecord(Entity row) {
    public static final String PARTITION = "~records";

    /** Among an index's columns, it says that a row may need an entry whatever properties it has. */
    public static final String ANY_NEW_ROW = "PartitionKey";

    /** Each row that a class with indexes writes has this property, with the ids of those. It tells another class that the table has indexes which it may not know. */
    public static final String SIGN = "TablewalkIndexed";

    private static final String TABLE_SUFFIX = "TablewalkIndex";
    private static final int LONGEST_TABLE_NAME = 63;

    /** Only a ready index is known to have an entry for every row. */
    public enum State {
        BUILDING,
        READY,
        /** A writer that does not keep the index has been at work. */
        SUSPENDED
    }

    /** {@code scope} says which of the table's rows it covers. */
    public static IndexRecord of(String scope, String name, String definition, Collection<String> columns) {
        return new IndexRecord(Entity.builder(PARTITION, Keys.text().encode(scope) + "!" + idOf(definition))
                .set("Scope", scope)
                .set("Name", name)
                .set("Definition", definition)
                .set("Columns", String.join(",", columns))
                .set("State", State.BUILDING.name())
                .build());
    }

    /** The keys of an index's entries start with this. So two definitions never share an entry, and two classes with one definition share them all. */
    public static String idOf(String definition) {
        return DigestUtils.sha256Hex(definition).substring(0, 12);
    }

    /** The name of the table that holds a table's index entries and records. */
    public static String tableOf(String table) {
        int room = LONGEST_TABLE_NAME - TABLE_SUFFIX.length();
        if (table.length() <= room) return table + TABLE_SUFFIX;
        String hash = DigestUtils.sha256Hex(table.toLowerCase(Locale.ROOT)).substring(0, 8);
        return table.substring(0, room - hash.length()) + hash + TABLE_SUFFIX;
    }

    public static boolean isIndexTable(String table) {
        return table.regionMatches(
                true, table.length() - TABLE_SUFFIX.length(), TABLE_SUFFIX, 0, TABLE_SUFFIX.length());
    }

    public String scope() {
        return text("Scope");
    }

    public String name() {
        return text("Name");
    }

    public String definition() {
        return text("Definition");
    }

    /** A writer that sets one of these properties must keep the index. */
    public List<String> columns() {
        return List.of(text("Columns").split(",", -1));
    }

    public boolean is(State state) {
        return text("State").equals(state.name());
    }

    private String text(String property) {
        return row.find(property).orElse(null) instanceof String text ? text : "";
    }

    /** Lookups then stop trusting the index. A build that is under way fails too, since the record's ETag changes. */
    public Write suspension() {
        return Write.upsert(in(State.SUSPENDED).row);
    }

    /** The same index in another state, without what a job has noted in its record. */
    public IndexRecord in(State state) {
        return new IndexRecord(of(scope(), name(), definition(), columns()).row.toBuilder()
                .set("State", state.name())
                .build());
    }
}
