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

/** Sends planned writes as one transaction, and plans again when another writer got in between. */
public final class PlanRunner {
    private PlanRunner() {}

    /** Returns the new ETag of each plan's row. */
    public static List<String> run(Table table, Supplier<List<WritePlanner.Plan>> planner) {
        return table.retryWhileStale(() -> {
            List<WritePlanner.Plan> plans = StaleRetry.callersStep(planner);
            try {
                return send(table, plans);
            } catch (StaleEntityException | EntityExistsException | EntityNotFoundException e) {
                boolean race = plans.stream()
                        .filter(plan ->
                                e.key().map(plan.row().entity().key()::equals).orElse(true))
                        .allMatch(plan -> plan.repeatable()
                                && plan.row().isConditional() != (e instanceof EntityExistsException));
                // A write that the caller made conditional must not be repeated on a newer version.
                if (!race) throw StaleRetry.giveUp(e);
                throw e instanceof StaleEntityException
                        ? e
                        : new StaleEntityException(
                                "Another writer got in between: " + e.getMessage(),
                                new TableException.Details(
                                        e.status(),
                                        e.code(),
                                        e.requestId().orElse(null),
                                        e.attempts(),
                                        e.key().orElse(null),
                                        e.writeIndex().orElse(-1)));
            }
        });
    }

    private static List<String> send(Table table, List<WritePlanner.Plan> plans) {
        // The rows come first, so that the index in an exception is that of the caller's own write.
        List<Write> writes =
                new ArrayList<>(plans.stream().map(WritePlanner.Plan::row).toList());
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
