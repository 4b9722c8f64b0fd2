package dev.tablewalk;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.transport.Threads;
import dev.tablewalk.internal.transport.Token;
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
    private final List<Lane> lanes = new ArrayList<>();
    /** Lanes with a row at hand. A row may leave only when no unfinished lane is outside. */
    private final PriorityQueue<Lane> ready =
            new PriorityQueue<>(Comparator.comparing(lane -> lane.rows.getFirst(), ORDER));

    private final Deque<Lane> dry = new ArrayDeque<>();

    MergeSource(
            TableApi api,
            Selection selection,
            List<String> partitions,
            int concurrency,
            int pageSize,
            boolean readAhead,
            Position start) {
        this.api = api;
        this.pageSize = pageSize;
        this.readAhead = readAhead;
        this.pool = Threads.bounded("tablewalk-merge", concurrency);
        Token last = start.token();
        for (String partition : partitions) {
            Selection part = selection.partitions(KeyRange.equalTo(partition));
            // Resuming adds this bound, so a query with no room for it must fail on its first page already.
            part.rows(KeyRange.from("")).filter();
            if (last != null) {
                String row = requireNonNullElse(last.row(), "");
                part = part.rows(partition.compareTo(last.first()) <= 0 ? KeyRange.after(row) : KeyRange.from(row));
            }
            if (!part.partitions().isEmpty()) lanes.add(new Lane(part));
        }
        dry.addAll(lanes);
    }

    @Override
    public Slice next(long wanted) {
        while (!dry.isEmpty()) {
            // Interleaved partitions run dry together, so one wait serves for all that are low.
            for (Lane lane : lanes) {
                if (lane.rows.isEmpty() || (readAhead && lane.rows.size() < Math.min(wanted, lane.share() / 2))) {
                    lane.request(wanted);
                }
            }
            Lane lane = dry.getFirst();
            lane.receive();
            dry.removeFirst();
            file(lane);
        }
        List<Entity> rows = new ArrayList<>();
        while (dry.isEmpty() && !ready.isEmpty() && rows.size() < Math.min(wanted, pageSize)) {
            Lane lane = ready.remove();
            rows.add(lane.rows.removeFirst());
            file(lane);
        }
        if (ready.isEmpty() && dry.isEmpty()) return new Slice(rows, null);
        Entity last = rows.get(rows.size() - 1);
        return new Slice(rows, new Position(new Token(last.partitionKey(), last.rowKey()), 0));
    }

    private void file(Lane lane) {
        if (!lane.rows.isEmpty()) {
            ready.add(lane);
        } else if (!lane.ended) {
            dry.add(lane);
        }
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }

    /** One partition's reader. */
    private final class Lane {
        final Selection selection;
        final @Nullable String filter;
        final Deque<Entity> rows = new ArrayDeque<>();
        final LoopGuard guard = new LoopGuard();

        @Nullable
        Token token;

        @Nullable
        EntityKey last;

        @Nullable
        Future<Token.Listing<Entity>> pending;

        boolean ended;

        Lane(Selection selection) {
            this.selection = selection;
            this.filter = selection.filter();
        }

        int share() {
            return Math.min(pageSize, Math.max(16, BUFFERED_ROWS / lanes.size()));
        }

        void request(long wanted) {
            if (ended || pending != null) return;
            int top = (int) Math.min(share(), wanted - rows.size());
            Token from = token;
            pending =
                    pool.submit(() -> api.query(selection.table(), filter, selection.select(), top, from, next -> {}));
        }

        void receive() {
            Future<Token.Listing<Entity>> awaited = requireNonNull(pending);
            pending = null;
            Token.Listing<Entity> page = Threads.await(awaited);
            guard.check(token, page);
            last = KeyOrder.check(last, page.items());
            rows.addAll(page.items());
            token = page.next();
            ended = token == null;
        }
    }
}
