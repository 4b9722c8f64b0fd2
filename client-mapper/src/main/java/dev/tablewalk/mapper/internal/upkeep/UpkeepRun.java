package dev.tablewalk.mapper.internal.upkeep;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import dev.tablewalk.mapper.internal.model.IndexRecords;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.IndexRecord;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** One run of a build, a check or a repair. It first looks for the rows that lack an entry, and then for the entries that lack a row. */
public final class UpkeepRun {
    public enum Purpose {
        BUILD,
        VERIFY,
        REPAIR
    }

    private final UpkeepJob job;
    private final Purpose purpose;
    private final Table table;
    private final CopyAudit copies;
    private final AtomicLong rows = new AtomicLong();
    private final AtomicLong incompleteRows = new AtomicLong();
    private final AtomicLong staleEntries = new AtomicLong();
    private List<String> notReady = List.of();

    private UpkeepRun(UpkeepJob job, Purpose purpose) {
        this.job = job;
        this.purpose = purpose;
        table = job.table().asJob();
        copies = new CopyAudit(table, job.schema());
    }

    /** Returns the run once it has ended. */
    public static UpkeepRun of(UpkeepJob job, Purpose purpose) {
        UpkeepRun run = new UpkeepRun(job, purpose);
        run.run();
        return run;
    }

    private void run() {
        List<IndexRecord> declared = IndexRecords.declaredBy(job.schema());
        if (declared.isEmpty()) return;
        List<IndexRecord> stored = table.indexRecords();
        if (purpose == Purpose.BUILD && unready(declared, stored).isEmpty()) return;
        // Throws the service's own error for a missing table, before any record is made for it.
        table.query().select().limit(1).pages().iterator().next();
        BuildLog log = purpose == Purpose.VERIFY
                ? null
                : new BuildLog(job.table(), declared, stored, purpose + " " + job.rows());
        try (BulkWriter out = job.writer(job.table())) {
            Scan<Entity> scan = job.scan(job.rows()).onProgress(job.onProgress());
            if (log != null) scan = scan.checkpoint(log).skipIfComplete().beforeCheckpoint(out::flush);
            scan.forEachPage(page -> checkRows(page, out));
            out.flush();
            job.scan(job.partitions().rowKeys(CopyRows.KEYS).select()).forEachPage(page -> checkCopies(page, out));
        }
        if (log != null) log.finish(record -> purpose == Purpose.BUILD);
        notReady = unready(declared, table.indexRecords());
    }

    private static List<String> unready(List<IndexRecord> declared, List<IndexRecord> stored) {
        return declared.stream()
                .filter(record -> !IndexRecords.isReady(record, stored))
                .map(IndexRecord::name)
                .distinct()
                .toList();
    }

    private void checkRows(List<Entity> page, BulkWriter out) {
        rows.addAndGet(page.size());
        for (Entity row : copies.incomplete(page)) {
            incompleteRows.incrementAndGet();
            if (purpose != Purpose.VERIFY) out.submit(copies.mending(row.key()), Write.replace(row), null);
        }
    }

    private void checkCopies(List<Entity> page, BulkWriter out) {
        for (Entity orphan : copies.orphans(page)) {
            staleEntries.incrementAndGet();
            if (purpose != Purpose.VERIFY) out.delete(orphan);
        }
    }

    public long rows() {
        return rows.get();
    }

    public long incompleteRows() {
        return incompleteRows.get();
    }

    public long staleEntries() {
        return staleEntries.get();
    }

    public List<String> notReady() {
        return notReady;
    }
}
