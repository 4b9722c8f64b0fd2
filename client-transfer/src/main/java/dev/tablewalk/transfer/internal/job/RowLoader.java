package dev.tablewalk.transfer.internal.job;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.EntityJson;
import dev.tablewalk.Table;
import dev.tablewalk.internal.concurrent.Platform;
import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.model.WriteFailure;
import dev.tablewalk.transfer.ImportMode;
import dev.tablewalk.transfer.TransferReason;
import dev.tablewalk.transfer.internal.io.ColumnNames;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.ParsedRow;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Writes an import's rows in bulk, and sees to it that each ends up written, skipped or rejected.
 *
 * <p>An insert may meet a row that this import wrote itself, before a crash or in an attempt whose reply was lost. Such a
 * row is in doubt until it has been read back: if it is just what the file says, it counts as written.
 */
final class RowLoader implements AutoCloseable {
    private static final long MAX_IN_DOUBT_BYTES = 16L * 1024 * 1024;

    /** A row's number among the file's records, and its line. */
    private record Origin(long number, long line) {}

    private final Table table;
    private final ImportMode mode;
    private final JobContext context;
    private final long inDoubtUntil;
    private final RejectsFile rejects;
    private final BulkWriter out;

    /** A writer reports only failures, so the origin of a write that succeeded goes when the write is collected. */
    private final Map<Write, Origin> origins = Collections.synchronizedMap(new WeakHashMap<>());

    private final Queue<ParsedRow.Good> inDoubt = new ConcurrentLinkedQueue<>();
    private final AtomicLong inDoubtBytes = new AtomicLong();
    private final AtomicLong skipped = new AtomicLong();
    private final AtomicLong foundWritten = new AtomicLong();

    RowLoader(JobContext context, Table table, ImportMode mode, long inDoubtUntil, RejectsFile rejects) {
        this.table = table;
        this.mode = mode;
        this.inDoubtUntil = inDoubtUntil;
        this.rejects = rejects;
        this.context = context;
        out = context.writer(table).onFailure(this::refused).build();
    }

    void add(ParsedRow row, long number) {
        if (!(row instanceof ParsedRow.Good good)) {
            rejects.add((ParsedRow.Bad) row);
            return;
        }
        Write write = switch (mode) {
            case INSERT, SKIP -> Write.insert(good.entity());
            case UPSERT -> Write.upsert(good.entity());
            case MERGE -> Write.upsertMerge(good.entity());
        };
        origins.put(write, new Origin(number, row.line()));
        out.write(write);
        if (inDoubtBytes.get() > MAX_IN_DOUBT_BYTES) settle();
    }

    boolean hasRowsInDoubt() {
        return !inDoubt.isEmpty();
    }

    /** Waits until every row added so far is written, skipped or rejected. */
    void settle() {
        out.flush();
        ExecutorService pool =
                Platform.SYSTEM.pool("tablewalk-import", context.throughput().parallelism());
        try {
            List<Future<?>> checks = inDoubt.stream()
                    .<Future<?>>map(row -> pool.submit(table.decorate(() -> readBack(row))))
                    .toList();
            checks.forEach(Tasks::await);
            inDoubt.clear();
            inDoubtBytes.set(0);
        } finally {
            pool.shutdownNow();
        }
    }

    long written() {
        return out.written() + foundWritten.get();
    }

    long skipped() {
        return skipped.get();
    }

    @Override
    public void close() {
        out.close();
    }

    private void refused(WriteFailure failure) {
        Origin origin = requireNonNull(origins.get(failure.write()));
        ParsedRow.Good row = new ParsedRow.Good(origin.line, failure.write().entity());
        TableException cause = failure.cause();
        boolean afterLostReply =
                cause instanceof OutcomeUnknownException && cause.getCause() instanceof EntityExistsException;
        if (afterLostReply || (cause instanceof EntityExistsException && origin.number <= inDoubtUntil)) {
            inDoubt.add(row);
            inDoubtBytes.addAndGet(row.entity().size());
        } else if (cause instanceof EntityExistsException) {
            existed(row);
        } else if (cause.status() == 400 || cause.status() == 413) {
            rejects.add(brokenLimit(row).orElseGet(() -> bad(row, "", JobProblem.ofRow(cause))));
        } else {
            // Not this row's fault, so the next would fare no better.
            throw cause;
        }
    }

    private void readBack(ParsedRow.Good row) {
        Entity wanted = row.entity();
        if (context.read(table, wanted.key()).filter(wanted::equals).isPresent()) {
            foundWritten.incrementAndGet();
        } else {
            existed(row);
        }
    }

    private void existed(ParsedRow.Good row) {
        if (mode == ImportMode.SKIP) {
            skipped.incrementAndGet();
        } else {
            rejects.add(bad(
                    row,
                    "",
                    new JobProblem(
                            TransferReason.ROW_EXISTS, "the row " + row.entity().key() + " exists already")));
        }
    }

    /** The documented limit that a row breaks, with the column, which the service itself does not name. */
    static Optional<ParsedRow.Bad> brokenLimit(ParsedRow.Good row) {
        Entity entity = row.entity();
        String column = "";
        try {
            Entity.Builder checked = Entity.builder(entity.partitionKey(), entity.rowKey());
            for (String name : entity.names()) {
                column = name;
                ColumnNames.requireLegal(name);
                checked.set(name, entity.find(name).orElseThrow());
            }
            column = "";
            checked.build();
            return Optional.empty();
        } catch (IllegalArgumentException e) {
            return Optional.of(bad(row, column, JobProblem.ofRow(e)));
        }
    }

    private static ParsedRow.Bad bad(ParsedRow.Good row, String column, JobProblem problem) {
        return new ParsedRow.Bad(row.line(), column, problem, EntityJson.write(row.entity()));
    }
}
