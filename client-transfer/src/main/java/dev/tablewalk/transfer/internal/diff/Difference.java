package dev.tablewalk.transfer.internal.diff;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import java.util.Optional;

/** A key at which two sides differ. The public {@code RowDifference} describes it, and has kinds of the same names. */
public record Difference(Kind kind, EntityKey key, Optional<Entity> source, Optional<Entity> target) {
    public enum Kind {
        ONLY_IN_SOURCE,
        ONLY_IN_TARGET,
        REPEATED_IN_TARGET,
        REPEATED_IN_SOURCE,
        CHANGED
    }
}
