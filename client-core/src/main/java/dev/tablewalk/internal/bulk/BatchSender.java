package dev.tablewalk.internal.bulk;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.wire.BatchPart;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends one batch, and if a row in it is at fault, goes on without that row. Used once. */
final class BatchSender {
    /** After this many bad rows in a row, the next go singly until one is good. That saves sending the others each time. */
    private static final int BAD_STREAK = 3;

    /**
     * After this many bad rows in one batch, the rest goes in batches of this size. Under throttling it does so after the first: each
     * refused batch costs the capacity of all its rows, and others change more of them while it waits to be sent again.
     */
    private static final int CONTENDED = 10;

    /** A group that was not applied, or may not have been. */
    record Refusal(WriteGroup group, TableException cause) {}

    private final TableApi api;
    private final String table;
    private final List<Refusal> refusals = new ArrayList<>();
    /** An earlier attempt at these writes may have been applied, so no later refusal is the whole truth. */
    private @Nullable OutcomeUnknownException doubt;

    private int badRows;
    private int badStreak;
    private int lastBadIndex;

    private BatchSender(TableApi api, String table) {
        this.api = api;
        this.table = table;
    }

    /** All the groups that it does not return were applied. Rewrites that are in doubt together share one cause. */
    static List<Refusal> send(TableApi api, String table, List<WriteGroup> batch) {
        BatchSender sender = new BatchSender(api, table);
        sender.send(batch);
        return sender.refusals;
    }

    private void send(List<WriteGroup> batch) {
        if (batch.isEmpty()) return;
        List<BatchPart> parts = new ArrayList<>(batch.size());
        batch.forEach(group -> parts.addAll(group.parts()));
        try {
            if (parts.size() == 1) {
                api.write(table, parts.get(0).write());
            } else {
                api.batch(table, parts);
            }
            badStreak = 0;
        } catch (TableException e) {
            refused(batch, parts.size() == 1, e);
        } catch (RuntimeException e) {
            batch.forEach(group -> fail(group, RowFaults.notSent(e.toString(), e)));
        }
    }

    private void refused(List<WriteGroup> batch, boolean oneWrite, TableException cause) {
        if (cause instanceof OutcomeUnknownException unknown && !oneWrite) doubt = unknown;
        if (cause instanceof OutcomeUnknownException && batch.stream().anyMatch(group -> group.origin() != null)) {
            // Their rows will show what happened, which sending them again one by one would not.
            batch.stream()
                    .filter(group -> group.origin() != null)
                    .forEach(group -> refusals.add(new Refusal(group, cause)));
            List<WriteGroup> others =
                    batch.stream().filter(group -> group.origin() == null).toList();
            if (RowFaults.blamesARow(cause)) {
                send(others);
            } else {
                others.forEach(group -> fail(group, cause));
            }
        } else if (oneWrite || !RowFaults.blamesARow(cause)) {
            batch.forEach(group -> fail(group, cause));
        } else if (cause.writeIndex().isPresent()) {
            isolate(batch, cause);
        } else if (batch.size() == 1) {
            fail(batch.get(0), cause);
        } else {
            send(batch.subList(0, batch.size() / 2));
            send(batch.subList(batch.size() / 2, batch.size()));
        }
    }

    private void isolate(List<WriteGroup> batch, TableException cause) {
        List<WriteGroup> rest = new ArrayList<>(batch);
        int index = 0;
        int within = cause.writeIndex().orElseThrow();
        while (within >= rest.get(index).parts().size()) {
            within -= rest.get(index++).parts().size();
        }
        if (within > 0 && cause instanceof EntityNotFoundException) {
            // A copy that somebody has removed must not block its row for ever.
            rest.set(index, rest.get(index).without(within));
        } else {
            fail(rest.remove(index), cause);
            badRows++;
            badStreak = index == lastBadIndex ? badStreak + 1 : 1;
            lastBadIndex = index;
            while (badStreak >= BAD_STREAK && index < rest.size()) send(List.of(rest.remove(index)));
        }
        String partition = batch.get(0).key().partitionKey();
        boolean throttled =
                api.throttle().filter(pace -> pace.isSlowing(partition)).isPresent();
        int size = badRows < CONTENDED && !throttled ? rest.size() : CONTENDED;
        for (int from = 0; from < rest.size(); from += size) {
            send(rest.subList(from, Math.min(rest.size(), from + size)));
        }
    }

    private void fail(WriteGroup group, TableException cause) {
        TableException reported = cause;
        Write write = group.write();
        if (doubt != null && group.origin() == null) {
            Throwable last = RowFaults.lastFailure(cause);
            if (write.kind() == Write.Kind.DELETE && last instanceof EntityNotFoundException) return;
            reported = inDoubt(write, cause, doubt);
        }
        refusals.add(new Refusal(group, reported));
    }

    /** The doubt about a whole batch, as that about one of its writes. */
    static OutcomeUnknownException inDoubt(Write write, TableException cause, TableException doubt) {
        Throwable last = RowFaults.lastFailure(cause);
        return new OutcomeUnknownException(
                write + " may or may not have been applied: its batch got no clear answer. Read before you"
                        + " repeat it. Then: " + requireNonNullElse(last, cause).getMessage(),
                new TableException.Details(
                        cause.status(),
                        cause.code(),
                        cause.requestId().orElse(null),
                        doubt.attempts(),
                        write.entity().key(),
                        -1),
                last);
    }
}
