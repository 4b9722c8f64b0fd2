package dev.tablewalk.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.transport.TransactionEncoder;
import dev.tablewalk.internal.wire.BatchPart;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.IndexEntry;
import dev.tablewalk.spi.PlannedWrite;
import dev.tablewalk.spi.Stamps;
import dev.tablewalk.spi.WritePlan;
import dev.tablewalk.spi.WriteWatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Planned writes that are applied together or not at all, and how far they have come. One thread uses it at a time. */
public final class WriteGroup {
    /** How a group stands. */
    public enum State {
        OPEN,
        APPLIED,
        /** Its plans had nothing to write. */
        NEEDLESS,
        FAILED
    }

    final List<PlannedWrite> requests;

    /** Present if it is an update or a delete of a scanned row. */
    final @Nullable Rewrite rewrite;

    /** Whether it goes as a batch even if it has one write, so that its failure has an index as the caller expects. */
    final boolean isTransaction;

    /** One for each request that has something to write. Empty while the group is not planned. */
    List<WritePlan> plans = List.of();

    /** The rows come before their copies, so that the index in an exception is that of the caller's own write. */
    List<Write> writes = List.of();

    private @Nullable List<BatchPart> parts;

    /** Whether it was planned on the guess that its row does not exist. */
    boolean guessed;

    /** Set while some attempt may have been applied. */
    @Nullable
    OutcomeUnknownException doubt;

    /** The doubtful attempts at a rewrite's row. */
    List<Receipt> attempts = List.of();

    /** The refusal by which it last lost a race. */
    @Nullable
    TableException lostRace;

    /** How many of its last writes are for tickets and markers, or -1 while it needs some and has none. */
    private int guards;

    /** Whether one of those has been refused. Until then, a new marker is guessed not to exist. */
    boolean lostAGuard;

    /** Whether the service itself said that it was applied. */
    boolean isAcknowledged;

    /** When it first saw each ticket of another write that it is waiting for, by that ticket's ETag. */
    final Map<String, Long> ticketsSeen = new HashMap<>(0);

    int resends;

    private final @Nullable WriteWatcher watcher;

    /** The row that it was planned from, if it has a watcher. */
    private @Nullable Entity plannedFrom;

    /** Whether the watcher knows of its present plan. */
    private boolean announced;

    private State state = State.OPEN;
    private List<String> etags = List.of();
    private @Nullable RuntimeException failure;

    private WriteGroup(List<PlannedWrite> requests, @Nullable Rewrite rewrite, boolean isTransaction) {
        this.isTransaction = isTransaction;
        this.requests = requests;
        this.rewrite = rewrite;
        watcher = requests.size() == 1 ? requests.get(0).watcher() : null;
    }

    static WriteGroup of(List<? extends PlannedWrite> requests, boolean isTransaction) {
        return new WriteGroup(List.copyOf(requests), null, isTransaction);
    }

    /** A bulk writer's write. It is planned at once if it can be, so that its size is known and a bad one throws here. */
    public static WriteGroup ahead(PlannedWrite request) {
        WriteGroup group = new WriteGroup(List.of(request), null, false);
        if (request.need() == PlannedWrite.Need.NOTHING) group.plan(Map.of());
        if (request.need() == PlannedWrite.Need.ROW_IF_ANY) {
            try {
                group.plan(Map.of());
                group.guessed = true;
            } catch (IllegalArgumentException onlyFitsOverItsRow) {
                // It is planned once the row has been read.
            }
        }
        return group;
    }

    /** A rewrite of a row as it was scanned, after these attempts by an earlier run. It may have ended already. */
    public static WriteGroup over(Entity scanned, Rewrite rewrite, List<Receipt> earlier) {
        WriteGroup group = new WriteGroup(List.of(rewrite), rewrite, false);
        if (!earlier.isEmpty()) DoubtJudge.inherit(group, earlier, scanned);
        if (group.isOpen()) group.plan(Map.of(rewrite.key(), scanned));
        return group;
    }

    /** {@code rows} lacks those that do not exist. */
    void plan(Map<EntityKey, Entity> rows) {
        List<WritePlan> planned = new ArrayList<>(requests.size());
        List<Write> all = new ArrayList<>(requests.size());
        long forIndexes = 0;
        boolean indexed = false;
        for (PlannedWrite request : requests) {
            WritePlan plan = request.plan(request.need() == PlannedWrite.Need.NOTHING ? null : rows.get(request.key()));
            if (plan.isEmpty()) continue;
            all.add(planned.size(), plan.row());
            all.addAll(plan.writes().subList(1, plan.writes().size()));
            planned.add(plan);
            indexed |= plan.changesIndexes();
            if (plan.changesIndexes()) {
                forIndexes += plan.entries().filter(IndexEntry::isMarker).count() + (plan.needsTicket() ? 1 : 0);
            }
        }
        if (all.size() + forIndexes > ServiceLimits.MAX_BATCH_WRITES
                && planned.size() <= ServiceLimits.MAX_BATCH_WRITES) {
            throw new IllegalArgumentException("With their " + (indexed ? "indexes and " : "") + "copies, these "
                    + planned.size() + " writes come to " + (all.size() + forIndexes)
                    + ", and a transaction takes at most " + ServiceLimits.MAX_BATCH_WRITES);
        }
        unplan();
        if (watcher != null) plannedFrom = rows.get(key());
        plans = planned;
        writes = all;
        guards = indexed ? -1 : 0;
        if (planned.isEmpty()) {
            state = State.NEEDLESS;
        } else if (!attempts.isEmpty()) {
            DoubtJudge.requireSafeToRepeat(this, requireNonNull(rows.get(key())));
        }
    }

    /** Whether it was planned on a guess, and may be planned anew. In doubt, the row that it has met may be its own work. */
    boolean mayGuessAgain() {
        return guessed
                && (doubt == null
                        || plans.stream().allMatch(plan -> plan.repeat().mayPlanAgain()));
    }

    /** It is about to be sent. */
    void announce() {
        if (rewrite != null) rewrite.onSending();
        if (watcher == null || announced) return;
        watcher.onSending(plannedFrom, plans.get(0));
        announced = true;
    }

    void awaitRecorded() {
        if (rewrite != null) rewrite.awaitRecorded();
        if (watcher != null) watcher.awaitRecorded();
    }

    private void withdraw(boolean surely) {
        if (watcher != null && announced && surely && doubt == null) watcher.onNotApplied();
        announced = false;
    }

    void unplan() {
        withdraw(true);
        plans = List.of();
        writes = List.of();
        parts = null;
        guessed = false;
        guards = 0;
    }

    /** Whether it can be sent. */
    boolean isReady() {
        return isPlanned() && guards >= 0;
    }

    Stream<IndexEntry> gained() {
        return plans.stream().flatMap(plan -> plan.gained().stream());
    }

    Stream<IndexEntry> dropped() {
        return plans.stream().flatMap(plan -> plan.dropped().stream());
    }

    Stream<IndexEntry> entries() {
        return plans.stream().flatMap(WritePlan::entries);
    }

    boolean readsMarkers(IndexEntry gained) {
        return lostAGuard || dropped().anyMatch(entry -> entry.key().equals(gained.key()));
    }

    void guard(List<Write> added) {
        writes.addAll(added);
        guards = added.size();
    }

    /** Its plans stay, since their conditions still hold them to the rows that they were made from. */
    void unguard() {
        if (guards < 0 || plans.stream().noneMatch(WritePlan::changesIndexes)) return;
        writes.subList(writes.size() - guards, writes.size()).clear();
        if (parts != null) parts = parts.subList(0, Math.min(parts.size(), writes.size()));
        guards = -1;
    }

    boolean isGuard(int index) {
        return guards > 0 && index >= writes.size() - guards;
    }

    public boolean isPlanned() {
        return !plans.isEmpty();
    }

    /** Its writes, encoded for a batch. It throws if they cannot be one transaction. */
    public List<BatchPart> parts(TableApi api, String table) {
        if (parts == null) {
            parts = writes.size() == 1
                    ? List.of(api.encode(table, writes.get(0)))
                    : TransactionEncoder.encode(api, table, writes);
        } else if (parts.size() < writes.size()) {
            parts = Stream.concat(
                            parts.stream(), writes.stream().skip(parts.size()).map(write -> api.encode(table, write)))
                    .toList();
        }
        return parts;
    }

    /** Drops a write of a copy. */
    void drop(int index) {
        writes.remove(index);
        parts = null;
    }

    /** Whether the write at this index was refused on a condition of our own, so that planning again may succeed. */
    boolean isRace(int index, @Nullable Throwable refusal) {
        if (!RowFaults.isConflict(refusal) || index >= plans.size()) return false;
        return (index < 0 ? plans : plans.subList(index, index + 1))
                .stream()
                        .allMatch(plan -> plan.repeat().mayPlanAgain()
                                && (refusal instanceof EntityExistsException
                                        ? plan.row().kind() == Write.Kind.INSERT
                                        : needsOneVersion(plan.row())));
    }

    /** Whether it was planned from what its rows were, so that it must be planned anew once they may have changed. */
    boolean hasOwnCondition() {
        return plans.stream().anyMatch(plan -> plan.row().kind() == Write.Kind.INSERT || needsOneVersion(plan.row()));
    }

    static boolean needsOneVersion(Write write) {
        return write.isConditional() && !write.entity().etag().orElseThrow().equals("*");
    }

    /** Whether sending it again could apply it twice, although once was promised: the inserted row may have been consumed. */
    boolean isInsertedOnce() {
        return plans.stream()
                .anyMatch(plan -> plan.row().kind() == Write.Kind.INSERT
                        && switch (plan.repeat()) {
                            case NEVER -> plan.stamp() != null;
                            case ONCE, IF_NOT_APPLIED -> true;
                            case ALWAYS -> false;
                        });
    }

    public EntityKey key() {
        return requests.get(0).key();
    }

    /** The plan of its first write. */
    public WritePlan plan() {
        return plans.get(0);
    }

    /** The row's own write, as it was last planned. */
    public Optional<Write> write() {
        return isPlanned() ? Optional.of(writes.get(0)) : Optional.empty();
    }

    void applied(List<String> newEtags) {
        state = State.APPLIED;
        etags = List.copyOf(newEtags);
        if (watcher != null) watcher.onApplied(etags.get(0).equals(Stamps.STALE_ETAG) ? "" : etags.get(0));
        announced = false;
    }

    /** Ends it with this failure, unless an earlier attempt leaves its outcome in doubt. */
    public void fail(RuntimeException cause) {
        state = State.FAILED;
        withdraw(!(cause instanceof OutcomeUnknownException));
        failure = doubt == null ? cause : DoubtJudge.despite(this, doubt, cause);
    }

    public boolean isOpen() {
        return state == State.OPEN;
    }

    public State state() {
        return state;
    }

    /** One for each plan that had something to write. */
    List<String> etags() {
        return etags;
    }

    public @Nullable RuntimeException failure() {
        return failure;
    }
}
