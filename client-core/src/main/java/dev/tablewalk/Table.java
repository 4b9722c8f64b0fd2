package dev.tablewalk;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.admin.AccessPolicy;
import dev.tablewalk.admin.TableSas;
import dev.tablewalk.http.Dialect;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.limits.Arguments;
import dev.tablewalk.internal.query.IndexCatalog;
import dev.tablewalk.internal.query.PartitionLister;
import dev.tablewalk.internal.query.PointReads;
import dev.tablewalk.internal.query.QuerySpec;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.internal.rewrite.RewriteRun;
import dev.tablewalk.internal.rewrite.RewriteSpec;
import dev.tablewalk.internal.transport.AdminApi;
import dev.tablewalk.internal.transport.JobControl;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.wire.TableName;
import dev.tablewalk.internal.write.EntryTable;
import dev.tablewalk.internal.write.RowFaults;
import dev.tablewalk.internal.write.WriteRun;
import dev.tablewalk.keys.Keys;
import dev.tablewalk.model.BulkWriteException;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableBeingDeletedException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.TableExistsException;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.model.TableTimeoutException;
import dev.tablewalk.model.UpdateResult;
import dev.tablewalk.model.Waiting;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.HeldCheckpoint;
import dev.tablewalk.spi.IndexRecord;
import dev.tablewalk.spi.IndexStore;
import dev.tablewalk.spi.IndexWatch;
import dev.tablewalk.spi.JobSettings;
import dev.tablewalk.spi.PlannedWrite;
import dev.tablewalk.spi.RowRewriter;
import dev.tablewalk.spi.WritePlan;
import java.net.URI;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One table. Immutable and thread-safe. Each method is one request unless it says otherwise, and throws a
 * {@link TableException} on failure: {@link TableNotFoundException} if the table is missing, and
 * {@link OutcomeUnknownException} if a write may have been applied. Writes return the row's new ETag.
 */
public final class Table {
    private final TableApi api;
    private final String name;

    Table(TableApi api, String name) {
        TableName.check(name, api.dialect());
        this.api = api;
        this.name = name;
    }

    /** The table's name. */
    public String name() {
        return name;
    }

    /**
     * The same table, with a limit on the time of each whole call, its retries and all its requests included: such as
     * {@link #get}, {@link #update}, or a query's {@code page} or {@code count}. A call that runs out of time while it waits for a reply throws
     * {@link TableTimeoutException}; one that has no time left to try again throws its last failure. Loops, scans and bulk writers may
     * run for any time, and give up after this long without progress.
     */
    public Table withTimeout(Duration timeout) {
        return new Table(api.withTimeout(Arguments.timeout(timeout)), name);
    }

    /**
     * The same table for a long run of single calls, as a migration makes. Like a scan's requests, they keep to the service's pace, and
     * wait out trouble until the retry policy's deadline passes with none of them getting an answer.
     */
    public Table asJob() {
        return asJob(waiting -> {});
    }

    /** The same, with a listener that hears about once a second of trouble that is being waited out. What it throws ends the call that is waiting. */
    public Table asJob(Consumer<Waiting> onWaiting) {
        return new Table(
                api.pacedBy(JobSettings.DEFAULTS, name)
                        .inJob(JobControl.ofSeparateCalls(api, requireNonNull(onWaiting))),
                name);
    }

    /** The task with the service's {@linkplain TableService.Builder#taskDecorator task decorators} applied, for code that uses this table from threads of its own. */
    public Runnable decorate(Runnable task) {
        return api.platform().decorate(task);
    }

    /** Its calls wait out an outage as a job's do, but never queue for the pace. */
    Table patient() {
        return new Table(api.inJob(JobControl.ofSeparateCalls(api, waiting -> {})), name);
    }

    Platform platform() {
        return api.platform();
    }

    /**
     * For Tablewalk's own modules: the same table, whose every request first asks a checkpoint whether its run may still work.
     *
     * @hidden
     */
    @SuppressWarnings({"exports", "InvalidBlockTag"})
    public Table under(HeldCheckpoint checkpoint) {
        return new Table(api.permittedBy(checkpoint::requireHeld), name);
    }

    /** The table's URL, without any signature. */
    public URI uri() {
        return api.uri(name);
    }

    /** Whether both are one table, however their names and addresses are spelled. Sends nothing. */
    public boolean isSameAs(Table other) {
        return api.isSameTable(name, other.api, other.name);
    }

    /** Which service it is on. Only Cosmos DB tells table names apart by their letter case. Sends nothing. */
    public Dialect dialect() {
        return api.dialect();
    }

    /** Whether this is where the mapper keeps another table's indexes. Leave such a table out of backups and copies, and build the indexes anew. Sends nothing. */
    public boolean isIndexTable() {
        return IndexRecord.isIndexTable(name);
    }

    /** Whether queries return rows in key order. They do not on Cosmos DB. Sends nothing. */
    public boolean isSorted() {
        return api.sorted();
    }

    /**
     * Creates the table.
     *
     * @throws TableExistsException if it exists
     */
    public void create() {
        api.createTable(name);
    }

    /**
     * Makes sure that the table exists, and says whether this call is known to have created it.
     *
     * @throws TableBeingDeletedException if a table of this name is still being deleted
     */
    public boolean createIfMissing() {
        return createIfMissing(Duration.ZERO);
    }

    /** The same, but waits up to this long for a deletion to finish, asking every few seconds. */
    public boolean createIfMissing(Duration wait) {
        return api.asOneCall(() -> createWithin(api.timeLeft(wait)));
    }

    private boolean createWithin(Duration wait) {
        long start = api.platform().nanoTime();
        for (long pause = 250; ; pause = Math.min(2 * pause, 5000)) {
            try {
                create();
                return true;
            } catch (TableException e) {
                if (isOrEndedIn(e, TableExistsException.class)) return false;
                Duration left = wait.minusNanos(api.platform().nanoTime() - start);
                if (!isOrEndedIn(e, TableBeingDeletedException.class) || left.compareTo(Duration.ZERO) <= 0) throw e;
                api.platform().pause(Collections.min(List.of(left, Duration.ofMillis(pause))));
            }
        }
    }

    /** Deletes the table with all its rows. Azure keeps the name blocked for 40 seconds or more. */
    public void delete() {
        try {
            api.deleteTable(name);
        } catch (OutcomeUnknownException e) {
            if (!(e.getCause() instanceof TableNotFoundException)) throw e;
        }
    }

    /** Whether the table exists. It needs only the right to read this table. */
    public boolean exists() {
        return api.exists(name);
    }

    /** The row, or empty if there is none. With property names, only those are read, and the entity is partial. */
    public Optional<Entity> get(String partitionKey, String rowKey, String... select) {
        return api.find(name, key(partitionKey, rowKey), columns(select));
    }

    /**
     * The rows with these keys, in the order given and without those that do not exist. It makes a request for each key, 32
     * at a time. Once one is answered, it waits out throttling and outages as a loop does; {@link #withTimeout} bounds that.
     */
    public Map<EntityKey, Entity> getAll(Collection<EntityKey> keys, String... select) {
        return PointReads.getAll(api, name, keys, columns(select));
    }

    private static @Nullable String columns(String... select) {
        return select.length == 0 ? null : Selection.select(List.of(select));
    }

    private static EntityKey key(String partitionKey, String rowKey) {
        return new EntityKey(Keys.requireLegal(partitionKey), Keys.requireLegal(rowKey));
    }

    /**
     * Adds a row.
     *
     * @throws EntityExistsException if it exists
     */
    public String insert(Entity entity) {
        return write(Write.insert(entity));
    }

    /** Adds a row, or replaces the whole of it whatever its version. */
    public String upsert(Entity entity) {
        return write(Write.upsert(entity));
    }

    /** Adds a row, or sets these properties and keeps the others, whatever its version. */
    public String upsertMerge(Entity entity) {
        return write(Write.upsertMerge(entity));
    }

    /**
     * Replaces the whole row, if it still has the entity's ETag.
     *
     * @throws StaleEntityException if the row has changed
     * @throws EntityNotFoundException if it is gone
     */
    public String replace(Entity entity) {
        return write(Write.replace(entity));
    }

    /** Sets these properties and keeps the others, on the conditions of {@link #replace}. */
    public String merge(Entity entity) {
        return write(Write.merge(entity));
    }

    /** Removes the row, on the conditions of {@link #replace}. */
    public void delete(Entity entity) {
        write(Write.delete(entity));
    }

    /** Removes whichever version of the row is stored. False means that there was none. */
    public boolean deleteIfExists(String partitionKey, String rowKey) {
        try {
            write(Write.deleteAnyVersion(partitionKey, rowKey));
            return true;
        } catch (EntityNotFoundException e) {
            return false;
        }
    }

    /** Carries out a write of any kind. A delete returns an empty ETag. */
    public String write(Write write) {
        return execute(List.of(PlannedWrite.of(write))).get(0);
    }

    /**
     * Reads the row, applies the function, and replaces the row if nobody else changed it meanwhile; if somebody did,
     * starts again, until the retry policy's deadline. So the function may run several times, but never after a write
     * whose outcome is unknown. Two requests for each round.
     *
     * @return what was written, with its new ETag
     * @throws EntityNotFoundException if there is no such row
     */
    public Entity update(String partitionKey, String rowKey, UnaryOperator<Entity> change) {
        EntityKey key = key(partitionKey, rowKey);
        AtomicReference<Entity> written = new AtomicReference<>();
        PlannedWrite update = PlannedWrite.of(key, PlannedWrite.Need.ROW, stored -> {
            if (stored == null) {
                throw new EntityNotFoundException(
                        "Table " + name + " has no row " + key,
                        new TableException.Details(404, "ResourceNotFound", null, 1, key, -1));
            }
            Entity changed = requireNonNull(change.apply(stored), "The function given to update returned null");
            written.set(changed);
            return WritePlan.replacing(stored, changed, WritePlan.Repeat.IF_NOT_APPLIED);
        });
        String etag = execute(List.of(update)).get(0);
        return requireNonNull(written.get()).toBuilder()
                .timestamp(null)
                .etag(etag)
                .build();
    }

    /**
     * The loop of {@link #update}, for a read-modify-write of your own, such as one that ends in a transaction. Runs the
     * action again after a short random pause whenever it throws {@link StaleEntityException}, until the retry policy's
     * deadline.
     */
    public <T> T retryWhileStale(Supplier<T> action) {
        return api.retryWhileStale(action);
    }

    /**
     * Applies all the writes or none: at most 100, in one partition, each row once, 4 MiB in all. If one fails, the
     * exception is the one that it would have met alone, with its {@link TableException#writeIndex()} and key.
     *
     * @return the new ETags, in order; empty strings for deletes
     * @throws IllegalArgumentException before sending, if a rule above is broken
     */
    public List<String> transact(List<Write> writes) {
        if (writes.isEmpty()) return List.of();
        return WriteRun.transact(
                api, name, writes.stream().map(PlannedWrite::of).toList());
    }

    /**
     * For Tablewalk's own modules. Applies planned writes, all or none, and returns an ETag for each that had something to write.
     *
     * @hidden
     */
    @SuppressWarnings({"exports", "InvalidBlockTag"})
    public List<String> execute(List<? extends PlannedWrite> writes) {
        return writes.isEmpty() ? List.of() : WriteRun.apply(api, name, writes);
    }

    /**
     * For Tablewalk's own modules: the table that holds this one's index entries and records. It may not exist.
     *
     * @hidden
     */
    @SuppressWarnings("InvalidBlockTag")
    public Table indexTable() {
        return new Table(api, IndexRecord.tableOf(name));
    }

    /**
     * For Tablewalk's own modules: the records in that table.
     *
     * @hidden
     */
    @SuppressWarnings({"exports", "InvalidBlockTag"})
    public List<IndexRecord> indexRecords() {
        return IndexCatalog.records(api, name);
    }

    /**
     * For Tablewalk's own modules: the entries in that table.
     *
     * @hidden
     */
    @SuppressWarnings({"exports", "InvalidBlockTag"})
    public IndexStore indexStore() {
        return new EntryTable(api, name);
    }

    /**
     * For Tablewalk's own modules: what a job that writes rows without their class must tell of each.
     *
     * @hidden
     */
    @SuppressWarnings({"exports", "InvalidBlockTag"})
    public IndexWatch indexWatch(Consumer<String> onSuspended) {
        if (isIndexTable()) {
            throw new IllegalArgumentException(
                    name
                            + " holds the indexes of another table, and only indexes().build() can fill it so that it agrees with that table");
        }
        return IndexCatalog.watch(api, name, JobSettings.DEFAULTS, onSuspended);
    }

    /** Starts a writer for any number of rows. */
    public BulkWriter.Builder bulk() {
        return new BulkWriter.Builder(api, name);
    }

    /**
     * Deletes the rows that a scan of this table finds, in bulk, and returns how many this run deleted. A row that
     * changes meanwhile is deleted only if it still matches. The copies that a mapped class keeps go with their rows, and are not counted. Not atomic.
     *
     * @throws IllegalArgumentException before the first write, for a likely slip in the filter; see {@link Scan#allowColumn}
     * @throws BulkWriteException if some could not be deleted
     */
    public long deleteAll(Scan<Entity> rows) {
        requireUnmapped(rows, "deleteAll");
        AtomicBoolean sawCopies = new AtomicBoolean();
        long deleted = rewrite(rows, RowRewriter.deleting(), null, () -> sawCopies.set(true))
                .changed();
        if (sawCopies.get() && rows.query().takesWholePartitions()) OrphanCopies.deleteWithin(this, rows.query());
        return deleted;
    }

    /**
     * Replaces each row that a scan of this table finds with what the function makes of it, in bulk, while other programs go on
     * writing. Each write is conditional, so no edit is lost and no deleted row comes back. A row that has changed is read
     * again and given to the function again. A row that the function leaves as it is costs no write. The copies that a mapped class keeps
     * are not given to the function, and stay in step. Not atomic.
     *
     * <pre>{@code
     * table.updateAll(table.query().scan(), row -> row.toBuilder().set("Currency", "EUR").build());
     * }</pre>
     *
     * <p>The function gets whole rows, whatever the query selects, and must keep their keys. It should have no side effects: it may
     * see a row several times, and after a lost reply it is also tried on its own result, to learn whether repeating is safe.
     *
     * <p>With a {@linkplain Scan#checkpoint checkpoint}, a job that was stopped at any moment resumes and changes each row once. If another
     * program has since written a row whose write was under way, that row may fail with {@link OutcomeUnknownException}.
     *
     * @throws IllegalArgumentException before the first write, for a likely slip in the filter; see {@link Scan#allowColumn}
     * @throws BulkWriteException if a row could not be written. What the function throws ends the run too
     */
    public UpdateResult updateAll(Scan<Entity> rows, UnaryOperator<Entity> change) {
        return rewrite(rows, replacing(rows, change), null);
    }

    /**
     * The same, but it goes on past a row for which the function throws, or whose write is refused or has an unknown outcome. The
     * handler gets those, one at a time. A failure that is no one row's, such as an outage past the deadline, still ends the run.
     */
    public UpdateResult updateAll(
            Scan<Entity> rows, UnaryOperator<Entity> change, BiConsumer<EntityKey, RuntimeException> onFailure) {
        return rewrite(rows, replacing(rows, change), requireNonNull(onFailure));
    }

    private static RowRewriter replacing(Scan<Entity> rows, UnaryOperator<Entity> change) {
        requireNonNull(change);
        requireUnmapped(rows, "updateAll");
        return stored -> rows.replacing(
                stored, requireNonNull(change.apply(stored), "The function given to updateAll returned null"));
    }

    /**
     * For Tablewalk's own modules: {@link #updateAll} with writes that are planned from the stored rows, whatever the scan maps them to.
     *
     * @hidden
     */
    @SuppressWarnings({"exports", "InvalidBlockTag"})
    public UpdateResult rewrite(
            Scan<?> rows, RowRewriter rewriter, @Nullable BiConsumer<EntityKey, RuntimeException> onFailure) {
        return rewrite(rows, rewriter, onFailure, () -> {});
    }

    private UpdateResult rewrite(
            Scan<?> rows,
            RowRewriter rewriter,
            @Nullable BiConsumer<EntityKey, RuntimeException> onFailure,
            Runnable onCopy) {
        RewriteSpec job = rows.rewriting(rewriter, onFailure, onCopy);
        QuerySpec spec = job.query();
        if (!TableName.same(spec.selection().table(), name, api.dialect())
                || !spec.api().transport().endpoint().equals(api.transport().endpoint())) {
            throw new IllegalArgumentException("Cannot " + (rewriter.deletes() ? "delete from " : "update ") + this
                    + " by a scan of another table: " + rows.query());
        }
        return RewriteRun.run(api, job);
    }

    private static void requireUnmapped(Scan<Entity> rows, String method) {
        if (!rows.query().view().raw()) {
            throw new IllegalArgumentException(
                    method + " goes by the query's filters alone, so it takes no query that was mapped with map or as");
        }
    }

    /** All rows, as a query to narrow down or to read. Sends nothing. */
    public Query<Entity> query() {
        return Query.of(QuerySpec.of(api, name));
    }

    /**
     * The distinct partition keys, in order. Lazy: each request reads up to 1,000 keys, and the next one skips the rest
     * of the last partition, however big. An unsorted endpoint cannot skip, so there every row's key is read, and the
     * partition keys seen are kept in memory.
     */
    public Iterable<String> partitionKeys() {
        return () -> PartitionLister.list(api, name);
    }

    /** The stored access policies. It needs the account key. */
    public List<AccessPolicy> accessPolicies() {
        return new AdminApi(api).policies(name);
    }

    /** Replaces all stored access policies with up to five. The change may take 30 seconds to apply. */
    public void setAccessPolicies(List<AccessPolicy> policies) {
        new AdminApi(api).setPolicies(name, policies);
    }

    /**
     * The query string of a signature for this table, which is a secret. Sends nothing.
     *
     * @throws IllegalStateException unless the credential is an account key
     */
    public String sas(TableSas terms) {
        return terms.sign(name, api.sasKey());
    }

    private static boolean isOrEndedIn(TableException e, Class<? extends TableException> type) {
        return type.isInstance(RowFaults.lastFailure(e));
    }

    @Override
    public String toString() {
        return "Table " + name + " at " + api.transport().endpoint();
    }
}
