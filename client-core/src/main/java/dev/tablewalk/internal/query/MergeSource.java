package dev.tablewalk.internal.query;

import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Reads several partitions at once and merges them by RowKey, then PartitionKey. Its position is the last key handed out,
 * in the shape of a token. A row may leave only when every unfinished partition has shown its next key.
 */
final class MergeSource implements RowSource {
    /** Pages shrink as partitions multiply, since a merge is often left early. This many rows are asked for in all. */
    private static final int BUFFERED_ROWS = 32_000;

    static final Comparator<EntityKey> ORDER =
            Comparator.comparing(EntityKey::rowKey).thenComparing(EntityKey::partitionKey);

    private final int pageSize;
    private final int rowsPerPartition;
    private final boolean readAhead;
    private final ExecutorService pool;

    /** Readers that know their next key. */
    private final PriorityQueue<PartitionReader> ready =
            new PriorityQueue<>(Comparator.comparing(PartitionReader::nextKey, ORDER));

    /** Unfinished readers that do not. */
    private final Deque<PartitionReader> dry = new ArrayDeque<>();

    /** Readers that are dry or soon will be, and have no request under way. */
    private final Set<PartitionReader> low = new LinkedHashSet<>();

    MergeSource(QuerySpec spec, QuerySpec.Merge merge, Pager.Position start) {
        pageSize = spec.paging().pageSize();
        readAhead = spec.paging().readAhead();
        pool = spec.api().platform().pool("tablewalk-merge", merge.concurrency());
        // A partition holds up to a page and a half. The last quarter is for rows that are larger than a partition's
        // share.
        long budget = spec.paging().maxBufferedBytes();
        PageSizer sizer = new PageSizer(budget, 2L * merge.partitions().size() + 1);
        AtomicLong spare = new AtomicLong(budget / 4);
        ContinuationToken last = start.token();
        for (String partition : merge.partitions()) {
            Selection part = spec.selection().partitions(KeyRange.equalTo(partition));

            if (last != null) {
                String row = requireNonNullElse(last.row(), "");
                part = part.rows(partition.compareTo(last.first()) <= 0 ? KeyRange.after(row) : KeyRange.from(row));
            }
            if (spec.selection().reaches(partition)) dry.add(new PartitionReader(part, sizer, spare));
        }
        low.addAll(dry);
        rowsPerPartition = Math.min(pageSize, Math.max(16, BUFFERED_ROWS / Math.max(1, dry.size())));
    }

    @Override
    public Slice next(TableApi api, long wanted) {
        while (!dry.isEmpty() || (!ready.isEmpty() && ready.element().buffered() == 0)) {
            // With none dry, the first in line is a reader that had to let go of its row.
            boolean itsTurn = dry.isEmpty();
            if (itsTurn) dry.add(ready.remove());
            PartitionReader reader = dry.getFirst();
            reader.request(api, pool, rowsToAsk(reader, wanted), itsTurn);
            // Interleaved partitions run dry together, so one wait serves for all that are low.
            for (PartitionReader other : low) {
                if (other.buffered() < wanted && other.wantsPage()) {
                    other.request(api, pool, rowsToAsk(other, wanted), false);
                }
            }
            low.clear();
            reader.receive();
            enqueue(dry.removeFirst());
        }
        List<Entity> rows = new ArrayList<>();
        while (dry.isEmpty()
                && !ready.isEmpty()
                && ready.element().buffered() > 0
                && rows.size() < Math.min(wanted, pageSize)) {
            PartitionReader reader = ready.remove();
            rows.add(reader.take());
            enqueue(reader);
        }
        if (ready.isEmpty() && dry.isEmpty()) return new Slice(rows, null);
        return new Slice(rows, after(rows.get(rows.size() - 1)));
    }

    @Override
    public Pager.Position after(Entity row) {
        return new Pager.Position(new ContinuationToken(row.partitionKey(), row.rowKey()), 0);
    }

    private int rowsToAsk(PartitionReader reader, long wanted) {
        return (int) Math.min(rowsPerPartition, wanted - reader.buffered());
    }

    /** Puts a reader into the queues that it belongs in, or in none if it is used up. */
    private void enqueue(PartitionReader reader) {
        if (reader.knowsNextKey()) {
            ready.add(reader);
            if (readAhead && reader.isLow()) low.add(reader);
        } else if (!reader.ended()) {
            dry.add(reader);
            low.add(reader);
        }
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }
}
