package dev.tablewalk.internal.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.http.Dialect;
import dev.tablewalk.internal.filter.Conditions;
import dev.tablewalk.internal.filter.RowCheck;
import dev.tablewalk.internal.filter.TextOrder;
import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.text.Envelope;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.spi.IndexEntry;
import dev.tablewalk.spi.Lookup;
import dev.tablewalk.spi.RowTest;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Which rows and columns a query wants. Conditions on the keys are kept as ranges, however they were given, so that they
 * merge with each other and with the bounds of a scan.
 *
 * @param conditions all else that must hold
 * @param select the columns that the caller chose, as $select text, or null for all
 * @param fingerprinted the selection that stored cursors are tied to, or null if that is this one
 * @param lookup if not null, the table and the ranges are those of its entries, and the conditions and columns those of their rows
 * @param cuts the bounds that divide a read and were not asked for. Whatever the service's order, the parts cover the whole, so these are sent as they are
 */
public record Selection(
        String table,
        KeyRange partitions,
        KeyRange rows,
        Conditions conditions,
        @Nullable String select,
        @Nullable Selection fingerprinted,
        @Nullable Lookup lookup,
        Set<String> cuts) {
    public static final String KEYS = "PartitionKey,RowKey";

    /** The keys alone, or whatever else has no conditions, are asked for in the same way on every service. */
    public static Selection of(String table) {
        return of(table, Dialect.STORAGE);
    }

    public static Selection of(String table, Dialect dialect) {
        return new Selection(
                table, KeyRange.all(), KeyRange.all(), Conditions.none(dialect), null, null, null, Set.of());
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
        return new Selection(
                table,
                partitions.intersect(range),
                rows,
                conditions,
                select,
                fingerprinted == null ? null : fingerprinted.partitions(range),
                lookup,
                cuts);
    }

    public Selection rows(KeyRange range) {
        return new Selection(
                table,
                partitions,
                rows.intersect(range),
                conditions,
                select,
                fingerprinted == null ? null : fingerprinted.rows(range),
                lookup,
                cuts);
    }

    public Selection within(KeyBounds bounds) {
        Selection part = partitions(bounds.partitions()).rows(bounds.rows());
        Set<String> added = part.boundingKeys();
        added.removeAll(boundingKeys());
        added.addAll(cuts);
        return new Selection(table, part.partitions, part.rows, conditions, select, part.fingerprinted, lookup, added);
    }

    private Set<String> boundingKeys() {
        return Stream.of(partitions.lower(), partitions.upper(), rows.lower(), rows.upper())
                .flatMap(Optional::stream)
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** The partitions to read one by one, in order, or null if the range of them is read whole. */
    public @Nullable List<String> listedPartitions() {
        if (!listsPartitions()) return null;
        NavigableSet<String> all = requireNonNull(conditions.partitions());
        List<String> keys = all.tailSet(partitions.lower().orElse("")).stream()
                .dropWhile(key -> partitions.lower().equals(Optional.of(key)) && !partitions.contains(key))
                .takeWhile(partitions::contains)
                .toList();
        // Even for no partitions a request is made, so that a missing table is noticed.
        return keys.isEmpty() ? List.of("") : keys;
    }

    public boolean listsPartitions() {
        return conditions.partitions() != null
                && partitions.single().isEmpty()
                && !partitions.isEmpty()
                && lists("PartitionKey")
                && hasRoomForBounds();
    }

    /** Whether it may have rows in this partition. */
    boolean reaches(String partition) {
        Set<String> listed = lists("PartitionKey") ? conditions.partitions() : null;
        return partitions.contains(partition) && (listed == null || listed.contains(partition));
    }

    /** Null is all of them. */
    public Selection columns(@Nullable String names) {
        return new Selection(table, partitions, rows, conditions, names, fingerprinted, lookup, cuts);
    }

    public Selection keysOnly() {
        return columns(KEYS);
    }

    /** The same ranges as the entries of a lookup. */
    public Selection lookingUp(Lookup through) {
        RowTest needed = new RowTest(row -> true, through.columns());
        return new Selection(table, partitions, rows, conditions.and(needed), select, fingerprinted, through, cuts);
    }

    Selection entries(Dialect dialect) {
        if (lookup == null) return this;
        // Of a copy, only the key is needed.
        Selection entries =
                of(table, dialect).partitions(partitions).rows(rows).columns(lookup.goesByCopies() ? KEYS : null);
        List<String> listed = listedPartitions();
        return listed == null ? entries : entries.where(Filter.in("PartitionKey", listed));
    }

    /** Whether a range of this key of the rows is also one of what is listed. */
    public boolean lists(String key) {
        return lookup == null || (key.equals("PartitionKey") && lookup.table().equals(table));
    }

    public Selection testing(RowTest test) {
        return new Selection(table, partitions, rows, conditions.and(test), select, fingerprinted, lookup, cuts);
    }

    public Selection watching(Conditions.Watch watch) {
        return new Selection(table, partitions, rows, conditions.watching(watch), select, fingerprinted, lookup, cuts);
    }

    public Selection reportingTo(Consumer<Entity> onRejected) {
        return new Selection(
                table, partitions, rows, conditions.reportingTo(onRejected), select, fingerprinted, lookup, cuts);
    }

    /** Adds a filter. Cursors are tied to the second form of it, which is usually the same. */
    public Selection where(Filter given, Filter forFingerprint) {
        Filter filter = lookup == null ? given : checkable(given);
        Selection narrowed = where(filter);
        if (fingerprinted == null && filter.equals(forFingerprint)) return narrowed;
        return new Selection(
                table,
                narrowed.partitions,
                narrowed.rows,
                narrowed.conditions,
                select,
                requireNonNullElse(fingerprinted, this).where(forFingerprint),
                lookup,
                cuts);
    }

    /** A lookup's rows are read one by one, so the client must evaluate all its conditions. */
    private static Filter checkable(Filter filter) {
        if (filter.leaves().stream().allMatch(Filter.Comparison.class::isInstance)) return filter;
        try {
            return Filter.parse(filter.toOData());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "A lookup takes only the filters that Filter.parse can read. " + e.getMessage(), e);
        }
    }

    private Selection where(Filter filter) {
        // Spelling it out now reports a bad name or value where it was given.
        filter.toOData();
        KeyRange newPartitions = partitions;
        KeyRange newRows = rows;
        Conditions rest = conditions;
        for (Filter part : filter.conjuncts()) {
            KeyRange onPartitions = range(part, "PartitionKey");
            KeyRange onRows = range(part, "RowKey");
            if (onPartitions != null) {
                newPartitions = newPartitions.intersect(onPartitions);
            } else if (onRows != null) {
                newRows = newRows.intersect(onRows);
            } else {
                rest = rest.and(part);
            }
        }
        return new Selection(table, newPartitions, newRows, rest, select, null, lookup, cuts);
    }

    private @Nullable KeyRange range(Filter filter, String key) {
        return lists(key)
                        && filter instanceof Filter.Comparison test
                        && test.property().equals(key)
                ? TextOrder.rangeOf(test.operator(), test.value())
                : null;
    }

    /** What to send. The rows that come back must pass {@link #check()}. */
    public PreparedQuery prepare() {
        KeyBounds asked = new KeyBounds(TextOrder.widen(partitions, cuts), TextOrder.widen(rows, cuts));
        // Only at a cut does another order do harm: the row might belong to a part that will not get it.
        KeyBounds possible = cuts.isEmpty() ? new KeyBounds(KeyRange.all(), KeyRange.all()) : asked;
        return new PreparedQuery(
                table,
                filter(asked, true),
                filter(asked, false),
                check().select(),
                !examinesExtraRows(),
                conditions.partitions() != null,
                new KeyBounds(partitions, rows),
                possible);
    }

    private @Nullable String filter(KeyBounds asked, boolean negatesAbsence) {
        List<String> parts = bounds(asked.partitions(), asked.rows());
        parts.addAll(conditions.clauses(ServiceLimits.MAX_COMPARISONS - parts.size(), negatesAbsence));
        return parts.isEmpty() ? null : String.join(" and ", parts);
    }

    /** A mapper behind the check. The tickets and markers of indexes are left out, unless the query asks for just those. */
    public <T> Function<Entity, @Nullable T> checking(Function<Entity, @Nullable T> mapper) {
        Function<Entity, @Nullable T> checked = check().<T>before(mapper);
        if (rows.lower().filter(key -> key.startsWith(IndexEntry.BOOKKEEPING)).isPresent()
                && rows.upper().isPresent()) return checked;
        return row -> row.rowKey().startsWith(IndexEntry.BOOKKEEPING) ? null : checked.apply(row);
    }

    public RowCheck check() {
        return conditions.check(select);
    }

    /** Whether the service must read rows that it does not return. */
    public boolean examinesExtraRows() {
        return conditions.testsRows()
                || (partitions.single().isEmpty() && !listsPartitions() && !rows.equals(KeyRange.all()));
    }

    /** Canonical: the same conditions in another order give the same text. */
    String text() {
        List<String> parts = bounds(partitions, rows);
        parts.addAll(conditions.texts());
        return String.join(" and ", parts);
    }

    private static List<String> bounds(KeyRange partitions, KeyRange rows) {
        return Stream.concat(Filter.within("PartitionKey", partitions).stream(), Filter.within("RowKey", rows).stream())
                .flatMap(filter -> filter.conjuncts().stream())
                .map(Filter::toOData)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** Stored in cursors and checkpoints, so neither this nor {@link #text()} may change without a new format. */
    public long fingerprint(List<String> context) {
        Envelope.Writer fields = new Envelope.Writer(1)
                .putString(table.toLowerCase(Locale.ROOT))
                .putString(requireNonNullElse(fingerprinted, this).text());
        context.forEach(fields::putString);
        return ByteBuffer.wrap(DigestUtils.sha256(fields.finish())).getLong();
    }

    /**
     * Whether a scan's bounds fit beside the raw conditions: two on the partitions and the query's own on the rows, or three
     * in one partition. Typed conditions make room for them.
     */
    public boolean hasRoomForBounds() {
        int onRows = Filter.within("RowKey", rows).map(Filter::comparisonCount).orElse(0);
        return conditions.rawComparisons() + Math.max(3, 2 + onRows) <= ServiceLimits.MAX_COMPARISONS;
    }
}
