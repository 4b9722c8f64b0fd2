package dev.tablewalk.internal.bulk;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.internal.concurrent.StaleRetry;
import dev.tablewalk.internal.query.PointReads;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.model.WriteFailure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sees one batch through. A rewrite whose row has changed is worked out again from the present row, and one whose reply
 * was lost is settled by reading. Other writes are only sent. Used once.
 */
final class ConflictResolver {
    /** Rows that are still contended after this many rounds go singly, each straight after its read. */
    private static final int ROUNDS_IN_BATCHES = 2;

    /**
     * What became of a batch. The writes that are in neither part were applied.
     *
     * @param dropped the rewrites that proved needless, which their source has counted
     */
    record Outcome(List<WriteFailure> failures, int dropped) {}

    /** A rewrite to work out again. {@code doubt} is present if it may have been applied all the same. */
    private record Conflict(WriteGroup group, @Nullable TableException doubt) {}

    private final TableApi api;
    private final String table;
    private final List<WriteFailure> failures = new ArrayList<>();
    private final List<Conflict> conflicts = new ArrayList<>();
    private int dropped;
    private int rounds;

    private ConflictResolver(TableApi api, String table) {
        this.api = api;
        this.table = table;
    }

    static Outcome send(TableApi api, String table, List<WriteGroup> batch) {
        ConflictResolver resolver = new ConflictResolver(api, table);
        resolver.send(batch);
        try {
            if (!resolver.conflicts.isEmpty()) {
                StaleRetry.run(api.platform(), api.transport().patience(), resolver::round);
            }
        } catch (TableException e) {
            resolver.conflicts.forEach(conflict -> resolver.fail(conflict, e));
        }
        return new Outcome(resolver.failures, resolver.dropped);
    }

    private boolean round() {
        List<Conflict> open = List.copyOf(conflicts);
        conflicts.clear();
        List<WriteGroup> planned = new ArrayList<>();
        rounds++;
        for (Conflict conflict : open) {
            replan(conflict).ifPresent(rounds > ROUNDS_IN_BATCHES ? group -> send(List.of(group)) : planned::add);
        }
        for (List<WriteGroup> rest = planned; !rest.isEmpty(); ) {
            int count = WriteGroup.fitting(rest, api.maxBatchBytes());
            send(rest.subList(0, count));
            rest = rest.subList(count, rest.size());
        }
        if (conflicts.isEmpty()) return true;
        throw new StaleEntityException(
                "Other writers changed the row before each of " + (rounds + 1) + " attempts",
                new TableException.Details(412, "UpdateConditionNotSatisfied"));
    }

    private Optional<WriteGroup> replan(Conflict conflict) {
        RewriteSource origin = requireNonNull(conflict.group.origin());
        try {
            Optional<WriteGroup> planned = origin.replan(api, conflict.group.key());
            if (planned.isEmpty()) {
                dropped++;
            } else if (conflict.doubt != null && !origin.isSafeToRepeat(conflict.group.write())) {
                fail(conflict, conflict.doubt);
            } else {
                return planned;
            }
        } catch (RuntimeException e) {
            fail(conflict, e instanceof TableException known ? known : RowFaults.notSent(e.toString(), e));
        }
        return Optional.empty();
    }

    private void fail(Conflict conflict, TableException cause) {
        Write write = conflict.group.write();
        failures.add(new WriteFailure(
                write, conflict.doubt == null ? cause : BatchSender.inDoubt(write, cause, conflict.doubt)));
    }

    private void send(List<WriteGroup> batch) {
        Map<TableException, List<WriteGroup>> doubts = new LinkedHashMap<>();
        for (BatchSender.Refusal refusal : BatchSender.send(api, table, batch)) {
            WriteGroup group = refusal.group();
            TableException cause = refusal.cause();
            RewriteSource origin = group.origin();
            if (origin != null && cause instanceof OutcomeUnknownException) {
                doubts.computeIfAbsent(cause, unused -> new ArrayList<>()).add(group);
            } else if (origin != null && cause instanceof StaleEntityException) {
                conflicts.add(new Conflict(group, null));
            } else if (origin != null && cause instanceof EntityNotFoundException) {
                origin.gone.incrementAndGet();
                dropped++;
            } else {
                failures.add(new WriteFailure(group.write(), cause));
            }
        }
        doubts.forEach(this::settle);
    }

    /** Only a refusal of the last attempt shows that the doubtful one cannot arrive late any more. */
    private void settle(TableException doubt, List<WriteGroup> groups) {
        try {
            if (!RowFaults.blamesARow(doubt)) throw doubt;
            RowRewriter.Proof proof = proof(
                    groups,
                    PointReads.getAll(
                            api, table, groups.stream().map(WriteGroup::key).toList(), null));
            if (proof == RowRewriter.Proof.APPLIED) return;
            groups.forEach(group -> conflicts.add(new Conflict(group, proof == RowRewriter.Proof.NONE ? doubt : null)));
        } catch (TableException e) {
            groups.forEach(group -> fail(new Conflict(group, doubt), e));
        }
    }

    /**
     * A batch is atomic, so one row speaks for all. If every row has a new version and none proves anything, the batch counts
     * as applied if one of them is just as it would have left it.
     */
    private static RowRewriter.Proof proof(List<WriteGroup> groups, Map<EntityKey, Entity> rows) {
        boolean asWritten = false;
        for (WriteGroup group : groups) {
            Entity present = rows.get(group.key());
            Write write = group.write();
            RowRewriter.Proof proof = requireNonNull(group.origin()).proof(write, present);
            if (proof != RowRewriter.Proof.NONE) return proof;
            asWritten |= write.entity().equals(present) && write.kind() != Write.Kind.DELETE;
        }
        boolean allDeleted = rows.isEmpty()
                && groups.stream().allMatch(group -> group.write().kind() == Write.Kind.DELETE);
        return asWritten || allDeleted ? RowRewriter.Proof.APPLIED : RowRewriter.Proof.NONE;
    }
}
