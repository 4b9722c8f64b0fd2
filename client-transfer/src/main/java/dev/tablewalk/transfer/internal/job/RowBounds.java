package dev.tablewalk.transfer.internal.job;

import dev.tablewalk.Query;
import dev.tablewalk.RowMapper;
import dev.tablewalk.Table;
import dev.tablewalk.internal.filter.FilterSource;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a job takes, as they were given. Immutable.
 *
 * @param conditions null for none
 * @param ages how the Timestamp must compare with a time that long before the job began
 * @param onRejected hears of the rows that the service returns although they do not meet the filter
 */
public record RowBounds(
        @Nullable Conditions conditions,
        Map<Bound, String> keys,
        Map<Filter.Operator, Duration> ages,
        Consumer<Entity> onRejected) {
    public static final RowBounds ALL = new RowBounds(null, Map.of(), Map.of(), row -> {});

    private static final long MAX_AGE_DAYS = 100_000;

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
        return new RowBounds(conditions == null ? more : conditions.and(more), keys, ages, onRejected);
    }

    public RowBounds with(Bound bound, String key) {
        Map<Bound, String> all = new HashMap<>(keys);
        all.put(bound, key);
        return new RowBounds(conditions, Map.copyOf(all), ages, onRejected);
    }

    public RowBounds reportingTo(Consumer<Entity> listener) {
        return new RowBounds(conditions, keys, ages, listener);
    }

    public RowBounds withAge(Filter.Operator operator, Duration age) {
        if (age.isNegative() || age.toDays() > MAX_AGE_DAYS) {
            throw new IllegalArgumentException("An age must be from zero to " + MAX_AGE_DAYS + " days, not " + age);
        }
        Map<Filter.Operator, Duration> all = new EnumMap<>(Filter.Operator.class);
        all.putAll(ages);
        all.put(operator, age);
        return new RowBounds(conditions, keys, Collections.unmodifiableMap(all), onRejected);
    }

    /** The same with its ages turned into conditions on the Timestamp. */
    RowBounds startingAt(Instant start) {
        RowBounds fixed = new RowBounds(conditions, keys, Map.of(), onRejected);
        for (Map.Entry<Filter.Operator, Duration> age : ages.entrySet()) {
            Filter filter = Filter.compare(
                    "Timestamp", age.getKey(), start.minus(age.getValue()).truncatedTo(ChronoUnit.MILLIS));
            fixed = fixed.with(new Conditions(filter, filter, filter.toOData()));
        }
        return fixed;
    }

    RowBounds keysAlone() {
        return new RowBounds(null, keys, Map.of(), onRejected);
    }

    public boolean isAll() {
        return conditions == null && keys.isEmpty() && ages.isEmpty();
    }

    Predicate<Entity> keyTest() {
        KeyRange partitions = partitions();
        KeyRange rows = rowKeys();
        return row -> partitions.contains(row.partitionKey()) && rows.contains(row.rowKey());
    }

    private KeyRange partitions() {
        KeyRange range = range(Bound.PARTITION_PREFIX, Bound.PARTITION_FROM, Bound.PARTITION_UNTIL);
        String partition = keys.get(Bound.PARTITION);
        return partition == null ? range : range.intersect(KeyRange.equalTo(Keys.requireLegal(partition)));
    }

    private KeyRange rowKeys() {
        return range(Bound.ROW_PREFIX, Bound.ROW_FROM, Bound.ROW_UNTIL);
    }

    public Query<Entity> query(Table table) {
        if (!ages.isEmpty()) return startingAt(Instant.now()).query(table);
        Query<Entity> query = table.query().partitions(partitions()).rowKeys(rowKeys());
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
