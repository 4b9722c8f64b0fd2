package dev.tablewalk.transfer;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import java.util.List;
import java.util.Optional;

/** A key at which a source and a target differ. The rows have none of the ignored properties. */
public interface RowDifference {
    /** How they differ. */
    enum Kind {
        /** The target lacks the row. */
        ONLY_IN_SOURCE,
        /** The source lacks the row. */
        ONLY_IN_TARGET,
        /** The target is a file that has this key once more. */
        REPEATED_IN_TARGET,
        /** The source is a file that has this key once more. */
        REPEATED_IN_SOURCE,
        /** Both have the row, with different properties, values or types. */
        CHANGED
    }

    /** How they differ. */
    Kind kind();

    /** The row's keys. */
    EntityKey key();

    /** The row in the source. */
    Optional<Entity> source();

    /** The row in the target. */
    Optional<Entity> target();

    /** For a changed row, the names of the properties that differ. Otherwise it is empty. */
    List<String> properties();
}
