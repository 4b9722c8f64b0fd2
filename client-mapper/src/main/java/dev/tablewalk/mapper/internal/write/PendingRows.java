package dev.tablewalk.mapper.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.Table;
import dev.tablewalk.mapper.internal.model.ObjectEtag;
import dev.tablewalk.mapper.internal.model.OpenColumns;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.UniqueValueException;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.Limits;
import dev.tablewalk.spi.PlannedWrite;
import dev.tablewalk.spi.Texts;
import dev.tablewalk.spi.WritePlan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows that one run of a transaction has read or changed, and their commit. One thread uses it. */
public final class PendingRows {
    /** A row as it was read, and as the transaction sees it. Either is null if there is none. */
    private static final class Row {
        final @Nullable Entity stored;

        /** False for an insert, which the commit checks. */
        final boolean wasRead;

        @Nullable
        Entity current;

        /** Whether the function has seen it, and so may mean to remove a property by leaving it out. */
        boolean isKnown;

        /** Null until it is written. */
        @Nullable
        ObjectWriter<?> writer;

        Row(@Nullable Entity stored, boolean wasRead) {
            this.stored = stored;
            this.wasRead = wasRead;
            current = stored;
        }

        /** It keeps the version that was read, on which it is committed. A class may insist on a timestamp. */
        void write(ObjectWriter<?> by, @Nullable Entity row) {
            writer = by;
            current = row == null
                    ? null
                    : row.toBuilder()
                            .etag(stored == null ? null : stored.etag().orElseThrow())
                            .timestamp(
                                    stored == null
                                            ? Instant.now()
                                            : stored.timestamp().orElse(null))
                            .build();
        }

        boolean changes() {
            return writer != null && !Objects.equals(stored, current);
        }
    }

    /** Takes what ends a transaction for good past the loop that would take it for a conflict. */
    private static final class Final extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final RuntimeException failure;

        Final(RuntimeException failure) {
            super(null, null, false, false);
            this.failure = failure;
        }
    }

    private final Table table;
    private final String partition;
    private final Map<EntityKey, Row> rows = new TreeMap<>();
    private boolean ended;

    private PendingRows(Table table, String partition) {
        this.table = table;
        this.partition = partition;
    }

    /** Runs the work and commits it, again and again while rows that it read have changed. */
    public static <R extends @Nullable Object> R run(Table table, String partition, Function<PendingRows, R> work) {
        try {
            return table.retryWhileStale(() -> Collections.singletonList(new PendingRows(table, partition).once(work)))
                    .get(0);
        } catch (Final e) {
            throw e.failure;
        }
    }

    private <R extends @Nullable Object> R once(Function<PendingRows, R> work) {
        R result;
        try {
            result = work.apply(this);
        } catch (RuntimeException e) {
            // The function may have thrown only because it saw one row before, and another after, somebody's commit.
            if (versions().size() > 1 && (!(e instanceof TableException failure) || failure.status() / 100 == 4)) {
                requireUnchanged();
            }
            throw new Final(e);
        } finally {
            ended = true;
        }
        commit();
        return result;
    }

    private void commit() {
        List<Row> written = rows.values().stream().filter(Row::changes).toList();
        if (written.isEmpty()) {
            if (versions().size() > 1) requireUnchanged();
            return;
        }
        List<PlannedWrite> plans = new ArrayList<>();
        rows.values().forEach(row -> plan(row).ifPresent(plan -> plans.add(PlannedWrite.of(plan))));
        for (Row row : written) requireNonNull(row.writer).guard.beforeWriting(table, row.stored == null);
        try {
            table.execute(plans);
        } catch (EntityExistsException | UniqueValueException e) {
            Row refused = e.key().map(rows::get).orElse(null);
            if (e instanceof EntityExistsException && refused != null && refused.wasRead) {
                throw conflict(e.key().orElseThrow());
            }
            requireUnchanged();
            throw e;
        } catch (EntityNotFoundException e) {
            throw conflict(e.key().orElseGet(() -> new EntityKey(partition, "")));
        }
    }

    /** A row that was only read is guarded by an empty merge on its ETag. */
    private static Optional<WritePlan> plan(Row row) {
        Entity stored = row.stored;
        Entity current = row.current;
        if (!row.changes()) {
            return Optional.ofNullable(stored)
                    .map(read ->
                            WritePlan.of(Write.merge(read.toBuilder().clear().build()), WritePlan.Repeat.ONCE));
        }
        ObjectWriter<?> writer = requireNonNull(row.writer);
        if (current == null) {
            return Optional.of(writer.planner
                    .delete(requireNonNull(stored), WritePlan.Repeat.ONCE)
                    .writes());
        }
        Write.Kind kind = stored == null ? Write.Kind.INSERT : Write.Kind.REPLACE;
        return Optional.of(writer.planner
                .complete(writer.schema.mappingOf(current), kind, current, stored, WritePlan.Repeat.ONCE)
                .writes());
    }

    /** The ETag of each row that was read, or an empty one if it was absent. */
    private Map<EntityKey, Optional<String>> versions() {
        Map<EntityKey, Optional<String>> versions = new TreeMap<>();
        rows.forEach((key, row) -> {
            if (row.wasRead) versions.put(key, Optional.ofNullable(row.stored).flatMap(Entity::etag));
        });
        return versions;
    }

    private void requireUnchanged() {
        Map<EntityKey, Entity> now = table.getAll(versions().keySet(), "RowKey");
        versions().forEach((key, version) -> {
            if (!Optional.ofNullable(now.get(key)).flatMap(Entity::etag).equals(version)) throw conflict(key);
        });
    }

    private static StaleEntityException conflict(EntityKey key) {
        return stale(key, "Row " + key + " was changed by another writer during each run of the transaction");
    }

    private static StaleEntityException stale(EntityKey key, String message) {
        return new StaleEntityException(
                message, new TableException.Details(412, "UpdateConditionNotSatisfied", null, 1, key, -1));
    }

    public void requireSame(Table other) {
        if (!table.isSameAs(other)) {
            throw new IllegalArgumentException(
                    "A transaction stays in one table, so it cannot use " + other.name() + " beside " + table.name());
        }
    }

    public String partition() {
        return partition;
    }

    private Row row(EntityKey key, Supplier<Row> first) {
        if (ended) throw new IllegalStateException("The transaction has ended; use it only inside its function");
        if (!key.partitionKey().equals(partition)) {
            throw new IllegalArgumentException(
                    "A transaction stays in the partition " + Texts.quote(partition) + ", so it cannot use row " + key);
        }
        if (!rows.containsKey(key) && rows.size() == Limits.MAX_BATCH_WRITES) {
            throw new IllegalArgumentException(
                    "A transaction can read and write at most " + Limits.MAX_BATCH_WRITES + " rows in all");
        }
        return rows.computeIfAbsent(key, unused -> first.get());
    }

    private Row read(EntityKey key) {
        return row(
                key, () -> new Row(table.get(key.partitionKey(), key.rowKey()).orElse(null), true));
    }

    /** The row as the transaction sees it. */
    public Optional<Entity> get(EntityKey key) {
        Row row = read(key);
        row.isKnown = true;
        return Optional.ofNullable(row.current);
    }

    /** The rows that pass the test as the transaction sees them, in key order. {@code found} are those that pass it as they are stored now. */
    public List<Entity> query(Iterable<Entity> found, Predicate<Entity> test) {
        found.forEach(stored -> row(stored.key(), () -> new Row(stored, true)));
        List<Row> results = rows.values().stream()
                .filter(row -> row.current != null && test.test(row.current))
                .toList();
        results.forEach(row -> row.isKnown = true);
        return results.stream().map(row -> requireNonNull(row.current)).toList();
    }

    public <T> void insert(ObjectWriter<T> writer, T object) {
        Entity wanted = writer.planner.request(WriteAction.INSERT, object).wanted();
        Row row = row(wanted.key(), () -> new Row(null, false));
        if (row.current != null) {
            throw new EntityExistsException(
                    "Row " + wanted.key() + " exists already",
                    new TableException.Details(409, "EntityAlreadyExists", null, 1, wanted.key(), -1));
        }
        row.write(writer, wanted);
    }

    public <T> void put(ObjectWriter<T> writer, T object) {
        WritePlanner.Request request = writer.planner.request(WriteAction.UPSERT, object);
        Entity wanted = request.wanted();
        Row row = read(wanted.key());
        Entity current = row.current;
        requireVersion(wanted.key(), row, wanted.etag().orElse("*"));
        OpenColumns open = request.mapping().fields().openColumns();
        Predicate<String> removesOpen =
                open != null && (row.isKnown || wanted.etag().isPresent())
                        ? open.removedBy(object, true)
                        : request.removesOpen();
        row.write(
                writer,
                current == null
                        ? request.mapping().requireWritten(wanted)
                        : writer.planner.laidOver(
                                current, current, WriteAction.UPSERT, request.mapping(), wanted, removesOpen));
    }

    /** Running again would not help an object that was read before the transaction, and is out of date. */
    private static void requireVersion(EntityKey key, Row row, String etag) {
        if (!etag.equals("*")
                && (row.stored == null || !row.stored.etag().orElse("").equals(etag))) {
            throw stale(key, "Row " + key + " no longer has the ETag that was given");
        }
    }

    public <T> boolean delete(ObjectWriter<T> writer, EntityKey key, String etag) {
        Row row = read(key);
        requireVersion(key, row, etag);
        if (row.current == null || !writer.schema.holds(row.current)) return false;
        row.write(writer, null);
        return true;
    }

    public PatchTarget patching(ObjectWriter<?> writer) {
        return (key, changes, etag) -> {
            Row row = read(key);
            Entity current = row.current;
            if (current == null || !writer.schema.holds(current)) throw writer.planner.notFound(key);
            requireVersion(key, row, ObjectEtag.parse(etag).stored());
            row.write(
                    writer,
                    PatchValues.of(writer.planner.ownerOf(current), key, changes)
                            .appliedTo(current));
            return current.etag().orElse("");
        };
    }
}
