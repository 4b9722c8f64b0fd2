package dev.tablewalk.internal.write;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.wire.ErrorCodes;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.Stamps;
import dev.tablewalk.spi.WritePlan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what an attempt meant that got no clear answer. It does no I/O. Its rules, in order:
 *
 * <ol>
 *   <li>A request is atomic. So our stamp on one row shows that all of it was applied. A rival's stamp on the same condition, or a row
 *       that still has the ETag that we required, shows that none of it was.
 *   <li>A row's content speaks for that row alone, and only in an update of scanned rows. A row that was to be deleted may just be gone.
 *   <li>A write may be sent again on the same condition, or planned again if being applied twice would do no harm.
 *   <li>Anything else is unknown. That includes an insert whose row is absent, since somebody may have consumed it.
 * </ol>
 */
final class DoubtJudge {
    private static final int MOST_RESENDS = 3;

    /** What a row shows of one attempt. */
    private enum Trace {
        OUR_STAMP,
        RIVAL_STAMP,
        SAME_VERSION,
        OUR_RESULT,
        NONE
    }

    private final List<WriteGroup> batch;
    private final OutcomeUnknownException doubt;
    private final Instant sent;

    /** Whether a ticket of the request is gone, so that no attempt can still arrive. */
    private final boolean fenced;

    /** The groups that were in doubt before this request, about which it can prove less. */
    private final Set<WriteGroup> doubtedBefore = new HashSet<>();

    /** Records the doubt on each group of the request. None of its attempts left before {@code sent}. */
    DoubtJudge(List<WriteGroup> batch, OutcomeUnknownException doubt, Instant sent, boolean fenced) {
        this.fenced = fenced;
        this.batch = batch;
        this.doubt = doubt;
        this.sent = sent;
        for (WriteGroup group : batch) {
            if (group.doubt != null) doubtedBefore.add(group);
            if (group.doubt == null) group.doubt = batch.size() == 1 ? doubt : about(group, doubt, doubt);
            if (group.rewrite != null) {
                group.attempts = Stream.concat(group.attempts.stream(), Stream.of(Receipt.of(group.plans.get(0))))
                        .toList();
            }
        }
    }

    /** The rows that can tell something. */
    List<EntityKey> witnesses() {
        return batch.stream()
                .flatMap(group -> group.plans.stream().filter(plan -> isWitness(group, plan)))
                .map(plan -> plan.row().entity().key())
                .toList();
    }

    private static boolean isWitness(WriteGroup group, WritePlan plan) {
        return plan.stamp() != null || group.rewrite != null;
    }

    /**
     * Ends each group, or leaves it open: planned if it is to be sent again, and otherwise to be planned anew.
     *
     * @param rows those of the witnesses that exist
     * @param refused the group that the last attempt was refused for, if that is known
     * @param index that of the refused write within its group, or -1
     */
    void decide(Map<EntityKey, Entity> rows, @Nullable WriteGroup refused, int index) {
        Map<WriteGroup, List<Trace>> traces = new HashMap<>();
        batch.forEach(group -> traces.put(
                group,
                group.plans.stream().map(plan -> trace(group, plan, rows)).toList()));
        Predicate<Trace> shown = trace -> batch.stream()
                .anyMatch(group -> requireNonNull(traces.get(group)).contains(trace));
        boolean applied = batch.stream()
                .anyMatch(group -> !doubtedBefore.contains(group)
                        && requireNonNull(traces.get(group)).contains(Trace.OUR_STAMP));
        boolean notApplied = shown.test(Trace.RIVAL_STAMP) || shown.test(Trace.SAME_VERSION);
        // Until something refuses it, an attempt may still arrive late.
        boolean over = fenced || RowFaults.blamesARow(doubt) || shown.test(Trace.RIVAL_STAMP);
        for (WriteGroup group : batch) {
            List<Trace> own = requireNonNull(traces.get(group));
            boolean cleared = notApplied && !doubtedBefore.contains(group);
            if (applied || own.contains(Trace.OUR_STAMP)) {
                group.applied(group.plans.stream().map(plan -> etag(plan, rows)).toList());
            } else if (own.contains(Trace.RIVAL_STAMP)) {
                clear(group);
                lose(group, own.indexOf(Trace.RIVAL_STAMP));
            } else if (cleared || own.contains(Trace.SAME_VERSION)) {
                if (cleared && over) clear(group);
                if (group.doubt == null
                        && group.equals(refused)
                        && index < group.plans.size()
                        && doubt.getCause() instanceof TableException last) {
                    refuse(group, index, last);
                } else {
                    resend(group, refused);
                }
            } else {
                decideAlone(group, rows.get(group.key()), refused, index);
            }
        }
    }

    private void decideAlone(WriteGroup group, @Nullable Entity row, @Nullable WriteGroup culprit, int index) {
        boolean refused = group.equals(culprit);
        Throwable last = doubt.getCause();
        boolean gone =
                group.rewrite != null ? row == null : refused && index <= 0 && last instanceof EntityNotFoundException;
        boolean harmless = group.plans.stream().allMatch(plan -> plan.repeat() == WritePlan.Repeat.ALWAYS);
        if (gone && group.plans.size() == 1 && group.writes.get(0).kind() == Write.Kind.DELETE) {
            group.applied(List.of(""));
        } else if (row != null && showsApplied(group, row)) {
            group.applied(List.of(row.etag().orElse("")));
        } else if (group.rewrite != null
                || (harmless
                        && (refused
                                ? group.isRace(index, last)
                                : RowFaults.isConflict(last) && group.hasOwnCondition()))) {
            group.unplan();
        } else if (!refused
                && batch.size() > 1
                && !group.isInsertedOnce()
                && (RowFaults.blamesARow(doubt) || isSentOnce(batch))) {
            resend(group, culprit);
        } else {
            group.fail(doubt);
        }
    }

    /** Whether a request must not simply be repeated after a doubtful attempt. A condition on an ETag makes any request safe to repeat. */
    static boolean isSentOnce(List<WriteGroup> batch) {
        return batch.stream().anyMatch(WriteGroup::isInsertedOnce)
                && batch.stream().flatMap(group -> group.writes.stream()).noneMatch(WriteGroup::needsOneVersion);
    }

    /** Without the group that was refused, the next request is a smaller one. Otherwise nothing says that it will fare better. */
    private void resend(WriteGroup group, @Nullable WriteGroup refused) {
        if ((refused == null || refused.equals(group)) && group.resends++ == MOST_RESENDS) group.fail(doubt);
    }

    /** Its latest attempt is known not to have been applied. */
    static void notApplied(WriteGroup group) {
        if (group.rewrite != null && group.doubt == null) group.rewrite.onNotApplied();
    }

    /** The same for an attempt that got no clear answer, and whose ticket was still there. The group stays open for a few more. */
    static void stopped(WriteGroup group, OutcomeUnknownException doubt) {
        notApplied(group);
        if (RowFaults.blamesARow(doubt) || group.resends++ < MOST_RESENDS) return;
        group.fail(
                doubt.getCause() instanceof TableException last
                        ? last
                        : new TableException(
                                "The write of " + group.key()
                                        + " got no clear answer, and was then kept from being applied",
                                new TableException.Details(0, ErrorCodes.NOT_SENT),
                                doubt.getCause()));
    }

    private static void clear(WriteGroup group) {
        group.doubt = null;
        group.attempts = List.of();
    }

    private void lose(WriteGroup group, int index) {
        Write write = group.writes.get(index);
        boolean insert = write.kind() == Write.Kind.INSERT;
        String message =
                write + " was not applied: it got no clear answer, and the row shows that another write came first";
        TableException.Details details = new TableException.Details(
                insert ? 409 : 412,
                insert ? "EntityAlreadyExists" : "UpdateConditionNotSatisfied",
                doubt.requestId().orElse(null),
                doubt.attempts(),
                write.entity().key(),
                group.plans.size() > 1 ? index : -1);
        refuse(
                group,
                index,
                insert ? new EntityExistsException(message, details) : new StaleEntityException(message, details));
    }

    private static void refuse(WriteGroup group, int index, TableException refusal) {
        if (group.isRace(index, refusal)) {
            group.lostRace = refusal;
            group.unplan();
        } else {
            group.fail(refusal);
        }
    }

    private Trace trace(WriteGroup group, WritePlan plan, Map<EntityKey, Entity> rows) {
        Entity row = rows.get(plan.row().entity().key());
        if (row == null || !isWitness(group, plan)) return Trace.NONE;
        Trace trace = trace(Receipt.of(plan), row);
        // A rival that inserted the row after ours left may have consumed ours first.
        boolean later = row.timestamp().filter(time -> time.isBefore(sent)).isEmpty();
        return trace == Trace.RIVAL_STAMP && plan.row().kind() == Write.Kind.INSERT && later ? Trace.NONE : trace;
    }

    private static Trace trace(Receipt attempt, Entity row) {
        String stamp = attempt.stamp();
        if (stamp != null && Stamps.has(row, stamp)) return Trace.OUR_STAMP;
        if (attempt.condition() == Receipt.version(row)) return Trace.SAME_VERSION;
        if (stamp != null && Stamps.hasRivalOf(row, stamp)) return Trace.RIVAL_STAMP;
        boolean deletes = attempt.write() != null && attempt.write().kind() == Write.Kind.DELETE;
        return !deletes && attempt.result() == Receipt.content(row) ? Trace.OUR_RESULT : Trace.NONE;
    }

    /** Whether a rewrite's row holds the stamp or the result of one of its doubtful attempts. */
    static boolean showsApplied(WriteGroup group, Entity row) {
        return group.attempts.stream()
                .map(attempt -> trace(attempt, row))
                .anyMatch(trace -> trace == Trace.OUR_STAMP || trace == Trace.OUR_RESULT);
    }

    /** Takes over the attempts of a run that died. */
    static void inherit(WriteGroup group, List<Receipt> attempts, Entity row) {
        group.attempts = attempts;
        group.doubt = new OutcomeUnknownException(
                "Row " + row.key()
                        + " may or may not have been changed by the run that stopped, and another program has written it"
                        + " since. Look at that row; a failure handler lets the job go on without it",
                new TableException.Details(0, "", null, 0, row.key(), -1),
                null);
        if (showsApplied(group, row)) group.applied(List.of(row.etag().orElse("")));
    }

    /** Fails a rewrite that has just been planned on this row, if that could change the row a second time. */
    static void requireSafeToRepeat(WriteGroup group, Entity row) {
        WritePlan plan = group.plans.get(0);
        List<Receipt> open = new ArrayList<>();
        for (Receipt attempt : group.attempts) {
            Trace trace = trace(attempt, row);
            if (trace == Trace.SAME_VERSION) {
                // It has the same condition as the new plan, so only one of the two can land.
                open.add(attempt);
            } else if (trace != Trace.RIVAL_STAMP
                    && plan.repeat() != WritePlan.Repeat.ALWAYS
                    && !requireNonNull(group.rewrite).isSafeAfter(attempt, row, plan)) {
                group.fail(requireNonNull(group.doubt));
                return;
            }
        }
        group.attempts = open;
        if (open.isEmpty()) group.doubt = null;
    }

    /** Another program's merge keeps our stamp. The present ETag would then let the caller overwrite a change that it never saw. */
    private static String etag(WritePlan plan, Map<EntityKey, Entity> rows) {
        if (plan.row().kind() == Write.Kind.DELETE) return "";
        Entity written = plan.row().entity();
        return Optional.ofNullable(rows.get(written.key()))
                .filter(written::equals)
                .flatMap(Entity::etag)
                .orElse(Stamps.STALE_ETAG);
    }

    /** What to report for a group in doubt that has met a failure. */
    static OutcomeUnknownException despite(WriteGroup group, OutcomeUnknownException doubt, RuntimeException later) {
        if (later.equals(doubt) || Objects.equals(later.getCause(), doubt.getCause())) return doubt;
        if (later instanceof TableException known) return about(group, known, doubt);
        doubt.addSuppressed(later);
        return doubt;
    }

    /** The doubt about a whole request, as that about one of its groups. Its cause is the last failure. */
    static OutcomeUnknownException about(WriteGroup group, TableException cause, TableException doubt) {
        Throwable last = RowFaults.lastFailure(cause);
        return new OutcomeUnknownException(
                group.write().map(Write::toString).orElse("The write of " + group.key())
                        + " may or may not have been applied: an attempt got no clear answer. Read before you repeat it. Then: "
                        + requireNonNullElse(last, cause).getMessage(),
                new TableException.Details(
                        cause.status(),
                        cause.code(),
                        cause.requestId().orElse(null),
                        doubt.attempts(),
                        group.key(),
                        -1),
                last);
    }
}
