package dev.tablewalk.mapper;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.CopyRows;
import dev.tablewalk.mapper.internal.model.KeyLayout;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.mapper.internal.query.MappedRows;
import dev.tablewalk.mapper.internal.write.PlanRunner;
import dev.tablewalk.mapper.internal.write.WriteAction;
import dev.tablewalk.mapper.internal.write.WritePlanner;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.StaleEntityException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Table} in terms of your own class. Immutable and thread-safe; it throws what Table throws, and
 * {@link EntityDataException} for a row that does not fit the class.
 *
 * <p>Keys are given as the values of the key fields, the partition's first; a key of several parts may also be one
 * List. Properties that the class does not know survive every write but {@link #overwrite}. A write is one request,
 * and one more to read the row first if it must remove a null field's property, or the class has copies or a kind.
 */
public final class MappedTable<T> {
    private final Table table;
    private final EntitySchema<T> schema;
    private final SchemaMapping<T> mapping;
    private final WritePlanner<T> planner;
    private final @Nullable BiConsumer<Entity, EntityDataException> badRows;

    private MappedTable(
            Table table, EntitySchema<T> schema, @Nullable BiConsumer<Entity, EntityDataException> badRows) {
        this.table = table;
        this.schema = schema;
        this.mapping = schema.mapping();
        this.planner = new WritePlanner<>(table, mapping);
        this.badRows = badRows;
    }

    /**
     * Maps a table to an annotated class. Sends nothing.
     *
     * @throws IllegalArgumentException listing all that is wrong with the class
     */
    public static <T> MappedTable<T> of(Table table, Class<T> type) {
        return of(table, EntitySchema.of(type));
    }

    /** Maps a table by a schema. Sends nothing. */
    public static <T> MappedTable<T> of(Table table, EntitySchema<T> schema) {
        return new MappedTable<>(table, schema, null);
    }

    /** The table itself: to delete or administer it, or to reach its stored rows. */
    public Table table() {
        return table;
    }

    /** See {@link Table#create()}. */
    public void create() {
        table.create();
    }

    /** See {@link Table#createIfMissing()}. */
    public boolean createIfMissing() {
        return table.createIfMissing();
    }

    /** See {@link Table#exists()}. */
    public boolean exists() {
        return table.exists();
    }

    /** The same, with a limit on the time of each whole call; see {@link Table#withTimeout}. */
    public MappedTable<T> withTimeout(Duration timeout) {
        return new MappedTable<>(table.withTimeout(timeout), schema, badRows);
    }

    /** How objects become rows. */
    public EntitySchema<T> schema() {
        return schema;
    }

    /** The same table, but its queries give the rows that do not fit to a handler and go on. Scans call it from several threads. */
    public MappedTable<T> onBadRow(BiConsumer<Entity, EntityDataException> handler) {
        return new MappedTable<>(table, schema, requireNonNull(handler));
    }

    /** The object with these keys; empty if there is no such row, or it is of another kind. */
    public Optional<T> get(Object... keyParts) {
        return read(key(keyParts)).map(schema::fromEntity);
    }

    /** Adds a row; see {@link Table#insert}. */
    public String insert(T object) {
        return write(MappedWrite.insert(object));
    }

    /** Adds a row, or does what {@link #replace} does whatever the stored version. */
    public String upsert(T object) {
        return write(MappedWrite.upsert(object));
    }

    /** Adds a row, or does what {@link #merge} does whatever the stored version. */
    public String upsertMerge(T object) {
        return write(MappedWrite.upsertMerge(object));
    }

    /**
     * Lays the object over its row: sets its fields, removes those that are null, and keeps all other properties.
     *
     * @throws StaleEntityException if the row no longer has the object's {@link ETag}; the ETag {@code *} takes any
     */
    public String replace(T object) {
        return write(MappedWrite.replace(object));
    }

    /** Like {@link #replace}, but a null field leaves its property as it is. */
    public String merge(T object) {
        return write(MappedWrite.merge(object));
    }

    /**
     * Makes the row hold this object and nothing else, erasing properties that the class does not know. With an ETag it
     * has the conditions of {@link #replace}; without one it adds the row or overwrites any version.
     */
    public String overwrite(T object) {
        return write(MappedWrite.overwrite(object));
    }

    /** Removes the row, on the conditions of {@link #replace}. */
    public void delete(T object) {
        write(MappedWrite.delete(object));
    }

    /** Removes whichever version of the row is stored. False means that there was none of this kind. */
    public boolean deleteIfExists(Object... keyParts) {
        EntityKey key = key(keyParts);
        if (!mapping.hasCopies() && mapping.mappings().get(0).kind() == null) {
            return table.deleteIfExists(key.partitionKey(), key.rowKey());
        }
        return !PlanRunner.run(
                        table,
                        () -> read(key).map(stored -> planner.delete(stored, true)).stream()
                                .toList())
                .isEmpty();
    }

    /** Carries out a write of any kind, and returns the new ETag. */
    public String write(MappedWrite<? extends T> write) {
        return transact(List.of(write)).get(0);
    }

    /** All the writes or none; see {@link Table#transact}. Copies count toward its 100 writes. */
    public List<String> transact(List<? extends MappedWrite<? extends T>> writes) {
        return PlanRunner.run(
                table,
                () -> writes.stream()
                        .map(write -> planner.plan(write.action, write.object))
                        .toList());
    }

    /**
     * Reads, changes and {@link #replace replaces} an object, as {@link Table#update} does. The class needs no ETag.
     *
     * @return what was written, with its new ETag
     */
    public T update(Object partitionKey, Object rowKey, UnaryOperator<T> change) {
        EntityKey key = key(partitionKey, rowKey);
        AtomicReference<Entity> written = new AtomicReference<>();
        List<String> etags = PlanRunner.run(table, () -> {
            Entity stored = read(key).orElseThrow(() -> planner.notFound(key));
            T changed = requireNonNull(
                    change.apply(schema.fromEntity(stored)), "The function given to update returned null");
            EntityKey moved = mapping.mappingOf(changed).writeUnchecked(changed).key();
            if (!moved.equals(key)) {
                throw new IllegalArgumentException("An update cannot move row " + key + " to " + moved
                        + "; insert the new row and delete the old one");
            }
            WritePlanner.Plan plan = planner.over(
                    stored, WriteAction.REPLACE, changed, stored.etag().orElse(null), true);
            written.set(plan.row().entity());
            return List.of(plan);
        });
        return schema.fromEntity(requireNonNull(written.get()).withEtag(etags.get(0)));
    }

    /**
     * All the objects, lazily. Filters and selections on it may name fields or stored properties; they are checked
     * against the class, and values take the stored type.
     */
    public Query<T> query() {
        return mapped(table.query().partitions(mapping.partitionKey().all()), false);
    }

    /** Starts a writer for any number of rows; give it {@code schema().toEntity(object)}. It knows nothing of copies, so a class with copies is refused. */
    public BulkWriter.Builder bulk() {
        if (mapping.hasCopies()) {
            throw new UnsupportedOperationException("A bulk writer cannot keep the copies of "
                    + schema.type().getSimpleName() + " in step; use transact");
        }
        return table.bulk();
    }

    /** One partition. With only the first parts of its key, all the partitions that start with them. */
    public Partition<T> partition(Object... keyParts) {
        return new Partition<>(
                this,
                table.query().partitions(mapping.partitionKey().startingWith(flatten(keyParts))),
                null,
                List.of());
    }

    /** Several partitions, merged by row key; see {@link Query#mergePartitions(Collection)}. */
    public Partition<T> mergePartitions(Collection<?> partitionKeys) {
        return mergePartitions(partitionKeys, 8);
    }

    /** The same, with this many requests at a time. */
    public Partition<T> mergePartitions(Collection<?> partitionKeys, int concurrency) {
        List<String> keys = partitionKeys.stream()
                .map(key -> mapping.partitionKey().encode(flatten(key)))
                .toList();
        return new Partition<>(this, table.query().mergePartitions(keys, concurrency), null, List.of());
    }

    /**
     * The table's partition keys, decoded; see {@link Table#partitionKeys()}.
     *
     * @param type the class of the key field, or List if there are several
     */
    public <K> Iterable<K> partitionKeys(Class<K> type) {
        KeyLayout layout = mapping.partitionKey();
        Class<?> actual = layout.fields().size() == 1 ? layout.fields().get(0).boxedType() : List.class;
        if (!type.isAssignableFrom(actual)) {
            throw new IllegalArgumentException(
                    "The key " + layout + " is a " + actual.getName() + ", not a " + type.getName());
        }
        return () -> {
            Stream<String> keys = StreamSupport.stream(table.partitionKeys().spliterator(), false);
            return keys.filter(layout.all()::contains)
                    .map(key -> ClassMapping.decode(new EntityKey(key, ""), "PartitionKey", layout, key))
                    .map(parts -> type.cast(parts.size() == 1 ? parts.get(0) : parts))
                    .iterator();
        };
    }

    private Optional<Entity> read(EntityKey key) {
        return table.get(key.partitionKey(), key.rowKey())
                .filter(row -> !CopyRows.isCopy(row.rowKey())
                        && (mapping.isFamily() || mapping.mappings().get(0).owns(row)));
    }

    private EntityKey key(Object... keyParts) {
        List<?> parts = flatten(keyParts);
        KeyLayout partition = mapping.partitionKey();
        KeyLayout row = mapping.rowKey(null);
        int split = partition.fields().size();
        if (parts.size() != split + row.fields().size()) {
            throw new IllegalArgumentException(
                    "A row is found by " + partition + " and " + row + ", but got " + Text.quote(parts));
        }
        return new EntityKey(partition.encode(parts.subList(0, split)), row.encode(parts.subList(split, parts.size())));
    }

    static List<?> flatten(Object... parts) {
        return Stream.of(parts)
                .flatMap(part -> part instanceof List<?> list ? list.stream() : Stream.of(part))
                .toList();
    }

    /** Narrows stored rows to this class's originals, or else takes them for copies. */
    Query<T> mapped(Query<Entity> rows, boolean copies) {
        return new MappedRows<>(mapping, copies, badRows).over(rows);
    }

    @Override
    public String toString() {
        return table + " as " + schema.type().getSimpleName();
    }
}
