package dev.tablewalk.mapper.internal.write;

import dev.tablewalk.Table;
import dev.tablewalk.internal.concurrent.StaleRetry;
import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sends planned writes as one transaction, and plans again when another writer got in between. Used once. */
final class PlanRunner {
    private final Table table;

    /** An earlier round may have been applied, so no later failure is the whole truth. */
    private @Nullable OutcomeUnknownException doubt;

    private PlanRunner(Table table) {
        this.table = table;
    }

    /** Returns the new ETag of each plan's row. */
    static List<String> run(Table table, Supplier<List<WritePlan>> planner) {
        PlanRunner runner = new PlanRunner(table);
        try {
            return table.retryWhileStale(() -> runner.round(StaleRetry.callersStep(planner)));
        } catch (RuntimeException e) {
            OutcomeUnknownException doubt = runner.doubt;
            if (doubt == null || e instanceof OutcomeUnknownException) throw e;
            doubt.addSuppressed(e);
            throw doubt;
        }
    }

    private List<String> round(List<WritePlan> plans) {
        try {
            List<String> etags = sendAndSettle(plans);
            return IntStream.range(0, plans.size())
                    .mapToObj(i -> noted(plans.get(i), etags.get(i)))
                    .toList();
        } catch (OutcomeUnknownException e) {
            // A refusal shows that the doubtful attempt cannot arrive late any more.
            if (!isRefusal(e.getCause())
                    || !plans.stream().allMatch(plan -> plan.repeat() == WritePlan.Repeat.ALWAYS)) {
                throw e;
            }
            doubt = e;
            throw lostRace(e);
        } catch (StaleEntityException | EntityExistsException | EntityNotFoundException e) {
            boolean race = plans.stream()
                    .filter(plan -> e.key().map(plan.key()::equals).orElse(true))
                    .allMatch(plan -> plan.repeat() != WritePlan.Repeat.NEVER
                            && !isAnyVersion(plan.row())
                            && plan.row().isConditional() != (e instanceof EntityExistsException));
            // A write that the caller made conditional must not be repeated on a newer version.
            throw race ? lostRace(e) : StaleRetry.giveUp(e);
        }
    }

    private static boolean isAnyVersion(Write write) {
        return write.isConditional() && write.entity().etag().orElseThrow().equals("*");
    }

    static boolean isRefusal(@Nullable Throwable failure) {
        return failure instanceof StaleEntityException
                || failure instanceof EntityExistsException
                || failure instanceof EntityNotFoundException;
    }

    private static StaleEntityException lostRace(TableException e) {
        if (e instanceof StaleEntityException stale) return stale;
        return new StaleEntityException(
                "Another writer got in between: " + e.getMessage(),
                new TableException.Details(
                        e.status(),
                        e.code(),
                        e.requestId().orElse(null),
                        e.attempts(),
                        e.key().orElse(null),
                        e.writeIndex().orElse(-1)));
    }

    private static String noted(WritePlan plan, String etag) {
        return etag.isEmpty() ? etag : plan.mapping().noted(etag, plan.row().entity());
    }

    private List<String> sendAndSettle(List<WritePlan> plans) {
        try {
            return send(plans);
        } catch (OutcomeUnknownException e) {
            return new LostReply(table, plans, e).settle(() -> send(plans));
        }
    }

    private List<String> send(List<WritePlan> plans) {
        // The rows come first, so that the index in an exception is that of the caller's own write.
        List<Write> writes = new ArrayList<>(plans.stream().map(WritePlan::row).toList());
        plans.forEach(plan -> writes.addAll(plan.copies()));
        if (writes.size() > ServiceLimits.MAX_BATCH_WRITES && plans.size() <= ServiceLimits.MAX_BATCH_WRITES) {
            throw new IllegalArgumentException("With their copies, these " + plans.size() + " writes come to "
                    + writes.size() + ", and a transaction takes at most " + ServiceLimits.MAX_BATCH_WRITES);
        }
        while (true) {
            try {
                return writes.size() == 1
                        ? List.of(table.write(writes.get(0)))
                        : table.transact(writes).subList(0, plans.size());
            } catch (EntityNotFoundException e) {
                // Somebody removed a stale copy behind our back; that must not block its row for ever.
                int index = e.writeIndex().orElse(-1);
                if (index < plans.size()) throw e;
                writes.remove(index);
            } catch (OutcomeUnknownException e) {
                boolean loneDelete = plans.size() == 1 && writes.get(0).kind() == Write.Kind.DELETE;
                if (loneDelete
                        && e.getCause() instanceof EntityNotFoundException
                        && e.writeIndex().orElse(-1) == 0) {
                    return List.of("");
                }
                throw e;
            }
        }
    }
}
