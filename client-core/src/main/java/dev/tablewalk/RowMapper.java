package dev.tablewalk;

import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Presents a table's rows as another type; see {@link Query#as}. Scans call it from several threads at once.
 *
 * @param <T> the type that rows become
 */
@FunctionalInterface
public interface RowMapper<T> {
    /** The row as a {@code T}, or null to leave it out. Rows left out do not count toward a limit or a page. */
    @Nullable
    T map(Entity row);

    /** Checks a filter that is put on the mapped query, and gives it stored names and types. */
    default Filter filter(Filter filter) {
        return filter;
    }

    /** Checks a selection that is put on the mapped query, and gives the stored names to read. */
    default List<String> select(List<String> properties) {
        return properties;
    }
}
