package dev.tablewalk.spi;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Write;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stored writes that must land together.
 *
 * @param writes the row's own first, and then those that keep its copies in step; none if the row is to stay as it is
 * @param stamp the entry that the write adds to the row's {@link Stamps}, if it adds one
 */
public record WritePlan(
        List<Write> writes, Repeat repeat, @Nullable String stamp) {
    public static final WritePlan NONE = new WritePlan(List.of(), Repeat.NEVER, null);

    /** When a write may be planned again on a newer version of its row. */
    public enum Repeat {
        /** Its condition is the caller's, or it has none. */
        NEVER,
        /** Its condition is ours, so losing a race means planning again. But it must not be applied twice. */
        IF_NOT_APPLIED,
        /** The same, and applying it twice does no harm. */
        ALWAYS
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

    public boolean isEmpty() {
        return writes.isEmpty();
    }

    public Write row() {
        return writes.get(0);
    }
}
