package dev.tablewalk.internal.rewrite;

import dev.tablewalk.internal.filter.Conditions;
import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.query.Paging;
import dev.tablewalk.internal.query.QuerySpec;
import dev.tablewalk.internal.query.Selection;
import dev.tablewalk.internal.scan.ScanPurpose;
import dev.tablewalk.internal.scan.ScanRun;
import dev.tablewalk.internal.scan.ScanSettings;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.Filter;
import dev.tablewalk.spi.ColumnCheck;
import dev.tablewalk.spi.RowTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;

/**
 * Holds a destructive job's rows back until each column that it counts on has been seen in some row. Thread-safe.
 *
 * <p>A sample of the first rows nearly always settles that. Otherwise the job's own scan also asks for the rows that would, so a rare
 * column costs no second pass. A search of its own is made only if too many rows pile up, or the job's range has no such row.
 */
final class SlipGate {
    private static final int SAMPLE_ROWS = 100;

    /** Nothing short of a second pass shows that no row spells a new column in another case, so more rows are asked. */
    private static final int SAMPLE_ROWS_FOR_SPELLING = 1000;

    private static final long SAMPLE_BYTES = 4L * 1024 * 1024;
    private static final long MOST_HELD_BYTES = 32L * 1024 * 1024;

    /** What a held row takes beyond its size, with its ETag. */
    private static final int LISTED_AT_ONCE = 8;

    private static final int ROW_OVERHEAD = 250;

    /** Ends a scan that has found what it was for. */
    private static final class Enough extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Enough() {
            super(null, null, false, false);
        }
    }

    private final QuerySpec query;

    /** For its own reads, which are no progress of the job. */
    private final Paging paging;

    private final ColumnCheck columns;
    private final ReentrantLock lock = new ReentrantLock();
    private List<Entity> held = new ArrayList<>();
    private long heldBytes;
    private volatile boolean open;

    SlipGate(QuerySpec query, ColumnCheck columns) {
        this.query = query;
        this.columns = columns;
        paging = query.paging().withProgress(progress -> {
            if (progress.waiting().isPresent()) query.paging().onProgress().accept(progress);
        });
    }

    /** Takes the sample, and returns the query that the job must scan. */
    QuerySpec begin() {
        if (!columns.isSatisfied() || columns.addsUnseenColumns()) sample(query.with(unfiltered(query.selection())));
        open = columns.isSatisfied();
        return open ? query : query.with(watching(query.selection()));
    }

    private Selection everything() {
        return Selection.of(query.selection().table(), query.api().dialect());
    }

    private Selection unfiltered(Selection selection) {
        Selection keys = everything().partitions(selection.partitions()).rows(selection.rows());
        List<String> listed = selection.listedPartitions();
        return listed == null ? keys : keys.where(Filter.in("PartitionKey", listed), Filter.in("PartitionKey", listed));
    }

    private Selection watching(Selection selection) {
        RowTest observer = new RowTest(
                row -> {
                    if (!open) columns.observe(row);
                    return true;
                },
                columns.openColumns());
        return selection.watching(new Conditions.Watch(columns.witnessFilter().orElse(null), observer));
    }

    /** Whole rows, since their other names tell what was meant. */
    private void sample(QuerySpec rows) {
        int size = columns.addsUnseenColumns() ? SAMPLE_ROWS_FOR_SPELLING : SAMPLE_ROWS;
        // Each listed partition takes a request of its own, and may be empty.
        int requests = rows.selection().listsPartitions() ? LISTED_AT_ONCE : 1;
        LongAdder seen = new LongAdder();
        LongAdder bytes = new LongAdder();
        scan(
                rows.with(paging.withPageSize(size)
                        .withJob(job -> job.withParallelism(requests).withMaxBufferedBytes(SAMPLE_BYTES))),
                page -> {
                    seen.add(page.size());
                    page.forEach(row -> bytes.add(row.size()));
                    return requests == 1 || seen.sum() >= size || bytes.sum() >= SAMPLE_BYTES;
                });
    }

    private void scan(QuerySpec rows, Predicate<List<Entity>> enough) {
        try {
            ScanRun.<Entity>run(rows, ScanSettings.DEFAULTS, ScanPurpose.READ, row -> row, page -> {
                page.forEach(columns::observe);
                if (enough.test(page)) throw new Enough();
            });
        } catch (Enough e) {
            // The check has seen the rows.
        }
    }

    boolean isOpen() {
        return open;
    }

    /** Takes a page of the job's rows, and returns those that may be written now. */
    List<Entity> pass(List<Entity> page) {
        if (open) return page;
        lock.lock();
        try {
            if (open) return page;
            held.addAll(page);
            for (Entity row : page) heldBytes += row.size() + ROW_OVERHEAD;
            if (heldBytes > MOST_HELD_BYTES && !columns.isSatisfied()) search();
            return columns.isSatisfied() ? release() : List.of();
        } finally {
            lock.unlock();
        }
    }

    /** The job's scan has ended. Returns the rows that are still held, or throws for the slip. */
    List<Entity> end() {
        Selection scanned = query.selection();
        boolean sawAll = query.merge() == null
                && scanned.partitions().equals(KeyRange.all())
                && scanned.rows().equals(KeyRange.all())
                && !scanned.listsPartitions()
                && !scanned.conditions().hasRaw();
        if (!sawAll && !columns.isSatisfied()) search();
        columns.requireSatisfied();
        return release();
    }

    private List<Entity> release() {
        List<Entity> rows = held;
        held = List.of();
        open = true;
        return rows;
    }

    /** Looks through the whole table, until the missing columns turn up. */
    private void search() {
        QuerySpec table = new QuerySpec(query.api(), everything(), null, paging);
        if (!columns.hasSeenRows()) sample(table);
        if (columns.isSatisfied() || !columns.hasSeenRows()) return;
        Selection witnesses = columns.witnessFilter()
                .map(filter -> everything().where(filter, filter))
                .orElseGet(this::everything);
        Set<String> names = columns.openColumns();
        if (names.size() <= ServiceLimits.MAX_PROPERTIES && names.stream().allMatch(Text::isIdentifier)) {
            witnesses = witnesses.columns(Selection.select(names));
        }
        scan(table.with(witnesses), page -> columns.isSatisfied());
        columns.requireSatisfied();
    }
}
