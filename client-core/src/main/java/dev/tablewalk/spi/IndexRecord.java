package dev.tablewalk.spi;

import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Write;
import java.util.Locale;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * What a table's index table says of one index or copy. This is stored data; docs/stored-formats.md specifies it.
 *
 * @param row as it is stored
 */
public record IndexRecord(Entity row) {
    public static final String PARTITION = "~records";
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
    public static IndexRecord of(String scope, String name, String definition, State state) {
        return new IndexRecord(Entity.builder(PARTITION, Keys.text().encode(scope) + "!" + name)
                .set("Scope", scope)
                .set("Name", name)
                .set("Definition", definition)
                .set("State", state.name())
                .build());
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

    public boolean is(State state) {
        return text("State").equals(state.name());
    }

    /** Whether both are about the same index, whatever their states. */
    public boolean defines(IndexRecord other) {
        return row.key().equals(other.row.key()) && definition().equals(other.definition());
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
        return of(scope(), name(), definition(), state);
    }
}
