package dev.tablewalk.internal.bulk;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Write;
import java.util.List;
import java.util.function.UnaryOperator;

/** Works out what to write over a row that was read. It does no I/O. */
public interface RowRewriter {
    /** What a row proves about a write whose reply was lost. */
    enum Proof {
        APPLIED,
        NOT_APPLIED,
        NONE
    }

    /** The row's own write, conditional on its ETag, and then those that must go with it. None if it is to stay as it is. */
    List<Write> plan(Entity stored);

    /** Only a row that keeps the ids of its writes can prove anything, once its ETag has changed. */
    default Proof proof(Entity written, Entity present) {
        return Proof.NONE;
    }

    /** Replaces each row with what the function makes of it. */
    static RowRewriter replacing(UnaryOperator<Entity> change) {
        return stored -> {
            Entity changed = sameRow(
                    stored, requireNonNull(change.apply(stored), "The function given to updateAll returned null"));
            return changed.equals(stored) ? List.of() : List.of(Write.replace(changed));
        };
    }

    /** The changed row on the stored one's ETag. It throws if the keys differ. */
    static Entity sameRow(Entity stored, Entity changed) {
        if (!changed.key().equals(stored.key())) {
            throw new IllegalArgumentException("An update cannot move row " + stored.key() + " to " + changed.key()
                    + "; insert the new row and delete the old one");
        }
        return changed.withEtag(stored.etag().orElse(""));
    }
}
