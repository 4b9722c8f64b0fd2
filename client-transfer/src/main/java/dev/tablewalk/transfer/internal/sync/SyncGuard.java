package dev.tablewalk.transfer.internal.sync;

import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.spi.ColumnCheck;
import dev.tablewalk.transfer.internal.diff.DiffSide;
import dev.tablewalk.transfer.internal.diff.TableRows;
import dev.tablewalk.transfer.internal.io.JobProblem;
import dev.tablewalk.transfer.internal.io.Reason;
import dev.tablewalk.transfer.internal.io.SortedRows;
import dev.tablewalk.transfer.internal.job.FilterCheck;
import dev.tablewalk.transfer.internal.job.JobContext;
import dev.tablewalk.transfer.internal.job.RowBounds;
import dev.tablewalk.transfer.internal.reshape.RowAssembler;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The checks before the first write of a sync that deletes, or of a restore. */
record SyncGuard(JobContext context, DiffSide source, Table target, RowBounds rows) {

    /** A smaller table may well have had all its rows replaced since the last sync. */
    private static final int LEAST_FOREIGN_ROWS = 100;

    /** A column counts as real if a row on either side has it. */
    void requireSoundFilter(boolean targetExists) throws IOException {
        RowBounds.Conditions conditions = rows.conditions();
        if (conditions == null) return;
        List<Table> tables = new ArrayList<>();
        if (source.table() != null) tables.add(source.table());
        if (targetExists) tables.add(target);
        FilterCheck check = new FilterCheck(context, conditions.filter(), tables);
        ColumnCheck columns = check.columns();
        columns.requireNoEmptyPrefix(conditions.filter());
        if (source instanceof DiffSide.OfBackup && !columns.isSatisfied()) {
            try (SortedRows stored = source.open(context, RowBounds.ALL)) {
                for (Entity row = stored.next(); row != null && !columns.isSatisfied(); row = stored.next()) {
                    columns.observe(row);
                }
            }
        }
        check.search();
        columns.requireSatisfied();
    }

    /** Throws if the source looks like a mistake: a table that was just made or emptied, or another table altogether. */
    void requireNotEmptying() throws IOException {
        Optional<EntityKey> first =
                rows.query(context.patient(target)).select().first().map(Entity::key);
        if (first.isEmpty()) return;
        if (sourceIsEmpty()) throw wouldEmpty("has no rows");
        if (rows.isAll() && isForeign(first.get())) throw wouldEmpty("has none of the target's keys");
    }

    private boolean sourceIsEmpty() throws IOException {
        if (source instanceof DiffSide.OfBackup side) {
            return side.backup().manifest().tableRows() == 0;
        }
        Table table = source.table();
        return table != null && context.patient(table).query().select().first().isEmpty();
    }

    /** It reads keys until it finds one on both sides, which in a sound job is nearly always the first. */
    private boolean isForeign(EntityKey first) throws IOException {

        if (source instanceof DiffSide.Rekeyed side && hasAnyOfFirstRows(side)) return false;
        Table table = source instanceof DiffSide.OfTable side ? context.patient(side.table()) : null;
        if (table != null && has(table, first)) return false;
        long foreign = 0;
        try (SortedRows sources = table == null ? source.open(context, RowBounds.ALL) : keysOf(table);
                SortedRows targets = keysOf(context.patient(target))) {
            Entity own = sources.next();
            for (Entity row = targets.next(); row != null; row = targets.next(), foreign++) {
                while (own != null && own.key().compareTo(row.key()) < 0) own = sources.next();
                if (own != null && own.key().equals(row.key())) return false;
                if (own == null && foreign >= LEAST_FOREIGN_ROWS) break;
            }
        }
        return foreign >= LEAST_FOREIGN_ROWS;
    }

    private SortedRows keysOf(Table table) throws IOException {
        return table.isSorted()
                ? new TableRows(context.paced(table.query().select(), 2))
                : new DiffSide.OfTable(table).open(context, RowBounds.ALL);
    }

    /** This spares a sound job the sorting of its whole source. */
    private boolean hasAnyOfFirstRows(DiffSide.Rekeyed side) {
        RowAssembler assembler = side.assembler(context);
        List<EntityKey> keys = context.patient(side.table()).query().limit(LEAST_FOREIGN_ROWS).stream()
                .filter(row -> !row.isCopy())
                .map(row -> assembler.reshape(row).key())
                .toList();
        return keys.stream().anyMatch(key -> has(context.patient(target), key));
    }

    private static boolean has(Table table, EntityKey key) {
        return table.get(key.partitionKey(), key.rowKey(), "RowKey").isPresent();
    }

    private JobProblem wouldEmpty(String why) {
        return new JobProblem(
                Reason.WOULD_EMPTY,
                "The source, " + source.name() + ", " + why + ", so "
                        + (rows.isAll() ? "every row" : "every chosen row") + " of " + target.uri()
                        + " would be deleted.");
    }
}
