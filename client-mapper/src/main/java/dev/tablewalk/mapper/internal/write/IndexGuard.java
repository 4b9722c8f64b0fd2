package dev.tablewalk.mapper.internal.write;

import dev.tablewalk.Table;
import dev.tablewalk.mapper.internal.model.IndexRecords;
import dev.tablewalk.mapper.internal.model.SchemaMapping;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityExistsException;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.OutcomeUnknownException;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.IndexRecord;
import dev.tablewalk.spi.IndexWatch;
import dev.tablewalk.spi.Texts;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/**
 * Brings a table's index records in line with a class, before that class first writes. It records the indexes that the class declares. It suspends
 * those that the class does not keep, so that another version's lookups stop trusting them. A class without indexes must cost no request, so there the
 * guard waits until it has learnt that the table has any. All the views of one mapped table share a guard. Thread-safe.
 */
public final class IndexGuard {
    /** Far more than the versions of a class that one table sees. */
    private static final int MOST_SIGNS = 100;

    private final SchemaMapping<?> schema;

    /** The sets of indexes that the records have been, or will be, checked for. */
    private final Set<String> signs = ConcurrentHashMap.newKeySet();

    private final boolean declares;
    private final AtomicBoolean warned = new AtomicBoolean();
    private volatile boolean expectsCopies;

    private volatile boolean mayEdit;
    private volatile boolean mayAdd;

    public IndexGuard(SchemaMapping<?> schema) {
        this.schema = schema;
        expectsCopies = schema.hasCopies();
        declares = expectsCopies || schema.hasIndexes();
        schema.mappings().forEach(mapping -> signs.add(mapping.indexSign()));
        mayEdit = !declares;
        mayAdd = !declares;
    }

    /** Hears of each row that is read. */
    public void observe(Entity row) {
        if (!expectsCopies && row.has(CopyRows.PROPERTY)) {
            mayAdd = false;
            expectsCopies = true;
        }
        if (row.has(IndexRecord.SIGN)
                && signs.size() < MOST_SIGNS
                && signs.add(row.find(IndexRecord.SIGN).orElseThrow().toString())) {
            mayAdd = false;
            mayEdit = false;
        }
    }

    /** Whether any row may have copies, as far as is known. */
    boolean expectsCopies() {
        return expectsCopies;
    }

    boolean declaresAny() {
        return declares;
    }

    /** For a program's start, when a request more does no harm. It suspends nothing, since this class may only be reading. */
    public void onStart(Table table, boolean created) {
        if (created && !declares) return;
        List<IndexRecord> stored = table.indexRecords();
        record(table, stored, created);
        List<IndexRecord> neglected = neglected(stored, true);
        if (neglected.stream().anyMatch(IndexRecords::isOfCopy)) expectsCopies = true;
        mayAdd = neglected.isEmpty();
        mayEdit = neglected(stored, declares).isEmpty();
    }

    /** A class with copies may replace another version's in any row that it writes, so it suspends those before an edit too. */
    public void beforeWriting(Table table, boolean mayAddRow) {
        if (mayAddRow ? mayAdd : mayEdit) return;
        List<IndexRecord> stored = table.indexRecords();
        record(table, stored, false);
        for (IndexRecord record : neglected(stored, mayAddRow || declares)) {
            table.indexTable().write(record.suspension());
            IndexWatch.log(schema.type().getSimpleName() + " does not keep the index " + Texts.quote(record.name())
                    + " of table " + table.name()
                    + " as it was built, so that index is suspended until its next indexes().build()");
        }
        mayEdit = true;
        if (mayAddRow || declares) mayAdd = true;
    }

    private List<IndexRecord> neglected(List<IndexRecord> stored, boolean byAddingRows) {
        return stored.stream()
                .filter(record -> !record.is(IndexRecord.State.SUSPENDED)
                        && schema.mappings().stream()
                                .anyMatch(mapping -> IndexRecords.isNeglected(record, mapping, byAddingRows)))
                .toList();
    }

    /** On an empty table an index is ready at once. A copy is not, since its lookups are right without, whoever else writes. */
    private void record(Table table, List<IndexRecord> stored, boolean created) {
        Set<EntityKey> known = stored.stream().map(record -> record.row().key()).collect(Collectors.toSet());
        List<IndexRecord> unready = IndexRecords.declaredBy(schema).stream()
                .filter(record -> !IndexRecords.isOfCopy(record) && !IndexRecords.isReady(record, stored))
                .toList();
        List<IndexRecord> missing = unready.stream()
                .filter(record -> created || !known.contains(record.row().key()))
                .toList();
        boolean empty =
                !missing.isEmpty() && (created || table.query().select().first().isEmpty());
        if (!missing.isEmpty() && stored.isEmpty()) table.indexTable().createIfMissing();
        for (IndexRecord record : missing) {
            try {
                Entity row = record.in(empty ? IndexRecord.State.READY : IndexRecord.State.BUILDING)
                        .row();
                table.indexTable().write(created ? Write.upsert(row) : Write.insert(row));
            } catch (EntityExistsException | OutcomeUnknownException e) {
                if (!(e instanceof EntityExistsException) && !(e.getCause() instanceof EntityExistsException)) {
                    throw new TableException(
                            "The index " + record.name() + " could not be recorded",
                            new TableException.Details(0, "NotSent"),
                            e.getCause());
                }
            }
        }
        List<String> unbuilt = unready.stream()
                .filter(record -> !empty || !missing.contains(record))
                .map(IndexRecord::name)
                .distinct()
                .toList();
        if (!unbuilt.isEmpty()) {
            IndexWatch.log(
                    "The indexes " + unbuilt + " of table " + table.name()
                            + " are not ready. Until indexes().build() has run, their lookups are refused, and a value may be given out twice");
        }
    }

    /** Says once that a lookup had to search. */
    public void onSlowSearch(String table, String copy) {
        if (warned.compareAndSet(false, true)) {
            IndexWatch.log("Lookups by " + copy + " in table " + table + " read all the rows of their partition."
                    + " Once every program that writes these rows declares that copy, run indexes().build()");
        }
    }
}
