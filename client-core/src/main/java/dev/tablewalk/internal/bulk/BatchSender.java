package dev.tablewalk.internal.bulk;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.wire.BatchPart;
import dev.tablewalk.internal.wire.ErrorCodes;
import dev.tablewalk.model.EntityNotFoundException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.TableNotFoundException;
import dev.tablewalk.model.Write;
import dev.tablewalk.model.WriteFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends one batch, and if a row in it is at fault, goes on without that row. Used once. */
final class BatchSender {
    /** With more bad rows than this, sending the rest singly costs fewer bytes for the same number of requests. */
    private static final int MAX_RESENDS = 3;

    private final TableApi api;
    private final String table;
    private final List<WriteFailure> failures = new ArrayList<>();
    /** An earlier attempt at these writes may have been applied, so no later refusal is the whole truth. */
    private @Nullable OutcomeUnknownException doubt;

    private BatchSender(TableApi api, String table) {
        this.api = api;
        this.table = table;
    }

    /** Returns the writes that failed; all others were applied. */
    static List<WriteFailure> send(TableApi api, String table, List<BatchPart> batch) {
        BatchSender sender = new BatchSender(api, table);
        sender.send(batch, 0);
        return sender.failures;
    }

    private void send(List<BatchPart> batch, int resends) {
        try {
            if (batch.size() == 1) {
                api.write(table, batch.get(0).write());
            } else {
                api.batch(table, batch);
            }
        } catch (TableException e) {
            TableException last = e;
            if (e instanceof OutcomeUnknownException unknown && e.getCause() instanceof TableException cause) {
                if (batch.size() > 1) doubt = unknown;
                last = cause;
            }
            if (batch.size() > 1 && blamesARow(last)) {
                isolate(batch, e, resends);
            } else {
                batch.forEach(part -> fail(part.write(), e));
            }
        } catch (RuntimeException e) {
            TableException unsent = new TableException(
                    "The write was not sent: " + e, new TableException.Details(0, ErrorCodes.NOT_SENT), e);
            batch.forEach(part -> fail(part.write(), unsent));
        }
    }

    private static boolean blamesARow(TableException e) {
        return !(e instanceof TableNotFoundException)
                && (Set.of(400, 404, 409, 412, 413).contains(e.status())
                        || (e.status() == 403 && e.writeIndex().isPresent()));
    }

    private void isolate(List<BatchPart> batch, TableException cause, int resends) {
        int index = cause.writeIndex().orElse(-1);
        if (resends >= MAX_RESENDS && index >= 0) {
            batch.forEach(part -> send(List.of(part), resends));
        } else if (index >= 0) {
            List<BatchPart> rest = new ArrayList<>(batch);
            fail(rest.remove(index).write(), cause);
            send(rest, resends + 1);
        } else {
            send(batch.subList(0, batch.size() / 2), resends);
            send(batch.subList(batch.size() / 2, batch.size()), resends);
        }
    }

    private void fail(Write write, TableException cause) {
        TableException reported = cause;
        if (doubt != null) {
            Throwable last = cause instanceof OutcomeUnknownException ? cause.getCause() : cause;
            if (write.kind() == Write.Kind.DELETE && last instanceof EntityNotFoundException) return;
            reported = new OutcomeUnknownException(
                    write + " may or may not have been applied: its batch got no clear answer. Read before you"
                            + " repeat it. Then: "
                            + requireNonNullElse(last, cause).getMessage(),
                    new TableException.Details(
                            cause.status(),
                            cause.code(),
                            cause.requestId().orElse(null),
                            doubt.attempts(),
                            write.entity().key(),
                            -1),
                    last);
        }
        failures.add(new WriteFailure(write, reported));
    }
}
