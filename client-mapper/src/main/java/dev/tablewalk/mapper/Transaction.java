package dev.tablewalk.mapper;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Query;
import dev.tablewalk.mapper.internal.query.MappedRows;
import dev.tablewalk.mapper.internal.write.PendingRows;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.StaleEntityException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The reads and writes of one run of {@link MappedTable#inTransaction}, in one partition. It sees its own writes, and sends them together when the
 * function returns. It may touch up to 100 rows. Not thread-safe, and of no use outside that function.
 *
 * <p>It commits only if every row that it read is unchanged. It cannot guard a row that was absent and that it does not write, nor notice a row that
 * joins the results of a query.
 */
public final class Transaction<T> {
    private final MappedTable<T> table;
    private final PendingRows rows;

    Transaction(MappedTable<T> table, PendingRows rows) {
        this.table = table;
        this.rows = rows;
    }

    /** The same transaction, for another class in the same table. */
    public <U> Transaction<U> on(MappedTable<U> other) {
        rows.requireSame(other.table());
        return new Transaction<>(other, rows);
    }

    /** The object with this row key, given as the values of its fields. */
    public Optional<T> get(Object... rowKeyParts) {
        return rows.get(key(rowKeyParts))
                .filter(table.schema().mapping()::holds)
                .map(table::read);
    }

    /** All the partition's objects, in key order. */
    public List<T> query() {
        return find(null);
    }

    /** Those of them that meet a filter, which cannot be raw. */
    public List<T> query(Filter filter) {
        return find(requireNonNull(filter));
    }

    private List<T> find(@Nullable Filter filter) {
        MappedRows<Entity> stored = new MappedRows<>(table.schema().mapping(), row -> row, null, false, null);
        Predicate<Entity> test = stored.test(filter);
        Query<Entity> query = stored.over(table.table().query().partition(rows.partition()));
        return rows.query(filter == null ? query : query.where(filter), test).stream()
                .map(table::read)
                .toList();
    }

    /**
     * Adds a row, or lays the object over it as {@link MappedTable#replace} does.
     *
     * @throws StaleEntityException if the object has an ETag from before the transaction, which the row no longer has
     */
    public void put(T object) {
        rows.put(table.writer(), object);
    }

    /** Adds a row. If it exists, this or the commit throws {@link EntityExistsException}. */
    public void insert(T object) {
        rows.insert(table.writer(), object);
    }

    /** Starts a change to some fields of the row with this row key. Its {@code run()} adds it to the transaction. */
    public Patch<T> patch(Object... rowKeyParts) {
        return new Patch<>(rows.patching(table.writer()), key(rowKeyParts), List.of(), "*");
    }

    /** Removes the object's row, if there is one. An ETag counts as it does for {@link #put}. */
    public void delete(T object) {
        Entity row = table.schema().mapping().mappingOf(object).writeUnchecked(object);
        rows.delete(table.writer(), row.key(), row.etag().orElse("*"));
    }

    /** Removes the row with this row key. False means that there was none of this kind. */
    public boolean deleteIfExists(Object... rowKeyParts) {
        return rows.delete(table.writer(), key(rowKeyParts), "*");
    }

    private EntityKey key(Object... rowKeyParts) {
        return new EntityKey(
                rows.partition(), table.schema().mapping().rowKey(null).encode(MappedTable.flatten(rowKeyParts)));
    }
}
