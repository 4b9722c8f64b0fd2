package dev.tablewalk.internal.write;

import dev.tablewalk.internal.concurrent.StaleRetry;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.wire.BatchPart;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.PlannedWrite;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sees groups of writes through to their end. They share requests as far as they fit, and a group that fails does not fail the
 * others. Used once.
 */
public final class WriteRun {

    /** Rows that are still contended after this many rounds go singly, each straight after its read. */
    private static final int ROUNDS_IN_BATCHES = 3;

    /** After this many bad rows in a row, the next go singly until one is good. That saves sending the others each time. */
    private static final int BAD_STREAK = 3;

    /**
     * After this many bad rows, the rest goes in batches of this size. Under throttling it does so after the first: each
     * refused batch costs the capacity of all its rows, and others change more of them while it waits to be sent again.
     */
    private static final int CONTENDED = 10;

    private final TableApi api;
    private final String table;
    private final BatchReads reads;
    private final IndexKeeper indexes;
    private final Instant began;

    /** The rows that were read in this round after a conflict, which the next round need not read again. */
    private final Map<EntityKey, Entity> reread = new HashMap<>();

    private boolean hasReread;
    private int badRows;
    private int badStreak;
    private int lastBadIndex;

    private WriteRun(TableApi api, String table) {
        this(api, table, api.platform().now());
    }

    private WriteRun(TableApi api, String table, Instant began) {
        this.api = api;
        this.table = table;
        reads = new BatchReads(api, table);
        indexes = new IndexKeeper(api, table);
        this.began = began;
    }

    /** Applies all the writes or none, as one call. Returns an ETag for each that had something to write. */
    public static List<String> apply(TableApi api, String table, List<? extends PlannedWrite> writes) {
        return call(api, table, WriteGroup.of(writes, false));
    }

    /** The same, in a batch however few they are. */
    public static List<String> transact(TableApi api, String table, List<? extends PlannedWrite> writes) {
        return call(api, table, WriteGroup.of(writes, true));
    }

    private static List<String> call(TableApi api, String table, WriteGroup group) {
        return api.asOneCall(() -> {
            new WriteRun(api, table)
                    .run(List.of(group), api.timeLeft(api.transport().retry().deadline()));
            RuntimeException failure = group.failure();
            if (failure != null) throw failure;
            return group.etags();
        });
    }

    /** Ends each group of a bulk writer's batch. They lie in one partition, and no two are about one row. */
    public static void batch(TableApi api, String table, List<WriteGroup> groups) {
        new WriteRun(api, table).run(groups, api.transport().patience());
    }

    private void run(List<WriteGroup> groups, Duration patience) {
        long end = api.platform().nanoTime() + patience.toNanos();
        try {
            List<WriteGroup> open = groups;
            for (int round = 1; ; round++) {
                if (round > ROUNDS_IN_BATCHES) {
                    // The pauses between rounds are this row's wait. One between its read and its write would lose the
                    // race again.
                    WriteRun singly = new WriteRun(api.urgentWhen(() -> true), table, began);
                    open.forEach(group -> singly.round(List.of(group)));
                } else {
                    round(open);
                }
                open = open.stream().filter(WriteGroup::isOpen).toList();
                if (open.isEmpty()) return;
                if (!StaleRetry.pauseAfter(round, api.platform(), end)) {
                    for (WriteGroup group : open) group.fail(contended(group, round));
                    return;
                }
            }
        } catch (RuntimeException e) {
            groups.stream().filter(WriteGroup::isOpen).forEach(group -> group.fail(e));
        }
    }

    private static StaleEntityException contended(WriteGroup group, int rounds) {
        TableException last = group.lostRace;
        if (last instanceof StaleEntityException stale) return stale;
        return new StaleEntityException(
                "Other writers got in before each of " + rounds + " attempts"
                        + (last == null ? "" : ": " + last.getMessage()),
                new TableException.Details(412, "UpdateConditionNotSatisfied", null, rounds, group.key(), -1));
    }

    /** Afterwards each group has ended, or has to be planned again. */
    private void round(List<WriteGroup> groups) {
        plan(groups.stream().filter(group -> !group.isPlanned()).toList());
        hasReread = false;
        try {
            indexes.prepare(groups);
            sendInBatches(ready(groups));
        } finally {
            indexes.settle();
        }
    }

    private void sendInBatches(List<WriteGroup> ready) {
        if (ready.size() == 1) {
            send(ready);
            return;
        }
        List<WriteGroup> batch = new ArrayList<>();
        BatchSize size = new BatchSize(api.maxBatchBytes());
        for (WriteGroup group : ready) {
            List<BatchPart> parts = group.parts(api, table);
            if (!size.add(parts.size(), BatchSize.bytesOf(parts))) {
                send(batch);
                batch = new ArrayList<>();
                size = new BatchSize(api.maxBatchBytes());
                size.add(parts.size(), BatchSize.bytesOf(parts));
            }
            batch.add(group);
        }
        send(batch);
    }

    private void plan(List<WriteGroup> groups) {
        List<EntityKey> needed = new ArrayList<>();
        Map<EntityKey, Entity> rows = new HashMap<>();
        for (WriteGroup group : groups) {
            for (PlannedWrite request : group.requests) {
                Entity known = reread.remove(request.key());
                if (known != null) rows.put(request.key(), known);
                if (known == null && request.need() != PlannedWrite.Need.NOTHING) needed.add(request.key());
            }
        }
        if (!needed.isEmpty()) rows.putAll(reads.all(needed));
        for (WriteGroup group : groups) {
            try {
                Entity row = rows.get(group.key());
                if (row != null && DoubtJudge.showsApplied(group, row)) {
                    group.applied(List.of(row.etag().orElse("")));
                    continue;
                }
                group.plan(rows);
                if (group.writes.size() > 1) group.parts(api, table);
            } catch (RuntimeException e) {
                group.fail(e);
            }
        }
    }

    private static List<WriteGroup> ready(List<WriteGroup> groups) {
        return groups.stream()
                .filter(group -> group.isOpen() && group.isReady())
                .toList();
    }

    private void send(List<WriteGroup> groups) {
        List<WriteGroup> batch = ready(groups);
        if (batch.isEmpty()) return;
        batch.forEach(WriteGroup::announce);
        batch.forEach(WriteGroup::awaitRecorded);

        try {
            List<String> etags = request(batch);
            int first = 0;
            for (WriteGroup group : batch) {
                group.applied(etags.subList(first, first + group.plans.size()));
                group.isAcknowledged = true;
                first += group.writes.size();
            }
            badStreak = 0;
        } catch (OutcomeUnknownException e) {
            doubted(batch, e);
            send(batch);
        } catch (TableException e) {
            refused(batch, e);
        }
    }

    /** A batch with tickets is first kept from landing late, which often shows that it was not applied. */
    private void doubted(List<WriteGroup> batch, OutcomeUnknownException doubt) {
        IndexKeeper.Fence fence = indexes.fence(batch);
        if (fence == IndexKeeper.Fence.NOT_APPLIED) {
            batch.forEach(group -> DoubtJudge.stopped(group, doubt));
        } else {
            Culprit culprit = RowFaults.blamesARow(doubt) ? Culprit.of(batch, doubt) : null;
            judge(
                    batch,
                    doubt,
                    culprit == null || culprit.group.isGuard(culprit.index) ? null : culprit,
                    fence == IndexKeeper.Fence.FINAL);
        }
        batch.stream().filter(WriteGroup::isOpen).forEach(WriteGroup::unguard);
    }

    private List<String> request(List<WriteGroup> batch) {
        TableApi sender = DoubtJudge.isSentOnce(batch) ? api.stoppingAtDoubt() : api;
        List<Write> first = batch.get(0).writes;
        if (batch.size() == 1 && first.size() == 1 && !batch.get(0).isTransaction) {
            return List.of(sender.write(table, first.get(0)));
        }
        List<BatchPart> parts = new ArrayList<>(batch.size());
        batch.forEach(group -> parts.addAll(group.parts(api, table)));
        return sender.batch(table, parts);
    }

    /** The group that a failure names, and the index of the write within it, or -1. */
    private record Culprit(WriteGroup group, int index) {
        static @Nullable Culprit of(List<WriteGroup> batch, TableException failure) {
            int index = failure.writeIndex().orElse(-1);
            if (index < 0) return batch.size() == 1 ? new Culprit(batch.get(0), -1) : null;
            for (WriteGroup group : batch) {
                if (index < group.writes.size()) return new Culprit(group, index);
                index -= group.writes.size();
            }
            return null;
        }
    }

    private void judge(
            List<WriteGroup> batch, OutcomeUnknownException doubt, @Nullable Culprit culprit, boolean fenced) {
        DoubtJudge judge = new DoubtJudge(batch, doubt, began, fenced);
        judge.decide(
                reads.all(judge.witnesses()),
                culprit == null ? null : culprit.group,
                culprit == null ? -1 : culprit.index);
    }

    private void refused(List<WriteGroup> batch, TableException cause) {
        Culprit culprit = Culprit.of(batch, cause);
        if (!RowFaults.blamesARow(cause)) {
            batch.forEach(group -> refuse(group, cause));
        } else if (culprit == null) {
            send(batch.subList(0, batch.size() / 2));
            send(batch.subList(batch.size() / 2, batch.size()));
        } else if (RowFaults.isConflict(cause)
                && (culprit.index < 0
                        ? indexes.mayHaveLostGuard(culprit.group)
                        : culprit.group.isGuard(culprit.index))) {
            // Another write has stopped this one, or has taken a marker.
            DoubtJudge.notApplied(culprit.group);
            culprit.group.lostAGuard = true;
            culprit.group.unguard();
            sendRest(ready(batch), batch.indexOf(culprit.group));
        } else if (culprit.index >= culprit.group.plans.size() && cause instanceof EntityNotFoundException) {
            // A copy that somebody has removed must not block its row for ever.
            culprit.group.drop(culprit.index);
            send(batch);
        } else {
            WriteGroup group = culprit.group;
            int place = batch.indexOf(group);
            if (group.mayGuessAgain() && cause instanceof EntityExistsException) {
                // Where one row of a load exists, its neighbours are likely to.
                batch.stream().filter(WriteGroup::mayGuessAgain).forEach(WriteGroup::unplan);
            } else if (group.doubt != null && group.rewrite == null) {
                // The refusal may be the echo of an earlier attempt.
                judge(List.of(group), DoubtJudge.about(group, cause, group.doubt), culprit, false);
            } else if (group.isRace(culprit.index, cause)) {
                loseRace(group, cause);
                rereadAfterConflict(batch.subList(place, batch.size()), cause);
            } else {
                refuse(group, cause);
            }
            sendRest(ready(batch), place);
        }
    }

    private static void refuse(WriteGroup group, TableException cause) {
        DoubtJudge.notApplied(group);
        group.fail(cause);
    }

    private static void loseRace(WriteGroup group, TableException cause) {
        DoubtJudge.notApplied(group);
        group.lostRace = cause;
        group.unplan();
    }

    /** The service names only the first stale row of a batch. One read finds the others, where each would cost a refused batch. */
    private void rereadAfterConflict(List<WriteGroup> groups, TableException cause) {
        if (hasReread || groups.size() < 3 || groups.stream().anyMatch(group -> group.rewrite == null)) return;
        hasReread = true;
        Map<EntityKey, Entity> rows = new HashMap<>();
        Set<EntityKey> known = reads.nearby(groups.stream().map(WriteGroup::key).toList(), rows);
        for (WriteGroup group : groups) {
            Entity row = rows.get(group.key());
            boolean current = row != null
                    && group.isPlanned()
                    && row.etag().equals(group.writes.get(0).entity().etag());
            if (current || !known.contains(group.key())) continue;
            loseRace(group, cause);
            if (row != null) reread.put(row.key(), row);
        }
    }

    /** Goes on without the group that was at this place. */
    private void sendRest(List<WriteGroup> groups, int place) {
        if (groups.isEmpty()) return;
        List<WriteGroup> rest = new ArrayList<>(groups);
        badRows++;
        badStreak = place == lastBadIndex ? badStreak + 1 : 1;
        lastBadIndex = place;
        while (badStreak >= BAD_STREAK && place < rest.size()) send(List.of(rest.remove(place)));
        String partition = groups.get(0).key().partitionKey();

        int size = badRows < CONTENDED && !api.isSlowing(partition) ? rest.size() : CONTENDED;
        for (int from = 0; from < rest.size(); from += size) {
            send(rest.subList(from, Math.min(rest.size(), from + size)));
        }
    }
}
