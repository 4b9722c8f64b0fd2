package dev.tablewalk.transfer.internal.load;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.EntityJson;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.IndexWatch;
import dev.tablewalk.spi.PlannedWrite;
import dev.tablewalk.spi.WritePlan;
import dev.tablewalk.transfer.internal.io.ColumnNames;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.ParsedRow;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.undolog.UndoFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Writes an import's rows in bulk, and sees to it that each ends up written, skipped or rejected.
 *
 * <p>An insert may meet a row that this import wrote itself, before a crash or in an attempt whose reply was lost. Such a
 * row is in doubt until it has been read back: if it is just what the file says, it counts as written.
 */
final class RowLoader implements AutoCloseable {
    private static final long MAX_IN_DOUBT_BYTES = 16L * 1024 * 1024;

    private static final int READ_TOGETHER = 64;

    private final Table table;
    private final LoadMode mode;
    private final JobContext context;
    private final long inDoubtUntil;
    private final RejectsFile rejects;
    final IndexWatch indexes;
    private final BulkWriter out;
    private final UndoFile.@Nullable Section undo;

    private final Queue<ParsedRow.Good> inDoubt = new ConcurrentLinkedQueue<>();
    private final AtomicLong inDoubtBytes = new AtomicLong();
    private final AtomicLong skipped = new AtomicLong();
    private final AtomicLong foundWritten = new AtomicLong();

    RowLoader(JobContext context, Table table, LoadMode mode, long inDoubtUntil, RejectsFile rejects)
            throws IOException {
        undo = context.beginUndo("import", table);
        this.table = table;
        this.mode = mode;
        this.inDoubtUntil = inDoubtUntil;
        this.rejects = rejects;
        this.context = context;
        indexes = context.indexWatch(table);
        out = context.writer(table).build();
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
        indexes.beforeWriting(null, good.entity());
        out.submit(planned(good, number, write), write, cause -> refused(good, number, cause));
        if (inDoubtBytes.get() > MAX_IN_DOUBT_BYTES) settle();
    }

    private PlannedWrite planned(ParsedRow.Good row, long number, Write write) {
        EntityKey key = row.entity().key();
        // The log must never say that a row was absent on a guess. After a crash, an undo would delete an equal row
        // that was there before.
        if (undo != null) {
            return PlannedWrite.of(key, PlannedWrite.Need.ROW, stored -> over(stored, row, number), undo.newWatcher());
        }
        // Once a batch has met one row that exists, a read finds the others. Each would otherwise cost a request of its
        // own.
        return mode == LoadMode.SKIP
                ? PlannedWrite.of(key, PlannedWrite.Need.ROW_IF_ANY, stored -> over(stored, row, number))
                : PlannedWrite.of(write);
    }

    /** The write on condition that the row is as it was read. */
    private WritePlan over(@Nullable Entity stored, ParsedRow.Good row, long number) {
        boolean overwrites = mode == LoadMode.UPSERT || mode == LoadMode.MERGE;
        if (stored == null) {
            return WritePlan.of(
                    Write.insert(row.entity()), overwrites ? WritePlan.Repeat.ALWAYS : WritePlan.Repeat.NEVER);
        }
        if (overwrites) {
            return WritePlan.of(
                    Write.of(
                            mode == LoadMode.MERGE ? Write.Kind.MERGE : Write.Kind.REPLACE,
                            WritePlan.sameRow(stored, row.entity())),
                    WritePlan.Repeat.ALWAYS);
        }
        readBack(row, number <= inDoubtUntil ? stored : null);
        return WritePlan.NONE;
    }

    boolean hasRowsInDoubt() {
        return !inDoubt.isEmpty();
    }

    /** Waits until every row added so far is written, skipped or rejected. */
    void settle() {
        out.flush();
        // In parts, since the stored rows may be far larger than the file's.
        List<ParsedRow.Good> part = new ArrayList<>();
        while (!inDoubt.isEmpty()) {
            part.add(inDoubt.remove());
            if (part.size() < READ_TOGETHER && !inDoubt.isEmpty()) continue;
            Map<EntityKey, Entity> stored = context.patient(table)
                    .getAll(part.stream().map(row -> row.entity().key()).toList());
            part.forEach(row -> readBack(row, stored.get(row.entity().key())));
            part.clear();
            context.throwIfCancelled();
        }
        inDoubtBytes.set(0);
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

    private void refused(ParsedRow.Good row, long number, TableException cause) {
        boolean afterLostReply =
                cause instanceof OutcomeUnknownException && cause.getCause() instanceof EntityExistsException;
        if (afterLostReply || (cause instanceof EntityExistsException && number <= inDoubtUntil)) {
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

    private void readBack(ParsedRow.Good row, @Nullable Entity stored) {
        if (row.entity().equals(stored)) {
            foundWritten.incrementAndGet();
        } else {
            existed(row);
        }
    }

    private void existed(ParsedRow.Good row) {
        if (mode == LoadMode.SKIP) {
            skipped.incrementAndGet();
        } else {
            rejects.add(bad(
                    row,
                    "",
                    new JobProblem(Reason.ROW_EXISTS, "the row " + row.entity().key() + " exists already")));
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
