package dev.tablewalk.internal.query;

import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.wire.ErrorCodes;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.TableException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Guards whatever resumes from the last key read: on an unsorted endpoint that would lose rows. */
public final class KeyOrder {
    private KeyOrder() {}

    /** Returns the last key of the page, or {@code previous} if it is empty. */
    public static @Nullable EntityKey check(@Nullable EntityKey previous, List<Entity> rows) {
        EntityKey last = previous;
        for (Entity row : rows) {
            EntityKey key = row.key();
            if (last != null && key.compareTo(last) <= 0) throw outOfOrder(key + " after " + last);
            last = key;
        }
        return last;
    }

    /** An endpoint that compares keys otherwise than we do would make ranges overlap or leave gaps. */
    public static void checkWithin(KeyBounds bounds, EntityKey key) {
        if (!bounds.contains(key)) throw outOfOrder(key + " for a range that does not hold it");
    }

    private static TableException outOfOrder(String what) {
        return new TableException(
                "The endpoint returned row " + what
                        + ", so it does not sort by key; build the TableService with unsortedResults()",
                new TableException.Details(200, ErrorCodes.OUT_OF_ORDER),
                null);
    }
}
