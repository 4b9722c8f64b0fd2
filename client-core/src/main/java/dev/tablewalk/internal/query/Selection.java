package dev.tablewalk.internal.query;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.text.Envelope;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Filter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Which rows and columns a query wants. Conditions on the keys are kept as ranges, however they were given, so that
 * they merge with each other and with the bounds of a scan.
 *
 * @param conditions all else that must hold, or null for nothing
 * @param select the $select text, or null for all columns
 */
public record Selection(
        String table,
        KeyRange partitions,
        KeyRange rows,
        @Nullable Filter conditions,
        @Nullable String select) {
    public static final String KEYS = "PartitionKey,RowKey";

    public static Selection of(String table) {
        return new Selection(table, KeyRange.all(), KeyRange.all(), null, null);
    }

    public static String select(Collection<String> properties) {
        Set<String> names = new LinkedHashSet<>(ServiceLimits.SYSTEM_PROPERTIES);
        for (String name : properties) {
            if (!Text.isIdentifier(name)) {
                throw new IllegalArgumentException(
                        "Cannot select " + Text.quote(name) + ": it is not a legal property name");
            }
            names.add(name);
        }
        int own = names.size() - ServiceLimits.SYSTEM_PROPERTIES.size();
        if (own > ServiceLimits.MAX_PROPERTIES) {
            throw new IllegalArgumentException(
                    "A query selects at most " + ServiceLimits.MAX_PROPERTIES + " properties, not " + own);
        }
        return String.join(",", names);
    }

    public Selection partitions(KeyRange range) {
        return new Selection(table, partitions.intersect(range), rows, conditions, select);
    }

    public Selection rows(KeyRange range) {
        return new Selection(table, partitions, rows.intersect(range), conditions, select);
    }

    public Selection within(KeyBounds bounds) {
        return partitions(bounds.partitions()).rows(bounds.rows());
    }

    public Selection columns(String names) {
        return new Selection(table, partitions, rows, conditions, names);
    }

    public Selection keysOnly() {
        return columns(KEYS);
    }

    public Selection where(Filter filter) {
        // Spelling it out now reports a bad name or value where it was given.
        filter.toOData();
        Selection result = this;
        Filter rest = conditions;
        for (Filter part : filter.conjuncts()) {
            KeyRange onPartitions = range(part, "PartitionKey");
            KeyRange onRows = range(part, "RowKey");
            if (onPartitions != null) {
                result = result.partitions(onPartitions);
            } else if (onRows != null) {
                result = result.rows(onRows);
            } else {
                rest = rest == null ? part : rest.and(part);
            }
        }
        return new Selection(table, result.partitions, result.rows, rest, select);
    }

    private static @Nullable KeyRange range(Filter filter, String key) {
        if (!(filter instanceof Filter.Comparison c && c.property().equals(key) && c.value() instanceof String value)) {
            return null;
        }
        return switch (c.operator()) {
            case EQ -> KeyRange.equalTo(value);
            case GE -> KeyRange.from(value);
            case GT -> KeyRange.after(value);
            case LE -> KeyRange.through(value);
            case LT -> KeyRange.until(value);
            case NE -> null;
        };
    }

    /** Throws an IllegalArgumentException if the filter has too many comparisons. */
    public PreparedQuery prepare() {
        int count = comparisons();
        if (count > ServiceLimits.MAX_COMPARISONS) {
            throw new IllegalArgumentException(
                    "The query has " + count + " comparisons, key bounds included, and the service allows 15;"
                            + " split it, or test the rest in your own code");
        }
        String text = text();
        return new PreparedQuery(table, text.isEmpty() ? null : text, select);
    }

    public int comparisons() {
        return bounds().size() + (conditions == null ? 0 : conditions.comparisonCount());
    }

    /** Canonical: the same conditions in another order give the same text. */
    String text() {
        List<String> parts = new ArrayList<>();
        for (Filter bound : bounds()) parts.add(bound.toOData());
        Set<String> others = new TreeSet<>();
        if (conditions != null) conditions.conjuncts().forEach(condition -> others.add(condition.toOData()));
        parts.addAll(others);
        return String.join(" and ", parts);
    }

    private List<Filter> bounds() {
        List<Filter> bounds = new ArrayList<>();
        Filter.within("PartitionKey", partitions).ifPresent(filter -> bounds.addAll(filter.conjuncts()));
        Filter.within("RowKey", rows).ifPresent(filter -> bounds.addAll(filter.conjuncts()));
        return bounds;
    }

    /** Stored in cursors and checkpoints, so neither this nor {@link #text()} may change without a new format. */
    public long fingerprint(List<String> context) {
        Envelope.Writer fields =
                new Envelope.Writer(1).putString(table.toLowerCase(Locale.ROOT)).putString(text());
        context.forEach(fields::putString);
        return ByteBuffer.wrap(DigestUtils.sha256(fields.finish())).getLong();
    }

    /** Whether a scan's bounds fit beside the conditions: two on the partitions and the query's own on the rows, or three in one partition. */
    public boolean hasRoomForBounds() {
        int onRows = Filter.within("RowKey", rows).map(Filter::comparisonCount).orElse(0);
        return comparisons() - bounds().size() + Math.max(3, 2 + onRows) <= ServiceLimits.MAX_COMPARISONS;
    }
}
