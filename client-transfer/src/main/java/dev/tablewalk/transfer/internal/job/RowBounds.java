package dev.tablewalk.transfer.internal.job;

import dev.tablewalk.Query;
import dev.tablewalk.RowMapper;
import dev.tablewalk.Table;
import dev.tablewalk.internal.filter.FilterSource;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a job takes, as they were given. Immutable.
 *
 * @param conditions null for none
 * @param onRejected hears of the rows that the service returns although they do not meet the filter
 */
public record RowBounds(@Nullable Conditions conditions, Map<Bound, String> keys, Consumer<Entity> onRejected) {
    public static final RowBounds ALL = new RowBounds(null, Map.of(), row -> {});

    public enum Bound {
        PARTITION,
        PARTITION_PREFIX,
        PARTITION_FROM,
        PARTITION_UNTIL,
        ROW_PREFIX,
        ROW_FROM,
        ROW_UNTIL
    }

    /**
     * A filter, with the forms of it that checkpoints are tied to.
     *
     * @param unparsed the same with OData text left raw, for a scan's checkpoint
     * @param text for a job's checkpoint
     */
    public record Conditions(Filter filter, Filter unparsed, String text) {
        Conditions and(Conditions other) {
            Filter both = unparsed.and(other.unparsed);
            return new Conditions(filter.and(other.filter), both, both.toOData());
        }
    }

    private record StoredRows(Conditions conditions, Consumer<Entity> listener)
            implements RowMapper<Entity>, FilterSource {
        @Override
        public Entity map(Entity row) {
            return row;
        }

        @Override
        public Filter fingerprinted(Filter given) {
            return given.equals(conditions.filter) ? conditions.unparsed : given;
        }

        @Override
        public boolean keepsRows() {
            return true;
        }

        @Override
        public void onRejected(Entity row) {
            listener.accept(row);
        }
    }

    public RowBounds with(Conditions more) {
        return new RowBounds(conditions == null ? more : conditions.and(more), keys, onRejected);
    }

    public RowBounds with(Bound bound, String key) {
        Map<Bound, String> all = new HashMap<>(keys);
        all.put(bound, key);
        return new RowBounds(conditions, Map.copyOf(all), onRejected);
    }

    public RowBounds reportingTo(Consumer<Entity> listener) {
        return new RowBounds(conditions, keys, listener);
    }

    public Query<Entity> query(Table table) {
        Query<Entity> query = table.query()
                .partitions(range(Bound.PARTITION_PREFIX, Bound.PARTITION_FROM, Bound.PARTITION_UNTIL))
                .rowKeys(range(Bound.ROW_PREFIX, Bound.ROW_FROM, Bound.ROW_UNTIL));
        String partition = keys.get(Bound.PARTITION);
        if (partition != null) query = query.partition(partition);
        return conditions == null
                ? query
                : query.as(new StoredRows(conditions, onRejected)).where(conditions.filter);
    }

    private KeyRange range(Bound prefix, Bound from, Bound until) {
        KeyRange range = KeyRange.prefix(keys.getOrDefault(prefix, ""));
        String lower = keys.get(from);
        String upper = keys.get(until);
        if (lower != null) range = range.intersect(KeyRange.from(lower));
        return upper == null ? range : range.intersect(KeyRange.until(upper));
    }
}
