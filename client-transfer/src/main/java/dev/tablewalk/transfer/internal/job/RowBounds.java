package dev.tablewalk.transfer.internal.job;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a job takes, as they were given. Immutable.
 *
 * @param filterText the filter as a checkpoint's identity spells it
 */
public record RowBounds(@Nullable Filter filter, @Nullable String filterText, Map<Bound, String> keys) {
    public static final RowBounds ALL = new RowBounds(null, null, Map.of());

    public enum Bound {
        PARTITION,
        PARTITION_PREFIX,
        PARTITION_FROM,
        PARTITION_UNTIL,
        ROW_PREFIX,
        ROW_FROM,
        ROW_UNTIL
    }

    public RowBounds withFilter(Filter changed, String text) {
        return filter == null
                ? new RowBounds(changed, text, keys)
                : new RowBounds(filter.and(changed), filter.and(changed).toOData(), keys);
    }

    public RowBounds with(Bound bound, String key) {
        Map<Bound, String> all = new HashMap<>(keys);
        all.put(bound, key);
        return new RowBounds(filter, filterText, Map.copyOf(all));
    }

    public Query<Entity> query(Table table) {
        Query<Entity> query = table.query()
                .partitions(range(Bound.PARTITION_PREFIX, Bound.PARTITION_FROM, Bound.PARTITION_UNTIL))
                .rowKeys(range(Bound.ROW_PREFIX, Bound.ROW_FROM, Bound.ROW_UNTIL));
        String partition = keys.get(Bound.PARTITION);
        if (partition != null) query = query.partition(partition);
        return filter == null ? query : query.where(filter);
    }

    private KeyRange range(Bound prefix, Bound from, Bound until) {
        KeyRange range = KeyRange.prefix(keys.getOrDefault(prefix, ""));
        String lower = keys.get(from);
        String upper = keys.get(until);
        if (lower != null) range = range.intersect(KeyRange.from(lower));
        return upper == null ? range : range.intersect(KeyRange.until(upper));
    }
}
