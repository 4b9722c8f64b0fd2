package dev.tablewalk.mapper.internal.write;

import dev.tablewalk.Table;
import dev.tablewalk.mapper.internal.model.Stamps;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.StaleEntityException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Finds out from their stamps what became of writes that were sent together. They are atomic, so any one row can tell. */
record LostReply(Table table, List<WritePlan> plans, OutcomeUnknownException doubt) {
    private static final int MOST_RESENDS = 3;

    /** Returns the ETags if the writes were applied. It throws their refusal if they were not, and else the doubt. */
    List<String> settle(Supplier<List<String>> resend) {
        if (plans.stream().allMatch(plan -> plan.stamp() == null)) throw doubt;
        Throwable last = doubt.getCause();
        for (int resends = 0; ; resends++) {
            List<Optional<Entity>> rows = read();
            List<Stamps.Verdict> verdicts = IntStream.range(0, plans.size())
                    .mapToObj(i -> judge(plans.get(i), rows.get(i)))
                    .toList();
            if (verdicts.contains(Stamps.Verdict.APPLIED)) {
                return IntStream.range(0, plans.size())
                        .mapToObj(i -> etag(plans.get(i), rows.get(i)))
                        .toList();
            }
            if (verdicts.contains(Stamps.Verdict.NOT_APPLIED)) {
                throw refusal(verdicts.indexOf(Stamps.Verdict.NOT_APPLIED));
            }
            if (verdicts.contains(Stamps.Verdict.UNKNOWN) || resends == MOST_RESENDS) throw doubt;
            // Another row of the transaction has a new version, so it can never be applied.
            if (last instanceof StaleEntityException stale) throw stale;
            try {
                return resend.get();
            } catch (OutcomeUnknownException e) {
                last = e.getCause();
            } catch (TableException e) {
                if (!PlanRunner.isRefusal(e)) throw doubtDespite(e);
                last = e;
            }
        }
    }

    private List<Optional<Entity>> read() {
        try {
            return plans.stream()
                    .map(plan -> plan.stamp() == null
                            ? Optional.<Entity>empty()
                            : table.get(plan.key().partitionKey(), plan.key().rowKey()))
                    .toList();
        } catch (TableException e) {
            throw doubtDespite(e);
        }
    }

    private OutcomeUnknownException doubtDespite(TableException later) {
        doubt.addSuppressed(later);
        return doubt;
    }

    /** A write without a stamp has nothing to say against the others. */
    private static Stamps.Verdict judge(WritePlan plan, Optional<Entity> row) {
        return plan.stamp() == null ? Stamps.Verdict.UNCHANGED : plan.stamp().judge(row.orElse(null));
    }

    /** Another program's merge keeps our stamp. The present ETag would then let the caller overwrite a change that it never saw. */
    private static String etag(WritePlan plan, Optional<Entity> row) {
        if (plan.row().kind() == Write.Kind.DELETE) return "";
        return row.filter(plan.row().entity()::equals).flatMap(Entity::etag).orElse(Etags.STALE);
    }

    private TableException refusal(int index) {
        WritePlan plan = plans.get(index);
        boolean insert = plan.row().kind() == Write.Kind.INSERT;
        String message = plan.row() + " in table " + table.name()
                + " was not applied: it got no clear answer, and the row shows that another write came first";
        TableException.Details details = new TableException.Details(
                insert ? 409 : 412,
                insert ? "EntityAlreadyExists" : "UpdateConditionNotSatisfied",
                doubt.requestId().orElse(null),
                doubt.attempts(),
                plan.key(),
                plans.size() > 1 ? index : -1);
        return insert ? new EntityExistsException(message, details) : new StaleEntityException(message, details);
    }
}
