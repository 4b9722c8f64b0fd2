package dev.tablewalk.transfer.internal.job;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.spi.RowDecoder;
import dev.tablewalk.spi.Texts;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAmount;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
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
        Map<Filter.Operator, TemporalAmount> ages,
        Consumer<Entity> onRejected) {
    public static final RowBounds ALL = new RowBounds(null, Map.of(), Map.of(), row -> {});

    private static final long MAX_AGE_DAYS = 100_000;

    public enum Bound {
        PARTITION("PartitionKey is"),
        PARTITION_PREFIX("PartitionKey starts with"),
        PARTITION_FROM("PartitionKey is at least"),
        PARTITION_UNTIL("PartitionKey is before"),
        ROW_PREFIX("RowKey starts with"),
        ROW_FROM("RowKey is at least"),
        ROW_UNTIL("RowKey is before");

        private final String words;

        Bound(String words) {
            this.words = words;
        }
    }

    /**
     * A filter, with the forms of it that checkpoints are tied to.
     *
     * @param unparsed the same with OData text left raw, for a scan's checkpoint
     * @param text for a job's checkpoint
     */
    public record Conditions(Filter filter, Filter unparsed, String text) {
        public Conditions and(Conditions other) {
            Filter both = unparsed.and(other.unparsed);
            return new Conditions(filter.and(other.filter), both, both.toOData());
        }
    }

    private record StoredRows(Conditions conditions, Consumer<Entity> listener) implements RowDecoder<Entity> {
        @Override
        public Entity map(Entity row) {
            return row;
        }

        @Override
        public Filter fingerprinted(Filter given, Filter stored) {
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

    public RowBounds withAge(Filter.Operator operator, TemporalAmount age) {
        boolean sound = age instanceof Period period
                ? !period.isNegative() && period.toTotalMonths() * 31 + period.get(ChronoUnit.DAYS) <= MAX_AGE_DAYS
                : !Duration.from(age).isNegative() && Duration.from(age).toDays() <= MAX_AGE_DAYS;
        if (!sound) {
            throw new IllegalArgumentException("An age must be from zero to " + MAX_AGE_DAYS + " days, not " + age);
        }
        Map<Filter.Operator, TemporalAmount> all = new EnumMap<>(Filter.Operator.class);
        all.putAll(ages);
        all.put(operator, age);
        return new RowBounds(conditions, keys, Collections.unmodifiableMap(all), onRejected);
    }

    /** The same with its ages turned into conditions on the Timestamp. */
    public RowBounds startingAt(Instant start) {
        RowBounds fixed = new RowBounds(conditions, keys, Map.of(), onRejected);
        for (Map.Entry<Filter.Operator, TemporalAmount> age : ages.entrySet()) {
            Filter filter = Filter.compare("Timestamp", age.getKey(), cutoff(start, age.getValue()));
            fixed = fixed.with(new Conditions(filter, filter, filter.toOData()));
        }
        return fixed;
    }

    private static Instant cutoff(Instant start, TemporalAmount age) {
        return start.atOffset(ZoneOffset.UTC).minus(age).toInstant().truncatedTo(ChronoUnit.MILLIS);
    }

    /** For a job that deletes or overwrites rows. An empty prefix takes every row, and an empty key is seldom meant. */
    public void requireSoundBounds() {
        for (Bound bound : Bound.values()) {
            if (!"".equals(keys.get(bound))) continue;
            throw new JobProblem(
                    Reason.EMPTY_BOUND,
                    "The job was given an empty text for \"" + bound.words + "\". Is a variable unset? "
                            + (bound == Bound.PARTITION
                                    ? "For the partition whose key is empty, give the filter PartitionKey eq ''"
                                    : "For no such bound, leave it out"));
        }
        if (areSwapped(Bound.PARTITION_FROM, Bound.PARTITION_UNTIL) || areSwapped(Bound.ROW_FROM, Bound.ROW_UNTIL)) {
            throw new JobProblem(
                    Reason.EMPTY_BOUND,
                    "No key can meet all of the job's bounds: " + keysAlone().describe(Instant.EPOCH)
                            + ". Are two of them swapped?");
        }
    }

    private boolean areSwapped(Bound from, Bound until) {
        String first = keys.get(from);
        String end = keys.get(until);
        return first != null && end != null && first.compareTo(end) > 0;
    }

    /** In words, for a job that begins at this time. */
    public String describe(Instant start) {
        StringJoiner text = new StringJoiner(", ", "the rows where ", "").setEmptyValue("every row");
        new TreeMap<>(keys).forEach((bound, key) -> text.add(bound.words + " " + Texts.quote(key)));
        if (conditions != null) text.add(Texts.printable(conditions.text, 500));
        ages.forEach((operator, age) ->
                text.add("the last write was " + (operator == Filter.Operator.LT ? "before " : "at or after ")
                        + cutoff(start, age).truncatedTo(ChronoUnit.SECONDS)));
        return text.toString();
    }

    public RowBounds keysAlone() {
        return new RowBounds(null, keys, Map.of(), onRejected);
    }

    public boolean isAll() {
        return conditions == null && keys.isEmpty() && ages.isEmpty();
    }

    /** Whether it takes every row of the partitions that it takes, and so a row's copies with the row. */
    public boolean takesWholePartitions() {
        return conditions == null && ages.isEmpty() && rowKeys().equals(KeyRange.all());
    }

    public Predicate<Entity> keyTest() {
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
                : query.through(new StoredRows(conditions, onRejected)).where(conditions.filter);
    }

    private KeyRange range(Bound prefix, Bound from, Bound until) {
        // A lone bound stays the same object, since a query knows an empty prefix by that.
        return Stream.of(
                        Optional.ofNullable(keys.get(prefix)).map(KeyRange::prefix),
                        Optional.ofNullable(keys.get(from)).map(KeyRange::from),
                        Optional.ofNullable(keys.get(until)).map(KeyRange::until))
                .flatMap(Optional::stream)
                .reduce(KeyRange::intersect)
                .orElse(KeyRange.all());
    }
}
