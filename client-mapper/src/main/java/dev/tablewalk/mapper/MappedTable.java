package dev.tablewalk.mapper;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Query;
import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import dev.tablewalk.mapper.internal.model.ClassMapping;
import dev.tablewalk.mapper.internal.model.KeyLayout;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.mapper.internal.query.CopyLookup;
import dev.tablewalk.mapper.internal.query.FieldNames;
import dev.tablewalk.mapper.internal.query.IndexLookup;
import dev.tablewalk.mapper.internal.query.MappedRows;
import dev.tablewalk.mapper.internal.upkeep.UpkeepJob;
import dev.tablewalk.mapper.internal.write.IndexGuard;
import dev.tablewalk.mapper.internal.write.ObjectWriter;
import dev.tablewalk.mapper.internal.write.PendingRows;
import dev.tablewalk.mapper.internal.write.WriteAction;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityDataException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.UpdateResult;
import dev.tablewalk.spi.JobSettings;
import dev.tablewalk.spi.Lookup;
import dev.tablewalk.spi.Texts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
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
 * and one more to read the row first if it must remove a null field's property or keep a column's stored
 * type, or if the class has copies or a kind.
 *
 * <pre>{@code
 * MappedTable<Book> books = MappedTable.of(service.table("books"), Book.class);
 * books.insert(new Book("fiction", 42, "Emma"));
 * Optional<Book> emma = books.get("fiction", 42);
 * for (Book book : books.partition("fiction").query()) System.out.println(book);
 * }</pre>
 */
public final class MappedTable<T> {
    private final Table table;
    private final EntitySchema<T> schema;
    private final SchemaMapping<T> mapping;
    private final IndexGuard guard;
    private final ObjectWriter<T> writer;

    /** The fields that reads fetch, or none for all. */
    private final List<String> selected;

    private final @Nullable BiConsumer<Entity, EntityDataException> badRows;

    private MappedTable(
            Table table,
            EntitySchema<T> schema,
            @Nullable BiConsumer<Entity, EntityDataException> badRows,
            List<String> selected,
            IndexGuard guard) {
        this.guard = guard;
        this.selected = selected;
        this.table = table;
        this.schema = schema;
        this.mapping = schema.mapping();
        this.writer = new ObjectWriter<>(table, mapping, guard);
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
        return new MappedTable<>(table, schema, null, List.of(), new IndexGuard(schema.mapping()));
    }

    /** The table itself: to delete or administer it, or to reach its stored rows. */
    public Table table() {
        return table;
    }

    /** See {@link Table#create()}. It also creates the table of the class's indexes. */
    public void create() {
        table.create();
        guard.onStart(table, true);
    }

    /** See {@link Table#createIfMissing()}. It also creates the table of the class's indexes, which on an empty table are ready at once. And it asks which
     * other indexes the table has, so that this class's writes hide no row from them. */
    public boolean createIfMissing() {
        boolean created = table.createIfMissing();
        guard.onStart(table, created);
        return created;
    }

    /** See {@link Table#exists()}. */
    public boolean exists() {
        return table.exists();
    }

    /** The same, with a limit on the time of each whole call; see {@link Table#withTimeout}. */
    public MappedTable<T> withTimeout(Duration timeout) {
        return new MappedTable<>(table.withTimeout(timeout), schema, badRows, selected, guard);
    }

    /** How objects become rows. */
    public EntitySchema<T> schema() {
        return schema;
    }

    /** The same table, but its queries give the rows that do not fit to a handler and go on. Scans call it from several threads. */
    public MappedTable<T> onBadRow(BiConsumer<Entity, EntityDataException> handler) {
        return new MappedTable<>(table, schema, requireNonNull(handler), selected, guard);
    }

    /**
     * The same table, but {@link #get}, {@link #getAll} and queries read only these fields, as {@link Query#select} does. Writes that
     * read first still read the whole row. A class that is read in part needs an {@link ETag}; see also {@link Query#as(Class)}.
     */
    @SafeVarargs
    public final MappedTable<T> select(Field<? extends T, ?> first, Field<? extends T, ?>... others) {
        List<String> names = new ArrayList<>(List.of(first.name()));
        for (Field<? extends T, ?> other : others) names.add(other.name());
        FieldNames.select(names, schema.type(), mapping.mappings());
        return new MappedTable<>(table, schema, badRows, List.copyOf(names), guard);
    }

    /** The object with these keys; empty if there is no such row, or it is of another kind. */
    public Optional<T> get(Object... keyParts) {
        EntityKey key = key(keyParts);
        return table.get(key.partitionKey(), key.rowKey(), columns())
                .filter(mapping::holds)
                .map(this::read);
    }

    /** The objects of one partition that have these row keys, in the order given and without those that do not exist; see {@link Table#getAll}. */
    public <K> Map<K, T> getAll(Object partitionKey, Collection<K> rowKeys) {
        return find(rowKeys, rowKey -> key(partitionKey, rowKey));
    }

    /** The same by whole keys: each a List of the key's parts, or for a class without a row key its one value. */
    public <K> Map<K, T> getAll(Collection<K> keys) {
        return find(keys, parts -> key(parts));
    }

    private <K> Map<K, T> find(Collection<K> wanted, Function<K, EntityKey> encode) {
        Map<K, EntityKey> keys = new LinkedHashMap<>();
        wanted.forEach(each -> keys.put(each, encode.apply(each)));
        Map<EntityKey, Entity> rows = table.getAll(keys.values(), columns());
        Map<K, T> found = new LinkedHashMap<>();
        keys.forEach((each, key) ->
                Optional.ofNullable(rows.get(key)).filter(mapping::holds).ifPresent(row -> found.put(each, read(row))));
        return Collections.unmodifiableMap(found);
    }

    ObjectWriter<T> writer() {
        return writer;
    }

    T read(Entity row) {
        guard.observe(row);
        return mapping.read(row);
    }

    /** The stored properties to read, or none for all. A key is always among them, since a selection may have no other. */
    private String[] columns() {
        if (selected.isEmpty()) return new String[0];
        return Stream.concat(
                        Stream.of("RowKey"), FieldNames.select(selected, schema.type(), mapping.mappings()).stream())
                .toArray(String[]::new);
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

    /**
     * Like {@link #replace}, but a null field leaves its property as it is. A primitive field is never null, so it is always written:
     * an object that was bound from a partial request would set it to zero or false. To change only some fields, use {@link #patch}.
     */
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
        return writer.deleteIfExists(key(keyParts));
    }

    /**
     * Deletes the objects that a scan of this table finds, with their copies, and returns how many; see {@link Table#deleteAll}. It
     * reads whole rows.
     */
    public long deleteAll(Scan<T> objects) {
        return table.rewrite(objects, writer.deleting(), null).changed();
    }

    /**
     * Replaces each object that a scan of this table finds with what the function makes of it, in bulk, and keeps its copies in
     * step; see {@link Table#updateAll}. As with {@link #update}, whatever the function leaves alone stays as it is stored.
     */
    public UpdateResult updateAll(Scan<T> objects, UnaryOperator<T> change) {
        return table.rewrite(objects, writer.updating(change), null);
    }

    /** The same, but it goes on past the rows that fail, and gives those to a handler. */
    public UpdateResult updateAll(
            Scan<T> objects, UnaryOperator<T> change, BiConsumer<EntityKey, RuntimeException> onFailure) {
        return table.rewrite(objects, writer.updating(change), requireNonNull(onFailure));
    }

    /** Starts a change to some fields of the row with these keys. */
    public Patch<T> patch(Object... keyParts) {
        return new Patch<>(writer, key(keyParts), List.of(), "*");
    }

    /** Carries out a write of any kind, and returns the new ETag. */
    public String write(MappedWrite<? extends T> write) {
        return transact(List.of(write)).get(0);
    }

    /** All the writes or none; see {@link Table#transact}. Copies count toward its 100 writes, and so does one ticket for each row whose index entries change. */
    public List<String> transact(List<? extends MappedWrite<? extends T>> writes) {
        return writer.transact(writes.stream()
                .map(write -> Map.<WriteAction, T>entry(write.action, write.object))
                .toList());
    }

    /**
     * Reads, changes and {@link #replace replaces} an object, as {@link Table#update} does. The class needs no ETag.
     *
     * @return what was written, with its new ETag
     */
    public T update(Object partitionKey, Object rowKey, UnaryOperator<T> change) {
        return writer.update(key(partitionKey, rowKey), change);
    }

    /** The same for a class without a row key. */
    public T update(Object key, UnaryOperator<T> change) {
        return writer.update(key(key), change);
    }

    /** Like {@link #update}, but the row need not exist: the function then gets an empty value, and what it returns is inserted. */
    public T compute(Object partitionKey, Object rowKey, Function<Optional<T>, T> change) {
        return writer.compute(key(partitionKey, rowKey), change);
    }

    /** The same for a class without a row key. */
    public T compute(Object key, Function<Optional<T>, T> change) {
        return writer.compute(key(key), change);
    }

    /**
     * All the objects, lazily. Filters and selections on it may name fields or stored properties; they are checked
     * against the class, and values take the stored type.
     */
    public Query<T> query() {
        return mapped(table.query().partitions(mapping.partitionKey().all()), null, false);
    }

    /**
     * The object that has this value in a {@link Unique} field, in two round trips.
     *
     * @throws IllegalStateException if the index is not ready
     */
    public Optional<T> findBy(Field<? extends T, ?> field, Object value) {
        return findBy(field.equalTo(value));
    }

    /** The same by several fields that are unique together, or with the partition, as in {@code findBy(TENANT.eq(tenant).and(NAME.eq(name)))}. */
    public Optional<T> findBy(Filter filter) {
        IndexLookup lookup = IndexLookup.of(table.name(), mapping, filter);
        if (!lookup.findsOneRow()) {
            throw new IllegalArgumentException(
                    "findBy needs the whole value of a @Unique index, and several rows could match here; use queryBy");
        }
        return queryBy(lookup).first();
    }

    /**
     * The objects that have this value in an {@linkplain Index indexed} field, or among its elements if it is a collection. Each is the row itself, as it
     * is now and with its ETag. A page of up to 100 takes two round trips. Reading throws an IllegalStateException if the index is not ready.
     */
    public Query<T> queryBy(Field<? extends T, ?> field, Object value) {
        return queryBy(field.equalTo(value));
    }

    /**
     * The same for a range, or for several fields, in the order of the index. The filter fixes an index's first fields with {@code eq}, and may give a range
     * for the next. Its other conditions are tested on the rows.
     *
     * @throws IllegalArgumentException if no index answers it
     */
    public Query<T> queryBy(Filter filter) {
        return queryBy(IndexLookup.of(table.name(), mapping, filter));
    }

    private Query<T> queryBy(IndexLookup lookup) {
        Query<T> objects = mapped(lookup.entries(table), lookup, false);
        return lookup.rest().map(objects::where).orElse(objects);
    }

    /**
     * Runs a function that reads and writes rows of one partition, and commits its writes together. If a row that it read has changed, it runs the function
     * again, until the retry policy's deadline. So the function should have no side effects. If it throws, nothing is written.
     *
     * <pre>{@code
     * accounts.inTransaction("bank", tx -> {
     *     tx.put(tx.get("ann").orElseThrow().minus(10));
     *     tx.put(tx.get("bob").orElseThrow().plus(10));
     *     return null;
     * });
     * }</pre>
     *
     * @return what the function returned in the run that was committed
     * @throws OutcomeUnknownException if the commit may have been applied. {@link Stamped} makes that rare
     * @throws IllegalArgumentException before anything is written, if the writes pass the limits of {@link Table#transact}
     */
    public <R extends @Nullable Object> R inTransaction(Object partitionKey, Function<Transaction<T>, R> work) {
        String partition = mapping.partitionKey().encode(flatten(partitionKey));
        return PendingRows.<R>run(table, partition, rows -> work.apply(new Transaction<>(this, rows)));
    }

    /** The jobs that build, check and mend this class's indexes and copies. Sends nothing. */
    public Indexes indexes() {
        return new Indexes(new UpkeepJob(table, mapping, badRows, JobSettings.DEFAULTS, progress -> {}));
    }

    /** Starts a writer for any number of objects. Its {@code flush} and {@code close} throw the failures. */
    public MappedBulkWriter<T> bulkWriter() {
        return bulkWriter(settings -> {});
    }

    /** The same, but a handler gets each object whose write failed, one at a time. */
    public MappedBulkWriter<T> bulkWriter(BiConsumer<? super T, TableException> onFailure) {
        return bulkWriter(settings -> {}, onFailure);
    }

    /** A writer with other settings, as in {@code bulkWriter(settings -> settings.maxRowsPerSecond(500))}. */
    public MappedBulkWriter<T> bulkWriter(Consumer<BulkWriter.Builder> settings) {
        return new MappedBulkWriter<>(writer, storedRows(settings), null);
    }

    /** A writer with other settings, and a handler for the objects whose writes fail. */
    public MappedBulkWriter<T> bulkWriter(
            Consumer<BulkWriter.Builder> settings, BiConsumer<? super T, TableException> onFailure) {
        return new MappedBulkWriter<>(writer, storedRows(settings), requireNonNull(onFailure));
    }

    private BulkWriter storedRows(Consumer<BulkWriter.Builder> settings) {
        BulkWriter.Builder builder = table.bulk();
        settings.accept(builder);
        return builder.build();
    }

    /** One partition. With only the first parts of its key, all the partitions that start with them. */
    public Partition<T> partition(Object... keyParts) {
        return new Partition<>(
                this, table.query().partitions(mapping.partitionKey().startingWith(flatten(keyParts))));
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
        return new Partition<>(this, table.query().mergePartitions(keys, concurrency));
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

    private EntityKey key(Object... keyParts) {
        List<?> parts = flatten(keyParts);
        KeyLayout partition = mapping.partitionKey();
        KeyLayout row = mapping.rowKey(null);
        int split = partition.fields().size();
        if (parts.size() != split + row.fields().size()) {
            throw new IllegalArgumentException(
                    "A row is found by " + partition + " and " + row + ", but got " + Texts.quote(parts));
        }
        return new EntityKey(partition.encode(parts.subList(0, split)), row.encode(parts.subList(split, parts.size())));
    }

    static List<?> flatten(Object... parts) {
        return Stream.of(parts)
                .flatMap(part -> part instanceof List<?> list ? list.stream() : Stream.of(part))
                .toList();
    }

    /** A lookup by a copy whose key starts with these values. */
    Query<T> lookup(Query<Entity> copies, String name, List<?> fixed) {
        return mapped(
                copies,
                new CopyLookup(
                        table.name(), mapping, name, fixed, badRows, () -> guard.onSlowSearch(table.name(), name)),
                false);
    }

    /** Narrows stored rows to this class's originals, or else takes them for the entries of an index, or for copies. */
    Query<T> mapped(Query<Entity> rows, @Nullable Lookup index, boolean copies) {
        Query<T> objects = new MappedRows<>(mapping, this::read, index, copies, badRows).over(rows);
        return selected.isEmpty() ? objects : objects.select(selected.toArray(String[]::new));
    }

    @Override
    public String toString() {
        return table + " as " + schema.type().getSimpleName();
    }
}
