package dev.tablewalk.sql.internal.run;

import dev.tablewalk.model.Entity;
import dev.tablewalk.sql.internal.plan.KeyBox;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where a statement's tables come from. The copies that a mapped class keeps are left out. */
public interface TableSource {
    /** For finding the nearest to a name that is wrong. It may be empty. */
    List<String> names();

    /** Hands over the first rows of a box. False means that there is no such table. */
    boolean sample(String table, KeyBox box, int rows, Consumer<Entity> out);

    /** Hands over all rows of the boxes, one at a time. {@code columns} are those that are needed besides the service's own, or null for all. */
    void read(
            String table,
            List<KeyBox> boxes,
            @Nullable List<String> columns,
            ReadSettings settings,
            Consumer<Entity> out);
}
