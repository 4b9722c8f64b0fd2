package dev.tablewalk.mapper.internal.write;

import dev.tablewalk.Table;
import dev.tablewalk.mapper.internal.model.IndexRecords;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.model.Entity;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.IndexRecord;
import dev.tablewalk.spi.Texts;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Keeps a class from hiding rows from the lookups of another version of itself. Before the class first writes, the guard suspends each index of the
 * table that the class does not keep, so that lookups stop trusting it. A class without indexes must cost no request, so there the guard waits
 * until it has learnt that the table has any. All the views of one mapped table share a guard. Thread-safe.
 */
public final class IndexGuard {
    private final Table table;
    private final SchemaMapping<?> schema;
    private final boolean declares;
    private final AtomicBoolean warned = new AtomicBoolean();
    private volatile boolean sawCopies;
    private volatile boolean checked;

    public IndexGuard(Table table, SchemaMapping<?> schema) {
        this.table = table;
        this.schema = schema;
        declares = schema.hasCopies();
    }

    /** Hears of each row that is read. */
    public void observe(Entity row) {
        if (!declares && !sawCopies && row.has(CopyRows.PROPERTY)) sawCopies = true;
    }

    /** For a program's start, when a request more does no harm. It suspends nothing, since this class may only be reading. */
    public void learn(Table view) {
        List<IndexRecord> neglected = neglected(view);
        if (!neglected.isEmpty()) sawCopies = true;
        if (neglected.isEmpty() && declares) checked = true;
    }

    private List<IndexRecord> neglected(Table view) {
        return view.indexRecords().stream()
                .filter(record -> !record.is(IndexRecord.State.SUSPENDED)
                        && schema.mappings().stream().anyMatch(mapping -> IndexRecords.isNeglected(record, mapping)))
                .toList();
    }

    /** Whether any row may have copies, as far as is known. */
    boolean expectsCopies() {
        return declares || sawCopies;
    }

    /** A row that exists lists its copies, so a class without any needs the guard only before it may add a row. {@code view} has the call's timeout. */
    public void beforeWriting(Table view, boolean mayAddRow) {
        if (checked || !(declares || (sawCopies && mayAddRow))) return;
        for (IndexRecord record : neglected(view)) {
            view.indexTable().write(record.suspension());
            warn(schema.type().getSimpleName() + " does not keep the index " + Texts.quote(record.name()) + " of table "
                    + table.name() + " as it was built, so that index is suspended until its next indexes().build()");
        }
        checked = true;
    }

    /** Says once that a lookup had to search. */
    public void onSlowSearch(String copy) {
        if (warned.compareAndSet(false, true)) {
            warn("Lookups by " + copy + " in table " + table.name() + " read all the rows of their partition."
                    + " Once every program that writes these rows declares that copy, run indexes().build()");
        }
    }

    private static void warn(String message) {
        System.getLogger("dev.tablewalk").log(System.Logger.Level.WARNING, message);
    }
}
