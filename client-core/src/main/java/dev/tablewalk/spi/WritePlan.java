package dev.tablewalk.spi;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Write;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored writes that must land together.
 *
 * @param writes the row's own first, and then those that keep its copies in step; none if the row is to stay as it is
 * @param stamp the entry that the write adds to the row's {@link Stamps}, if it adds one
 * @param gained the index entries that the row must have before it is written
 * @param dropped those that it no longer needs afterwards
 */
public record WritePlan(
        List<Write> writes, Repeat repeat, @Nullable String stamp, List<IndexEntry> gained, List<IndexEntry> dropped) {
    public static final WritePlan NONE = new WritePlan(List.of(), Repeat.NEVER, null);

    public WritePlan(List<Write> writes, Repeat repeat, @Nullable String stamp) {
        this(writes, repeat, stamp, List.of(), List.of());
    }

    /** When a write may be planned again on a newer version of its row. */
    public enum Repeat {
        /** Its condition is the caller's, or it has none. */
        NEVER,
        /** The same, and the caller was promised that it is not applied twice. */
        ONCE,
        /** Its condition is ours, so losing a race means planning again. But it must not be applied twice. */
        IF_NOT_APPLIED,
        /** The same, and applying it twice does no harm. */
        ALWAYS;

        public boolean mayPlanAgain() {
            return this == IF_NOT_APPLIED || this == ALWAYS;
        }
    }

    public static WritePlan of(Write write, Repeat repeat) {
        return new WritePlan(List.of(write), repeat, null);
    }

    /** Replaces a row with what a caller's function made of it, and keeps its copies in step. */
    public static WritePlan replacing(Entity stored, Entity changed, Repeat repeat) {
        Entity row = sameRow(stored, changed);
        return new WritePlan(
                CopyRows.writing(Write.Kind.REPLACE, row, stored, CopyRows.carriedOver(stored, row)), repeat, null);
    }

    /** The changed row on the stored one's ETag. It throws if the keys differ. */
    public static Entity sameRow(Entity stored, Entity changed) {
        if (!changed.key().equals(stored.key())) {
            throw new IllegalArgumentException("An update cannot move row " + stored.key() + " to " + changed.key()
                    + "; insert the new row and delete the old one");
        }
        return changed.withEtag(stored.etag().orElse(""));
    }

    public Stream<IndexEntry> entries() {
        return Stream.concat(gained.stream(), dropped.stream());
    }

    public boolean changesIndexes() {
        return !gained.isEmpty() || !dropped.isEmpty();
    }

    /** Whether it changes entries in another table, which no transaction can cover. */
    public boolean needsTicket() {
        return changesIndexes() && !entries().allMatch(IndexEntry::isMarker);
    }

    public boolean isEmpty() {
        return writes.isEmpty();
    }

    public Write row() {
        return writes.get(0);
    }
}
