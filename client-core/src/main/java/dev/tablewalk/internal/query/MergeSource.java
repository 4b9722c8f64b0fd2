package dev.tablewalk.internal.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.concurrent.Tasks;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.internal.wire.ReplyPage;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Reads several partitions at once and merges them by RowKey, then PartitionKey. Its position is the last key handed
 * out, in the shape of a token.
 */
final class MergeSource implements RowSource {
    /** Pages shrink as partitions multiply, to keep about this many rows in memory. */
    private static final int BUFFERED_ROWS = 32_000;

    private static final Comparator<Entity> ORDER =
            Comparator.comparing(Entity::rowKey).thenComparing(Entity::partitionKey);

    private final TableApi api;
    private final int pageSize;
    private final boolean readAhead;
    private final ExecutorService pool;
    private final List<PartitionReader> readers = new ArrayList<>();
    /** Readers with a row at hand. A row may leave only when no unfinished reader is outside. */
    private final PriorityQueue<PartitionReader> ready =
            new PriorityQueue<>(Comparator.comparing(reader -> reader.rows.getFirst(), ORDER));

    /** Unfinished readers with no row at hand. */
    private final Deque<PartitionReader> dry = new ArrayDeque<>();

    MergeSource(QuerySpec spec, QuerySpec.Merge merge, Pager.Position start) {
        api = spec.api();
        pageSize = spec.paging().pageSize();
        readAhead = spec.paging().readAhead();
        pool = api.platform().pool("tablewalk-merge", merge.concurrency());
        ContinuationToken last = start.token();
        for (String partition : merge.partitions()) {
            Selection part = spec.selection().partitions(KeyRange.equalTo(partition));
            // Resuming adds this bound, so a query with no room for it must fail on its first page already.
            part.rows(KeyRange.from("")).prepare();
            if (last != null) {
                String row = requireNonNullElse(last.row(), "");
                part = part.rows(partition.compareTo(last.first()) <= 0 ? KeyRange.after(row) : KeyRange.from(row));
            }
            if (!part.partitions().isEmpty()) readers.add(new PartitionReader(part));
        }
        dry.addAll(readers);
    }

    @Override
    public Slice next(long wanted) {
        while (!dry.isEmpty()) {
            // Interleaved partitions run dry together, so one wait serves for all that are low.
            for (PartitionReader reader : readers) {
                if (reader.rows.isEmpty() || (readAhead && reader.rows.size() < Math.min(wanted, reader.share() / 2))) {
                    reader.request(wanted);
                }
            }
            PartitionReader reader = dry.getFirst();
            reader.receive();
            dry.removeFirst();
            enqueue(reader);
        }
        List<Entity> rows = new ArrayList<>();
        while (dry.isEmpty() && !ready.isEmpty() && rows.size() < Math.min(wanted, pageSize)) {
            PartitionReader reader = ready.remove();
            rows.add(reader.rows.removeFirst());
            enqueue(reader);
        }
        if (ready.isEmpty() && dry.isEmpty()) return new Slice(rows, null);
        Entity last = rows.get(rows.size() - 1);
        return new Slice(rows, new Pager.Position(new ContinuationToken(last.partitionKey(), last.rowKey()), 0));
    }

    /** Puts a reader into the queue that it belongs in, or in none if it is used up. */
    private void enqueue(PartitionReader reader) {
        if (!reader.rows.isEmpty()) {
            ready.add(reader);
        } else if (!reader.pager.ended()) {
            dry.add(reader);
        }
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }

    /** One partition's reader. */
    private final class PartitionReader {
        final PreparedQuery query;
        final Pager pager = new Pager();
        final Deque<Entity> rows = new ArrayDeque<>();

        @Nullable
        EntityKey last;

        @Nullable
        Future<ReplyPage<Entity>> pending;

        PartitionReader(Selection selection) {
            query = selection.prepare();
        }

        int share() {
            return Math.min(pageSize, Math.max(16, BUFFERED_ROWS / readers.size()));
        }

        void request(long wanted) {
            if (pager.ended() || pending != null) return;
            int top = (int) Math.min(share(), wanted - rows.size());
            ContinuationToken from = pager.token();
            pending = pool.submit(() -> query.fetch(api, top, from));
        }

        void receive() {
            Future<ReplyPage<Entity>> awaited = requireNonNull(pending);
            pending = null;
            ReplyPage<Entity> page = Tasks.await(awaited);
            EntityKey newLast = KeyOrder.check(last, page.items());
            rows.addAll(pager.accept(page));
            last = newLast;
        }
    }
}
