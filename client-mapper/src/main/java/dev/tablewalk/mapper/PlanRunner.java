package dev.tablewalk.mapper;

import dev.tablewalk.Table;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends planned writes as one transaction, and plans again when another writer got in between. */
final class PlanRunner {
    private PlanRunner() {}

    /** Carries a failure past the retry loop, which would otherwise repeat a write that the caller made conditional. */
    private record Outcome(List<String> etags, @Nullable TableException failure) {}

    /** Returns the new ETag of each plan's row. */
    static List<String> run(Table table, Supplier<List<WritePlanner.Plan>> planner) {
        Outcome outcome = table.retryWhileStale(() -> {
            List<WritePlanner.Plan> plans;
            try {
                plans = planner.get();
            } catch (StaleEntityException fromTheCallersFunction) {
                return new Outcome(List.of(), fromTheCallersFunction);
            }
            try {
                return new Outcome(send(table, plans), null);
            } catch (StaleEntityException | EntityExistsException | EntityNotFoundException e) {
                boolean race = plans.stream()
                        .filter(plan ->
                                e.key().map(plan.row().entity().key()::equals).orElse(true))
                        .allMatch(plan -> plan.repeatable()
                                && plan.row().isConditional() != (e instanceof EntityExistsException));
                if (!race) return new Outcome(List.of(), e);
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
        if (outcome.failure != null) throw outcome.failure;
        return outcome.etags;
    }

    private static List<String> send(Table table, List<WritePlanner.Plan> plans) {
        // The rows come first, so that the index in an exception is that of the caller's own write.
        List<Write> writes =
                new ArrayList<>(plans.stream().map(WritePlanner.Plan::row).toList());
        plans.forEach(plan -> writes.addAll(plan.copies()));
        if (writes.size() > 100 && plans.size() <= 100) {
            throw new IllegalArgumentException("With their copies, these " + plans.size() + " writes come to "
                    + writes.size() + ", and a transaction takes at most 100");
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
