package dev.tablewalk.mapper.internal.query;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.mapper.internal.convert.IndexValues;
import dev.tablewalk.mapper.internal.model.AttributeSpec;
import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.IndexKeys;
import dev.tablewalk.mapper.internal.model.IndexMapping;
import dev.tablewalk.mapper.internal.model.IndexRecords;
import dev.tablewalk.mapper.internal.model.IndexedField;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Filter;
import dev.tablewalk.spi.IndexEntry;
import dev.tablewalk.spi.IndexRecord;
import dev.tablewalk.spi.Lookup;
import dev.tablewalk.spi.RowTest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A lookup by an index: the conditions that the index answers, and the range of entries that holds their rows. Immutable. */
public final class IndexLookup implements Lookup {
    private final String table;
    private final SchemaMapping<?> schema;
    private final IndexMapping index;

    /** The spellings of the first fields, which are fixed. */
    private final List<String> fixed = new ArrayList<>();

    /** The comparisons on the field after those. */
    private final List<Map.Entry<Filter.Operator, String>> bounds = new ArrayList<>();

    private final List<Filter> rest;

    /** For an index within a partition: the values of the partition key's first fields. */
    private final List<Object> partition = new ArrayList<>();

    private IndexLookup(String table, SchemaMapping<?> schema, IndexMapping index, Filter filter) {
        this.table = table;
        this.schema = schema;
        this.index = index;
        rest = new ArrayList<>(filter.conjuncts());
        for (IndexedField field : index.fields()) {
            Filter.Comparison equal = take(field.names(), Set.of(Filter.Operator.EQ));
            if (equal == null) break;
            fixed.add(field.spell(equal.value()));
        }
        Set<Filter.Operator> ranges =
                Set.of(Filter.Operator.GE, Filter.Operator.GT, Filter.Operator.LE, Filter.Operator.LT);
        IndexedField next = isWhole() ? null : index.fields().get(fixed.size());
        for (Filter.Comparison bound;
                next != null && next.values().ordered() && (bound = take(next.names(), ranges)) != null; ) {
            bounds.add(Map.entry(bound.operator(), next.spell(bound.value())));
        }
        for (AttributeSpec field : isOfMarkers() ? schema.partitionKey().fields() : List.<AttributeSpec>of()) {
            filter.conjuncts().stream()
                    .flatMap(part ->
                            Stream.ofNullable(comparing(part, List.of(field.name()), Set.of(Filter.Operator.EQ))))
                    .findFirst()
                    .ifPresent(equal -> {
                        partition.add(equal.value());
                        rest.remove(equal);
                    });
        }
    }

    /** Chooses the index that answers most of the filter. */
    public static IndexLookup of(String table, SchemaMapping<?> schema, Filter filter) {
        return schema.indexes().stream()
                .map(index -> new IndexLookup(table, schema, index, filter))
                .filter(IndexLookup::findsEveryRow)
                .max(Comparator.comparing(IndexLookup::findsOneRow)
                        .thenComparing(lookup -> lookup.fixed.size())
                        .thenComparing(lookup -> lookup.bounds.size()))
                .orElseThrow(() -> noIndex(schema, filter));
    }

    /** The message names the fields and not the values, which may be personal. */
    private static IllegalArgumentException noIndex(SchemaMapping<?> schema, Filter filter) {
        return new IllegalArgumentException("No index of " + schema.type().getSimpleName() + " answers a lookup by "
                + new TreeSet<>(RowTest.of(filter).columns()) + ". Its indexes are on "
                + schema.indexes().stream()
                        .map(index ->
                                index.fields().stream().map(IndexedField::path).toList())
                        .toList()
                + ". A lookup fixes an index's first fields with eq, and may give a range for the next if its type is ordered. It must also fix a collection's"
                + " element, name every field of a unique index, and give the partition for one that is unique in it. Any kind with those fields must"
                + " declare the index");
    }

    private Filter.@Nullable Comparison take(List<String> names, Set<Filter.Operator> operators) {
        for (Filter part : rest) {
            Filter.Comparison found = comparing(part, names, operators);
            if (found == null) continue;
            rest.remove(part);
            return found;
        }
        return null;
    }

    private static Filter.@Nullable Comparison comparing(
            Filter filter, List<String> names, Set<Filter.Operator> operators) {
        return filter instanceof Filter.Comparison test
                        && names.contains(test.property())
                        && operators.contains(test.operator())
                ? test
                : null;
    }

    private boolean isWhole() {
        return fixed.size() == index.fields().size();
    }

    private boolean isOfMarkers() {
        return index.keys().kind() == IndexEntry.Kind.IN_PARTITION;
    }

    public boolean findsOneRow() {
        return index.isUnique() && isWhole();
    }

    /** Whether each row that meets the conditions has exactly one entry in the range. */
    private boolean findsEveryRow() {
        int named = fixed.size() + (bounds.isEmpty() ? 0 : 1);
        return named >= (index.isUnique() ? index.fields().size() : 1)
                && index.fields().stream().skip(fixed.size()).noneMatch(IndexedField::isCollection)
                && (!isOfMarkers()
                        || partition.size() == schema.partitionKey().fields().size())
                && schema.mappings().stream()
                        .allMatch(kind -> keeps(kind)
                                || !index.fields().stream().limit(named).allMatch(field -> has(kind, field)));
    }

    private boolean keeps(ClassMapping kind) {
        return kind.indexes().stream().anyMatch(own -> own.definition().equals(index.definition()));
    }

    private static boolean has(ClassMapping kind, IndexedField field) {
        return FieldNames.column(field.path(), kind).isPresent()
                || kind.attributes().stream().anyMatch(own -> own.name().equals(field.path()));
    }

    /** The entries to read. */
    public Query<Entity> entries(Table rows) {
        IndexKeys keys = index.keys();
        String start = keys.start(fixed);
        KeyRange range = findsOneRow() ? KeyRange.equalTo(start) : KeyRange.prefix(start);
        for (Map.Entry<Filter.Operator, String> bound : bounds) {
            range = range.intersect(keys.range(fixed, bound.getKey(), bound.getValue()));
        }
        if (isOfMarkers()) {
            return rows.query()
                    .partition(schema.partitionKey().encode(partition))
                    .rowKeys(range);
        }
        Query<Entity> entries = rows.indexTable().query().rowKeys(range);
        if (!fixed.isEmpty()) return entries.partition(keys.partitionOf(fixed.get(0)));
        return rows.isSorted()
                ? entries.mergePartitions(keys.partitions())
                : entries.partitions(KeyRange.prefix(keys.id()));
    }

    /** The conditions that the index does not answer. */
    public Optional<Filter> rest() {
        return rest.stream().reduce(Filter::and);
    }

    @Override
    public String table() {
        return table;
    }

    @Override
    public Set<String> columns() {
        return Set.copyOf(index.columns());
    }

    /** A class with other prefixes in its keys may share the index. */
    @Override
    public @Nullable EntityKey rowOf(Entity entry) {
        EntityKey row = IndexEntry.ownerOf(entry);
        boolean ours = row != null
                && schema.partitionKey().all().contains(row.partitionKey())
                && schema.mappings().stream()
                        .anyMatch(kind -> kind.rowKey().all().contains(row.rowKey()));
        return ours ? row : null;
    }

    @Override
    public boolean isEntryOf(Entity entry, Entity row) {
        if (!index.mayHold(row, entry.key())) return false;
        if (bounds.isEmpty() || !index.canRead(row)) return true;
        IndexedField ranged = index.fields().get(fixed.size());
        String spelling = ranged.spellings(row).get(0);
        return !(ranged.values().family().equals("number") && spelling.equals(IndexValues.NOT_A_NUMBER))
                && bounds.stream()
                        .allMatch(bound -> Translation.holds(bound.getKey(), spelling.compareTo(bound.getValue())));
    }

    @Override
    public Optional<Fallback> fallback(List<IndexRecord> records) {
        if (schema.mappings().stream()
                .filter(this::keeps)
                .allMatch(kind -> IndexRecords.isReady(IndexRecords.of(kind, index), records))) {
            return Optional.empty();
        }
        boolean suspended = records.stream()
                .anyMatch(record ->
                        record.definition().equals(index.definition()) && record.is(IndexRecord.State.SUSPENDED));
        throw new IllegalStateException(
                "The index " + index.name() + " of table " + table
                        + (suspended
                                ? " is suspended, because rows were written without it."
                                : " is not built, or its table " + IndexRecord.tableOf(table) + " cannot be read.")
                        + " A lookup could miss rows. Once every program that writes them declares the index, run indexes().build()");
    }
}
