package dev.tablewalk.transfer.internal.sync;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.spi.ColumnCheck;
import dev.tablewalk.transfer.internal.diff.DiffSide;
import dev.tablewalk.transfer.internal.diff.TableRows;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.SortedRows;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.RowBounds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The checks before the first write of a sync that deletes, or of a restore. */
record SyncGuard(JobContext context, DiffSide source, Table target, RowBounds rows) {
    private static final int SAMPLE_ROWS = 100;
    private static final long SAMPLE_BYTES = 4L * 1024 * 1024;

    /** A smaller table may well have had all its rows replaced since the last sync. */
    private static final int LEAST_FOREIGN_ROWS = 100;

    /** A column counts as real if a row on either side has it. */
    void requireSoundFilter(boolean targetExists) throws IOException {
        RowBounds.Conditions conditions = rows.conditions();
        if (conditions == null) return;
        ColumnCheck columns = new ColumnCheck(context.allowedColumns());
        columns.requireNoEmptyPrefix(conditions.filter());
        columns.expect(conditions.filter());
        List<Query<Entity>> tables = new ArrayList<>();
        if (source instanceof DiffSide.OfTable side) {
            tables.add(context.patient(side.table()).query());
        }
        if (targetExists) tables.add(context.patient(target).query());
        for (Query<Entity> table : tables) {
            if (!columns.isSatisfied()) {
                table.maxBufferedBytes(SAMPLE_BYTES).limit(SAMPLE_ROWS).forEach(columns::observe);
            }
        }
        if (source instanceof DiffSide.OfBackup && !columns.isSatisfied()) {
            try (SortedRows stored = source.open(context, RowBounds.ALL)) {
                for (Entity row = stored.next(); row != null && !columns.isSatisfied(); row = stored.next()) {
                    columns.observe(row);
                }
            }
        }
        for (Query<Entity> table : tables) {
            while (!columns.isSatisfied()) {
                Optional<Entity> witness =
                        table.where(columns.witnessFilter().orElseThrow()).first();
                if (witness.isEmpty()) break;
                columns.observe(witness.get());
            }
        }
        columns.requireSatisfied();
    }

    /** Throws if the source looks like a mistake: a table that was just made or emptied, or another table altogether. */
    void requireNotEmptying() throws IOException {
        Optional<EntityKey> first =
                rows.query(context.patient(target)).select().first().map(Entity::key);
        if (first.isEmpty()) return;
        if (sourceIsEmpty()) throw wouldEmpty("has no rows");
        if (source instanceof DiffSide.OfTable side
                && rows.isAll()
                && isForeign(context.patient(side.table()), first.get())) {
            throw wouldEmpty("has none of the target's keys");
        }
    }

    private boolean sourceIsEmpty() throws IOException {
        if (source instanceof DiffSide.OfBackup side) {
            return side.backup().manifest().tableRows() == 0;
        }
        return source instanceof DiffSide.OfTable side
                && context.patient(side.table()).query().select().first().isEmpty();
    }

    /** It reads keys until it finds one on both sides, which in a sound job is nearly always the first. */
    private boolean isForeign(Table table, EntityKey first) {
        if (!table.isSorted()
                || !target.isSorted()
                || table.get(first.partitionKey(), first.rowKey(), "RowKey").isPresent()) return false;
        long foreign = 0;
        try (TableRows sources = new TableRows(context.paced(table.query().select(), 2));
                TableRows targets = new TableRows(
                        context.paced(context.patient(target).query().select(), 2))) {
            Entity own = sources.next();
            for (Entity row = targets.next(); row != null; row = targets.next(), foreign++) {
                while (own != null && own.key().compareTo(row.key()) < 0) own = sources.next();
                if (own != null && own.key().equals(row.key())) return false;
                if (own == null && foreign >= LEAST_FOREIGN_ROWS) break;
            }
        }
        return foreign >= LEAST_FOREIGN_ROWS;
    }

    private JobProblem wouldEmpty(String why) {
        return new JobProblem(
                Reason.WOULD_EMPTY,
                "The source, " + source.name() + ", " + why + ", so "
                        + (rows.isAll() ? "every row" : "every chosen row") + " of " + target.uri()
                        + " would be deleted.");
    }
}
