package dev.tablewalk.mapper.internal.upkeep;

import static java.util.Objects.requireNonNull;

import dev.tablewalk.BulkWriter;
import dev.tablewalk.Scan;
import dev.tablewalk.Table;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.mapper.internal.model.IndexMapping;
import dev.tablewalk.mapper.internal.model.IndexRecords;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Filter;
import dev.tablewalk.model.Write;
import dev.tablewalk.spi.CopyRows;
import dev.tablewalk.spi.IndexEntry;
import dev.tablewalk.spi.IndexRecord;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** One run of a build, a check or a repair. It first looks for the rows that lack an entry, and then for the entries that lack a row. */
public final class UpkeepRun {
    private static final int DUPLICATES_SHOWN = 5;

    /** The most by which the service lets a client's clock differ from its own. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(15);

    public enum Purpose {
        BUILD,
        VERIFY,
        REPAIR
    }

    private final UpkeepJob job;
    private final Purpose purpose;
    private final Table table;
    private final CopyAudit copies;
    private final EntryAudit entries;
    private final Findings findings = new Findings();
    private final List<IndexRecord> declared;
    private final List<IndexRecord> stored;

    /** Those that it looks after. A build leaves the ready ones alone. */
    private final List<IndexRecord> chosen;

    private UpkeepRun(UpkeepJob job, Purpose purpose) {
        this.job = job;
        this.purpose = purpose;
        table = job.table().asJob();
        copies = new CopyAudit(table, job.schema());
        entries = new EntryAudit(table, job.schema());
        declared = IndexRecords.declaredBy(job.schema());
        stored = declared.isEmpty() ? List.of() : table.indexRecords();
        chosen = purpose == Purpose.BUILD ? unready(stored) : declared;
    }

    public static Findings run(UpkeepJob job, Purpose purpose) {
        UpkeepRun run = new UpkeepRun(job, purpose);
        if (!run.chosen.isEmpty()) run.run();
        return run.findings;
    }

    private List<IndexRecord> unready(List<IndexRecord> records) {
        return declared.stream()
                .filter(record -> !IndexRecords.isReady(record, records))
                .toList();
    }

    private void run() {
        // Throws the service's own error for a missing table, before any record is made for it.
        table.query().select().limit(1).pages().iterator().next();
        // A run that resumed after a duplicate would not know of it.
        BuildLog log = purpose == Purpose.VERIFY
                ? null
                : new BuildLog(
                        job.table(),
                        chosen,
                        stored,
                        purpose + " " + job.rows(),
                        () -> findings.duplicates().isEmpty());
        boolean withCopies = chosen.stream().anyMatch(IndexRecords::isOfCopy);
        try (BulkWriter out = job.writer(job.table())) {
            Scan<Entity> scan = job.scan(job.rows()).onProgress(job.onProgress());
            if (log != null) scan = scan.checkpoint(log).skipIfComplete().beforeCheckpoint(out::flush);
            scan.forEachPage(page -> checkRows(page, withCopies, out));
            // Rows may have been written behind the checkpoint while the job lay still.
            Optional.ofNullable(log)
                    .flatMap(BuildLog::resumesSince)
                    .ifPresent(began -> job.scan(job.rows().where(Filter.ge("Timestamp", began.minus(CLOCK_SKEW))))
                            .forEachPage(page -> checkRows(page, withCopies, out)));
            out.flush();
            if (withCopies) {
                job.scan(job.partitions().rowKeys(CopyRows.KEYS).select())
                        .forEachPage(page -> remove(copies.orphans(page), out));
            }
            if (purpose != Purpose.BUILD && job.schema().hasIndexes()) checkEntries(out);
        }
        if (log != null) log.finish(record -> purpose == Purpose.BUILD && !findings.isViolated(record));
        findings.notReady = unready(table.indexRecords()).stream()
                .map(IndexRecord::name)
                .distinct()
                .toList();
        if (purpose == Purpose.BUILD) endBuild();
    }

    private void checkRows(List<Entity> page, boolean withCopies, BulkWriter out) {
        Set<EntityKey> incomplete = new HashSet<>();
        for (Entity row : withCopies ? copies.incomplete(page) : List.<Entity>of()) {
            incomplete.add(row.key());
            if (purpose != Purpose.VERIFY) out.submit(copies.mending(row.key()), Write.replace(row), null);
        }
        Map<IndexEntry, IndexMapping> wanted = entries.wanted(
                page,
                index -> chosen.stream().anyMatch(record -> record.definition().equals(index.definition())));
        Map<IndexEntry, EntityKey> rivals = purpose == Purpose.BUILD ? Map.of() : entries.missing(wanted.keySet());
        (purpose == Purpose.BUILD ? wanted : rivals).keySet().forEach(entry -> incomplete.add(entry.row()));
        // Entries that exist are written too, since a repair elsewhere may be about to remove them.
        if (purpose != Purpose.VERIFY) rivals = entries.claim(wanted.keySet());
        rivals.forEach((entry, holder) -> {
            if (!holder.equals(entry.row())) findings.onDuplicate(requireNonNull(wanted.get(entry)), entry, holder);
        });
        findings.rows.addAndGet(page.size());
        findings.incompleteRows.addAndGet(incomplete.size());
    }

    private void checkEntries(BulkWriter out) {
        for (IndexMapping index : stored.isEmpty() && purpose == Purpose.VERIFY
                ? List.<IndexMapping>of()
                : job.schema().indexes()) {
            job.scan(job.entries(index.definition())).forEachPage(page -> {
                Map<IndexEntry, String> stale = entries.stale(index, page);
                findings.staleEntries.addAndGet(stale.size());
                if (purpose == Purpose.REPAIR) table.indexStore().removeStale(stale);
            });
        }
        job.scan(job.partitions().rowKeys(KeyRange.prefix(IndexEntry.TICKETS)))
                .forEachPage(tickets -> remove(tickets, out));
    }

    private void remove(List<Entity> stale, BulkWriter out) {
        findings.staleEntries.addAndGet(stale.size());
        if (purpose != Purpose.VERIFY) stale.forEach(out::delete);
    }

    /** What an older version of the class defined under the same names is of no more use. */
    private void endBuild() {
        List<Findings.Twins> duplicates = findings.duplicates();
        if (!duplicates.isEmpty()) {
            throw new IllegalStateException("The indexes " + findings.notReady + " of table " + table.name()
                    + " are not ready, since rows share a unique value: "
                    + duplicates.stream()
                            .limit(DUPLICATES_SHOWN)
                            .map(Object::toString)
                            .collect(Collectors.joining("; "))
                    + (duplicates.size() > DUPLICATES_SHOWN ? "; and more, which indexes().verify() lists" : "")
                    + ". Change or delete one row of each pair, and build again");
        }
        IndexRemoval.remove(
                job,
                old -> chosen.stream()
                                .anyMatch(record -> record.name().equals(old.name())
                                        && record.scope().equals(old.scope()))
                        && declared.stream()
                                .noneMatch(record -> record.definition().equals(old.definition())));
    }
}
