package dev.tablewalk.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.text.Log;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.UniqueValueException;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.IndexEntry;
import dev.tablewalk.spi.WritePlan;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * Keeps indexes right around one round of writes in one partition. Before they are sent, it puts their tickets, claims the entries that they gain, and
 * notes those that they drop. Afterwards it removes the entries that are not needed. docs/architecture.md has the protocol.
 */
final class IndexKeeper {
    /** Another write's ticket is deleted once it has stayed this long. The time affects only progress. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** There is no waiting for a ticket of this age, which leaves room for a clock that is off. */
    private static final Duration ABANDONED = Duration.ofSeconds(30);

    /** A single call spends no longer on removing entries, which are harmless. */
    private static final Duration TIDYING = Duration.ofSeconds(2);

    /** What one group holds in this round. The strings are ETags. */
    private static final class Lease {
        final Map<EntityKey, Entity> tickets = new LinkedHashMap<>();
        final Map<IndexEntry, String> claimed = new HashMap<>();
        final Map<IndexEntry, String> noted = new HashMap<>();
    }

    private final TableApi api;
    private final String table;
    private final Map<WriteGroup, Lease> leases = new LinkedHashMap<>();

    IndexKeeper(TableApi api, String table) {
        this.api = api;
        this.table = table;
    }

    /** Makes groups ready to be sent, or fails them. One that has to wait for another write is left as it is. */
    void prepare(List<WriteGroup> groups) {
        Set<EntityKey> touched = new HashSet<>();
        for (WriteGroup group : groups) {
            if (!group.isOpen() || !group.isPlanned() || group.isReady()) continue;
            List<EntityKey> keys = group.entries().map(IndexEntry::key).toList();
            // Two writes about one value take turns.
            if (Collections.disjoint(touched, keys) && isPossible(group)) leases.put(group, new Lease());
            touched.addAll(keys);
        }
        if (leases.isEmpty()) return;
        try {
            EntryTable entries = new EntryTable(api.beginCall(), table);
            putTickets(entries);
            claim(entries);
        } catch (TableException e) {
            // It is only a ticket or an entry that may have been written.
            Throwable last = RowFaults.lastFailure(e);
            TableException cause = last instanceof TableException known
                    ? known
                    : RowFaults.notSent("its index entries could not be written", last);
            leases.keySet().stream().filter(WriteGroup::isOpen).forEach(group -> group.fail(cause));
        }
    }

    private static boolean isPossible(WriteGroup group) {
        Map<EntityKey, IndexEntry> gained = new HashMap<>();
        for (IndexEntry entry : group.gained().toList()) {
            IndexEntry twin = gained.put(entry.key(), entry);
            if (twin != null) group.fail(new UniqueValueException(entry.row(), entry.field(), twin.row()));
        }
        group.dropped()
                .filter(entry -> !entry.isMarker() && gained.containsKey(entry.key()))
                .findFirst()
                .ifPresent(entry -> group.fail(new IllegalArgumentException(
                        "One transaction cannot move a unique " + entry.field() + " from row " + entry.row()
                                + " to another. Take it from that row first, and then give it to the other")));
        return group.isOpen();
    }

    private void putTickets(EntryTable entries) {
        List<Map.Entry<Lease, EntityKey>> rows = new ArrayList<>();
        leases.forEach((group, lease) -> group.plans.stream()
                .filter(WritePlan::needsTicket)
                .forEach(plan -> rows.add(Map.entry(lease, plan.row().entity().key()))));
        List<Entity> tickets =
                rows.stream().map(row -> IndexEntry.ticketOf(row.getValue())).toList();
        List<WriteGroup> sent =
                entries.writeEach(table, tickets.stream().map(Write::upsert).toList());
        for (int i = 0; i < rows.size(); i++) {
            RuntimeException failure = sent.get(i).failure();
            if (failure != null) throw failure;
            rows.get(i)
                    .getKey()
                    .tickets
                    .put(
                            rows.get(i).getValue(),
                            tickets.get(i).withEtag(sent.get(i).etags().get(0)));
        }
    }

    private void claim(EntryTable entries) {
        Map<IndexEntry, WriteGroup> gainers = new HashMap<>();
        leases.keySet().forEach(group -> group.gained().forEach(entry -> gainers.put(entry, group)));
        List<IndexEntry> distant =
                gainers.keySet().stream().filter(entry -> !entry.isMarker()).toList();
        List<IndexEntry> markers = gainers.keySet().stream()
                .filter(entry ->
                        entry.isMarker() && requireNonNull(gainers.get(entry)).readsMarkers(entry))
                .toList();
        List<IndexEntry> dropped =
                leases.keySet().stream().flatMap(WriteGroup::dropped).toList();
        Map<IndexEntry, EntryTable.Claim> claims = new ConcurrentHashMap<>();
        Map<IndexEntry, Entity> noted = new ConcurrentHashMap<>();
        BiPredicate<IndexEntry, Entity> mayStop =
                (entry, ticket) -> mayStop(requireNonNull(gainers.get(entry)), ticket);
        List<Runnable> steps = new ArrayList<>();
        if (!distant.isEmpty()) steps.add(() -> claims.putAll(entries.claim(distant, mayStop)));
        if (!markers.isEmpty()) steps.add(() -> claims.putAll(entries.inspect(markers, mayStop)));
        if (!dropped.isEmpty()) steps.add(() -> noted.putAll(entries.read(dropped)));
        Tasks.sideBySide(api.platform(), steps.size(), steps);
        leases.forEach((group, lease) -> guard(group, lease, claims, noted));
    }

    private boolean mayStop(WriteGroup waiting, Entity ticket) {
        long now = api.platform().nanoTime();
        Instant longAgo = api.platform().now().minus(ABANDONED);
        return ticket.timestamp().filter(time -> time.isBefore(longAgo)).isPresent()
                || now - waiting.ticketsSeen.computeIfAbsent(ticket.etag().orElse(""), unused -> now) >= PATIENCE_NANOS;
    }

    /** Adds the writes that commit with the group: the deletes of its tickets, and the changes to its markers. */
    private static void guard(
            WriteGroup group, Lease lease, Map<IndexEntry, EntryTable.Claim> claims, Map<IndexEntry, Entity> noted) {
        Map<EntityKey, Write> guards = new LinkedHashMap<>();
        lease.tickets.values().forEach(ticket -> guards.put(ticket.key(), Write.delete(ticket)));
        for (IndexEntry entry : group.dropped().toList()) {
            Entity stored = noted.get(entry);
            if (stored == null || !entry.row().equals(IndexEntry.ownerOf(stored))) continue;
            if (entry.isMarker()) guards.put(entry.key(), Write.delete(stored));
            if (!entry.isMarker()) lease.noted.put(entry, stored.etag().orElseThrow());
        }
        UniqueValueException taken = null;
        boolean waits = false;
        for (IndexEntry entry : group.gained().toList()) {
            EntryTable.Claim claim = claims.getOrDefault(entry, new EntryTable.Free(Write.insert(entry.stored())));
            waits |= claim instanceof EntryTable.Busy;
            if (claim instanceof EntryTable.Made made) lease.claimed.put(entry, made.etag());
            if (claim instanceof EntryTable.Free free) guards.put(entry.key(), free.write());
            if (!(claim instanceof EntryTable.Held held)) continue;
            if (group.dropped()
                    .anyMatch(old -> old.key().equals(entry.key()) && old.row().equals(held.holder()))) {
                guards.put(
                        entry.key(),
                        Write.replace(
                                entry.stored().withEtag(held.entry().etag().orElseThrow())));
            } else {
                taken = new UniqueValueException(entry.row(), entry.field(), held.holder());
            }
        }
        if (taken != null && group.guessed) {
            group.unplan();
        } else if (taken != null) {
            group.fail(taken);
        } else if (!waits) {
            group.guard(List.copyOf(guards.values()));
        }
    }

    /** What deleting a ticket has shown of a request that got no clear answer. */
    enum Fence {
        /** The ticket was still there, so the request was not applied, and no longer can be. */
        NOT_APPLIED,
        /** It has been applied already, or never will be. */
        FINAL,
        NONE
    }

    Fence fence(List<WriteGroup> batch) {
        Optional<Entity> ticket = batch.stream().flatMap(this::ticketsOf).findFirst();
        try {
            if (ticket.isEmpty()) return Fence.NONE;
            WriteGroup delete = new EntryTable(api, table)
                    .writeEach(table, List.of(Write.delete(ticket.get())))
                    .get(0);
            // A delete that got no answer is done once the ticket is gone, but the commit may be what took it.
            return delete.isAcknowledged ? Fence.NOT_APPLIED : Fence.FINAL;
        } catch (TableException stillNoAnswer) {
            return Fence.NONE;
        }
    }

    private Stream<Entity> ticketsOf(WriteGroup group) {
        return Stream.ofNullable(leases.get(group)).flatMap(lease -> lease.tickets.values().stream());
    }

    /** For a refusal that names no write: whether it may have been for a ticket or a marker. */
    boolean mayHaveLostGuard(WriteGroup group) {
        return leases.containsKey(group)
                && (!group.lostAGuard
                        || !ticketsOf(group)
                                .allMatch(ticket -> api.find(table, ticket.key(), null)
                                        .flatMap(Entity::etag)
                                        .equals(ticket.etag())));
    }

    /** Ends the round. A failure here leaves only harmless entries and tickets, for another write or a repair to remove. */
    void settle() {
        if (leases.isEmpty()) return;
        Map<IndexEntry, String> dropped = new HashMap<>();
        List<Lease> abandoned = new ArrayList<>();
        leases.forEach((group, lease) -> {
            // Only the service's own answer shows that the commit had our ticket.
            if (group.state() == WriteGroup.State.APPLIED && group.isAcknowledged) {
                dropped.putAll(lease.noted);
            } else {
                abandoned.add(lease);
            }
            if (group.isOpen()) group.unguard();
        });
        leases.clear();
        Duration time = api.timeLeft(TIDYING);
        try {
            if (!api.isInJob() && time.compareTo(Duration.ZERO) <= 0) return;
            EntryTable entries =
                    new EntryTable(api.isInJob() ? api : api.withTimeout(time).beginCall(), table);
            entries.remove(dropped);
            release(entries, abandoned);
        } catch (TableException e) {
            Log.LOGGER.log(System.Logger.Level.DEBUG, "Stale index entries of table " + table + " were left behind", e);
        }
    }

    /** Where another write to the same row has put its ticket, that write may be counting on these entries, so they stay. */
    private void release(EntryTable entries, List<Lease> abandoned) {
        Map<EntityKey, Entity> tickets = new LinkedHashMap<>();
        abandoned.forEach(lease -> tickets.putAll(lease.tickets));
        Iterator<WriteGroup> deletes = entries.writeEach(
                        table, tickets.values().stream().map(Write::delete).toList())
                .iterator();
        Set<EntityKey> quiet = new HashSet<>();
        for (EntityKey row : tickets.keySet()) {
            if (!(deletes.next().failure() instanceof TableException refusal)
                    || RowFaults.lastFailure(refusal) instanceof EntityNotFoundException) {
                quiet.add(row);
            }
        }
        Map<IndexEntry, String> doubtful = new HashMap<>();
        abandoned.forEach(lease -> Stream.of(lease.claimed, lease.noted).forEach(doubtful::putAll));
        doubtful.keySet().removeIf(entry -> !quiet.contains(entry.row()));
        entries.removeUnheld(doubtful);
    }
}
