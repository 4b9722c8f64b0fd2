package dev.tablewalk.internal.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.spi.Lookup;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Answers a lookup without its entries. It reads the rows themselves, and sorts them by the keys that their entries would have. It keeps as
 * many of the first as fit its memory, and reads again for the rest. Its position is the last such key, in the shape of a token.
 */
final class RowSearch implements RowSource {
    /** No token of the service starts so. */
    private static final String MARK = "#after#";

    /** What a held row takes beyond its size. */
    private static final int ROW_OVERHEAD = 400;

    private final QuerySpec spec;
    private final Lookup.Fallback fallback;
    private final Comparator<EntityKey> order;
    private final TreeMap<EntityKey, Entity> held;
    private @Nullable EntityKey last;

    /** Whether there may be rows after those that are held. */
    private boolean more = true;

    RowSearch(QuerySpec spec, Lookup.Fallback fallback, Pager.Position start) {
        this.spec = spec;
        this.fallback = fallback;
        order = spec.merge() == null ? Comparator.naturalOrder() : MergeSource.ORDER;
        held = new TreeMap<>(order);
        ContinuationToken token = start.token();
        if (token != null) {
            last = new EntityKey(token.first().substring(mark().length()), requireNonNullElse(token.row(), ""));
        }
    }

    /** A merge's positions are keys already, so they serve with and without entries. */
    private String mark() {
        return spec.merge() == null ? MARK : "";
    }

    static boolean made(Pager.Position position) {
        return position.token() != null && position.token().first().startsWith(MARK);
    }

    /** The rows among which the results lie, with all the columns that the query's own check needs. */
    static QueryRun<Entity> candidates(QuerySpec lookup, Lookup.Fallback fallback) {
        Selection asked = lookup.selection();
        Selection rows = new Selection(
                        asked.table(),
                        asked.partitions(),
                        KeyRange.all(),
                        asked.conditions(),
                        asked.check().select(),
                        null,
                        null,
                        asked.cuts())
                .where(fallback.candidates(), fallback.candidates());
        Paging paging = Paging.DEFAULTS.withJob(unused -> lookup.job());
        return QueryRun.<Entity>loop(
                new QuerySpec(lookup.api(), rows, lookup.merge(), paging), row -> row, RowSource::withCursors);
    }

    @Override
    public Slice next(TableApi api, long wanted) {
        int size = (int) Math.min(wanted, spec.paging().pageSize());
        if (held.isEmpty() && more) search(api, size);
        List<Entity> rows = new ArrayList<>();
        while (rows.size() < size && !held.isEmpty()) {
            last = held.firstKey();
            rows.add(requireNonNull(held.remove(last)));
        }
        return new Slice(rows, held.isEmpty() && !more ? null : after(rows.get(rows.size() - 1)));
    }

    private void search(TableApi api, int enough) {
        boolean byPartition = spec.merge() == null && api.sorted();
        Selection rest = byPartition && last != null
                ? spec.selection().within(new KeyBounds(KeyRange.from(last.partitionKey()), KeyRange.all()))
                : spec.selection();
        TreeMap<EntityKey, Entity> found = new TreeMap<>(order);
        EntityKey firstDropped = null;
        long bytes = 0;
        int pages = 0;
        EntityKey previous = null;
        try (QueryRun<Entity> run = candidates(spec.with(api).with(rest), fallback)) {
            search:
            for (List<Entity> page = run.next(); page != null; page = run.next()) {
                if (++pages == 2 && spec.merge() == null) fallback.onSlowSearch();
                if (byPartition) previous = KeyOrder.check(previous, page);
                for (Entity row : page) {
                    EntityKey key = place(row);
                    if (key == null || (firstDropped != null && order.compare(key, firstDropped) > 0)) continue;
                    if (byPartition
                            && found.size() >= enough
                            && !key.partitionKey().equals(found.lastKey().partitionKey())) {
                        firstDropped = key;
                        break search;
                    }
                    found.put(key, row);
                    bytes += row.size() + ROW_OVERHEAD;
                    while (bytes > spec.paging().maxBufferedBytes() && found.size() > 1) {
                        firstDropped = found.lastKey();
                        bytes -= requireNonNull(found.remove(firstDropped)).size() + ROW_OVERHEAD;
                    }
                }
            }
        }
        held.putAll(found);
        more = firstDropped != null;
    }

    /** Null for a row that is no result, or has been handed out. */
    private @Nullable EntityKey place(Entity row) {
        String entry = fallback.entryKey(row);
        if (entry == null || !spec.selection().rows().contains(entry)) return null;
        EntityKey key = new EntityKey(row.partitionKey(), entry);
        return last == null || order.compare(key, last) > 0 ? key : null;
    }

    @Override
    public Pager.Position after(Entity row) {
        return new Pager.Position(new ContinuationToken(mark() + row.partitionKey(), fallback.entryKey(row)), 0);
    }

    @Override
    public void close() {}
}
