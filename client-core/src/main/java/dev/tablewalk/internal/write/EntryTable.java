package dev.tablewalk.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.query.PointReads;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.IndexEntry;
import dev.tablewalk.spi.IndexRecord;
import dev.tablewalk.spi.IndexStore;
import dev.tablewalk.spi.PlannedWrite;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Takes and removes index entries, by the protocol in docs/architecture.md. One rule runs through it: an entry that names another row is changed only
 * on an ETag that was read before that row's ticket was seen to be gone, and before the row was seen to lack the value. Thread-safe.
 */
public final class EntryTable implements IndexStore {
    private static final int CONCURRENCY = 32;

    /** A claim that loses this many races is left for its write's next round. */
    private static final int MOST_TRIES = 3;

    /** How a claim stands. */
    sealed interface Claim {}

    record Made(String etag) implements Claim {}

    /** This write would make it. */
    record Free(Write write) implements Claim {}

    /** The row that this entry names has the value. */
    record Held(EntityKey holder, Entity entry) implements Claim {}

    /** Another write is under way for it. */
    record Busy() implements Claim {}

    private final TableApi api;
    private final String table;

    public EntryTable(TableApi api, String table) {
        this.api = api;
        this.table = table;
    }

    private String tableOf(IndexEntry entry) {
        return entry.isMarker() ? table : IndexRecord.tableOf(table);
    }

    @Override
    public Map<IndexEntry, EntityKey> claim(List<IndexEntry> entries) {
        Map<IndexEntry, EntityKey> taken = new LinkedHashMap<>();
        List<IndexEntry> open = new ArrayList<>(entries);
        api.retryWhileStale(() -> {
            Map<IndexEntry, Claim> claims = claim(open, (entry, ticket) -> true);
            claims.forEach((entry, claim) -> {
                if (claim instanceof Held held) taken.put(entry, held.holder);
            });
            open.removeIf(entry -> !(claims.get(entry) instanceof Busy));
            if (open.isEmpty()) return true;
            throw new StaleEntityException(
                    "Other writers kept changing the index entry of row "
                            + open.get(0).row(),
                    new TableException.Details(412, "UpdateConditionNotSatisfied"));
        });
        return taken;
    }

    /** No claim is left {@link Free}. {@code mayStop} says whether the write with this ticket may be stopped for the sake of an entry. */
    Map<IndexEntry, Claim> claim(List<IndexEntry> entries, BiPredicate<IndexEntry, Entity> mayStop) {
        Map<IndexEntry, Claim> claims = new ConcurrentHashMap<>();
        inBatches(firstOfEachKey(entries), batch -> {
            List<Write> writes = batch.stream()
                    .map(entry -> Write.of(
                            entry.kind() == IndexEntry.Kind.SHARED ? Write.Kind.UPSERT : Write.Kind.INSERT,
                            entry.stored()))
                    .toList();
            try {
                List<String> etags = WriteRun.apply(
                        api.beginCall(),
                        tableOf(batch.get(0)),
                        writes.stream().map(PlannedWrite::of).toList());
                for (int i = 0; i < batch.size(); i++) claims.put(batch.get(i), new Made(etags.get(i)));
            } catch (TableException e) {
                if (!(RowFaults.lastFailure(e) instanceof EntityExistsException)) throw e;
            }
        });
        for (int tries = 0; tries < MOST_TRIES && claims.size() < entries.size(); tries++) {
            Map<IndexEntry, Write> takes = new LinkedHashMap<>();
            inspect(entries.stream().filter(entry -> !claims.containsKey(entry)).toList(), mayStop)
                    .forEach((entry, claim) -> {
                        if (claim instanceof Free free) {
                            takes.put(entry, free.write);
                        } else {
                            claims.put(entry, claim);
                        }
                    });
            inBatches(firstOfEachKey(takes.keySet()), batch -> {
                List<WriteGroup> sent = writeEach(
                        tableOf(batch.get(0)), batch.stream().map(takes::get).toList());
                for (int i = 0; i < batch.size(); i++) {
                    if (sent.get(i).failure() == null) {
                        claims.put(batch.get(i), new Made(sent.get(i).etags().get(0)));
                    }
                }
            });
        }
        entries.forEach(entry -> claims.putIfAbsent(entry, new Busy()));
        return claims;
    }

    private static List<IndexEntry> firstOfEachKey(Collection<IndexEntry> entries) {
        Set<EntityKey> keys = new HashSet<>();
        return entries.stream().filter(entry -> keys.add(entry.key())).toList();
    }

    /** Finds out what each claim would take, and writes no entry. One that names its own row must still be rewritten, since a repair may be about to remove it. */
    Map<IndexEntry, Claim> inspect(List<IndexEntry> entries, BiPredicate<IndexEntry, Entity> mayStop) {
        Map<IndexEntry, Entity> stored = read(entries);
        Map<IndexEntry, Claim> claims = new LinkedHashMap<>();
        Map<IndexEntry, EntityKey> rivals = new LinkedHashMap<>();
        for (IndexEntry entry : entries) {
            Entity old = stored.get(entry);
            claims.put(
                    entry,
                    new Free(
                            old == null
                                    ? Write.insert(entry.stored())
                                    : Write.replace(
                                            entry.stored().withEtag(old.etag().orElseThrow()))));
            EntityKey owner = old == null ? null : IndexEntry.ownerOf(old);
            if (owner != null && !owner.equals(entry.row())) rivals.put(entry, owner);
        }
        Runnable noteHolders = () -> holders(rivals)
                .forEach(entry -> claims.put(
                        entry, new Held(requireNonNull(rivals.remove(entry)), requireNonNull(stored.get(entry)))));
        noteHolders.run();
        // A marker is written together with its row, so no write can be half way.
        rivals.keySet().removeIf(IndexEntry::isMarker);
        Map<IndexEntry, Entity> tickets = tickets(rivals);
        tickets.forEach((entry, ticket) -> {
            if (mayStop.test(entry, ticket)) return;
            claims.put(entry, new Busy());
            rivals.remove(entry);
        });
        tickets.keySet().retainAll(rivals.keySet());
        stop(tickets.values());
        noteHolders.run();
        return claims;
    }

    @Override
    public void removeStale(Map<IndexEntry, String> entries) {
        stop(tickets(rowsOf(entries.keySet())).values());
        removeUnheld(entries);
    }

    /** No write that was under way for these entries' rows when the ETags were read may still be able to commit. */
    void removeUnheld(Map<IndexEntry, String> entries) {
        Map<IndexEntry, String> stale = new LinkedHashMap<>(entries);
        holders(rowsOf(entries.keySet())).forEach(stale::remove);
        remove(stale);
    }

    /** An entry that has been rewritten since stays. */
    void remove(Map<IndexEntry, String> entries) {
        inBatches(
                firstOfEachKey(entries.keySet()),
                batch -> writeEach(
                        tableOf(batch.get(0)),
                        batch.stream()
                                .map(entry -> Write.delete(entry.stored().withEtag(requireNonNull(entries.get(entry)))))
                                .toList()));
    }

    private static Map<IndexEntry, EntityKey> rowsOf(Collection<IndexEntry> entries) {
        return entries.stream().collect(Collectors.toMap(entry -> entry, IndexEntry::row));
    }

    /** The entries whose value the row beside them has. */
    private List<IndexEntry> holders(Map<IndexEntry, EntityKey> rows) {
        return find(table, rows).entrySet().stream()
                .filter(found -> found.getKey().heldBy().test(found.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private Map<IndexEntry, Entity> tickets(Map<IndexEntry, EntityKey> rows) {
        Map<IndexEntry, EntityKey> keys = new HashMap<>();
        rows.forEach((entry, row) -> keys.put(entry, IndexEntry.ticketOf(row).key()));
        return find(table, keys);
    }

    private void stop(Collection<Entity> tickets) {
        Tasks.sideBySide(
                api.platform(),
                CONCURRENCY,
                tickets.stream()
                        .distinct()
                        .<Runnable>map(ticket -> () -> writeEach(table, List.of(Write.delete(ticket.withAnyEtag()))))
                        .toList());
    }

    /** Those that exist. */
    Map<IndexEntry, Entity> read(List<IndexEntry> entries) {
        Map<IndexEntry, Entity> stored = new HashMap<>();
        entries.stream()
                .collect(Collectors.groupingBy(this::tableOf, Collectors.toMap(entry -> entry, IndexEntry::key)))
                .forEach((name, keys) -> stored.putAll(find(name, keys)));
        return stored;
    }

    private Map<IndexEntry, Entity> find(String name, Map<IndexEntry, EntityKey> keys) {
        Map<EntityKey, Entity> rows = PointReads.withinCall(
                api, name, keys.values().stream().distinct().toList());
        Map<IndexEntry, Entity> found = new HashMap<>();
        keys.forEach((entry, key) -> Optional.ofNullable(rows.get(key)).ifPresent(row -> found.put(entry, row)));
        return found;
    }

    private void inBatches(List<IndexEntry> entries, Consumer<List<IndexEntry>> work) {
        List<Runnable> tasks = new ArrayList<>();
        for (List<IndexEntry> partition : entries.stream()
                .collect(Collectors.groupingBy(
                        entry -> List.of(entry.isMarker(), entry.key().partitionKey())))
                .values()) {
            for (int from = 0; from < partition.size(); from += ServiceLimits.MAX_BATCH_WRITES) {
                List<IndexEntry> batch =
                        partition.subList(from, Math.min(partition.size(), from + ServiceLimits.MAX_BATCH_WRITES));
                tasks.add(() -> work.accept(batch));
            }
        }
        Tasks.sideBySide(api.platform(), CONCURRENCY, tasks);
    }

    /** Sends independent writes of one partition. Each is applied or has met a conflict; any other failure is thrown. */
    List<WriteGroup> writeEach(String name, List<Write> writes) {
        List<WriteGroup> groups = writes.stream()
                .map(write -> WriteGroup.ahead(PlannedWrite.of(write)))
                .toList();
        WriteRun.batch(api, name, groups);
        for (WriteGroup group : groups) {
            RuntimeException failure = group.failure();
            if (failure != null
                    && !(failure instanceof TableException known
                            && RowFaults.isConflict(RowFaults.lastFailure(known)))) {
                throw failure;
            }
        }
        return groups;
    }
}
