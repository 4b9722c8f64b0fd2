package dev.tablewalk.internal.query;

import dev.tablewalk.internal.filter.TextOrder;
import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.wire.ReplyPage;
import dev.tablewalk.model.Entity;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A selection, checked and spelled as the service takes it. A null filter or select means all rows or all columns.
 *
 * @param cautiousFilter for a service whose {@code not} may pass over rows that lack the property
 * @param isListed whether it reads one of a list of partitions
 * @param keys the keys that are wanted
 * @param possible the keys that can come back if the service sorts as Java does
 */
public record PreparedQuery(
        String table,
        @Nullable String filter,
        @Nullable String cautiousFilter,
        @Nullable String select,
        boolean returnsAllItReads,
        boolean isListed,
        KeyBounds keys,
        KeyBounds possible) {
    @Nullable
    String filterFor(TableApi api) {
        return Objects.equals(filter, cautiousFilter) || api.negatesAbsence(table) ? filter : cautiousFilter;
    }

    /** The reply without the rows that were not wanted. */
    ReplyPage<Entity> narrow(ReplyPage<Entity> page) {
        if (TextOrder.widen(keys.partitions()).equals(keys.partitions())
                && TextOrder.widen(keys.rows()).equals(keys.rows())) {
            return page;
        }
        page.items().forEach(row -> KeyOrder.checkWithin(possible, row.key()));
        return new ReplyPage<>(
                page.items().stream().filter(row -> keys.contains(row.key())).toList(), page.next());
    }
}
