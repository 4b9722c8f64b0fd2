package dev.tablewalk.spi;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import java.util.function.Predicate;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * The entry that a row must have for one of its values. A row with a value always has that entry; an entry without such a row is harmless. Entries and
 * tickets are stored data; docs/stored-formats.md specifies them.
 *
 * @param field for messages
 * @param heldBy whether a row, of any key, has the value
 */
public record IndexEntry(EntityKey key, EntityKey row, Kind kind, String field, Predicate<Entity> heldBy) {
    /** The rows of a data table that serve its indexes. Their keys look like those of copies, which earlier releases pass over. */
    public static final String BOOKKEEPING = CopyRows.PREFIX + "~";

    public static final String TICKETS = BOOKKEEPING + "ticket!";
    public static final String MARKERS = BOOKKEEPING + "unique!";
    private static final String OWNER_PARTITION = "OwnerPartition";
    private static final String OWNER_ROW = "OwnerRow";

    /** How many rows may have one value. */
    public enum Kind {
        /** Any number. The entry's key includes its row's. */
        SHARED,
        UNIQUE,
        /** One in each partition. The entry is a marker in that partition, and is written together with its row. */
        IN_PARTITION
    }

    public boolean isMarker() {
        return kind == Kind.IN_PARTITION;
    }

    public Entity stored() {
        return Entity.builder(key.partitionKey(), key.rowKey())
                .set(OWNER_PARTITION, row.partitionKey())
                .set(OWNER_ROW, row.rowKey())
                .build();
    }

    /** The row that a stored entry names, or null if it is damaged. */
    public static @Nullable EntityKey ownerOf(Entity entry) {
        return entry.find(OWNER_PARTITION).orElse(null) instanceof String partition
                        && entry.find(OWNER_ROW).orElse(null) instanceof String row
                ? new EntityKey(partition, row)
                : null;
    }

    /** A write that changes a row's entries first puts a ticket beside the row, and deletes it as it commits. So deleting the ticket stops that write. */
    public static Entity ticketOf(EntityKey row) {
        return Entity.builder(
                        row.partitionKey(),
                        TICKETS + DigestUtils.sha256Hex(row.rowKey()).substring(0, 32))
                .build();
    }
}
