package dev.tablewalk.transfer.internal.job;

import dev.tablewalk.Query;
import dev.tablewalk.Table;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.spi.ColumnCheck;
import java.util.List;
import java.util.Optional;

/** Looks for slips in a job's filter, before the job writes anything. A column counts as real if a row of any of its tables has it. */
public final class FilterCheck {
    private static final int SAMPLE_ROWS = 100;
    private static final long SAMPLE_BYTES = 4L * 1024 * 1024;

    private final ColumnCheck columns;
    private final List<Query<Entity>> tables;

    /** Reads the first rows of the tables, which nearly always settles it. */
    public FilterCheck(JobContext context, Filter filter, List<Table> tables) {
        columns = new ColumnCheck(context.allowedColumns());
        columns.expect(filter);
        this.tables =
                tables.stream().map(table -> context.patient(table).query()).toList();
        for (Query<Entity> table : this.tables) {
            if (!columns.isSatisfied()) {
                table.maxBufferedBytes(SAMPLE_BYTES).limit(SAMPLE_ROWS).forEach(columns::observe);
            }
        }
    }

    /** For a job that deletes nothing. It would take the wrong rows, or none, if the table has a column in another case or with another type. */
    public static void requireNoRival(JobContext context, RowBounds rows, Table table) {
        RowBounds.Conditions conditions = rows.conditions();
        if (conditions == null) return;
        FilterCheck check = new FilterCheck(context, conditions.filter(), List.of(table));
        if (check.columns.hasRival()) check.search();
        check.columns.requireNoRival();
    }

    public ColumnCheck columns() {
        return columns;
    }

    /** Asks the service for a row with each column that is still missing. */
    public void search() {
        for (Query<Entity> table : tables) {
            while (!columns.isSatisfied()) {
                Optional<Entity> witness =
                        table.where(columns.witnessFilter().orElseThrow()).first();
                if (witness.isEmpty()) break;
                columns.observe(witness.get());
            }
        }
    }
}
