package dev.tablewalk.internal.query;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.split.KeyBounds;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.spi.JobSettings;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists partitions by reading a page of keys and then asking only for later partitions. */
public final class PartitionLister {
    private final TableApi api;
    private final LoopRequests requests;
    private final PageSizer sizer = new PageSizer(PageSizer.DEFAULT_BUDGET, 2);
    private final Selection all;
    private final Set<String> seen = new HashSet<>();
    private PreparedQuery query;
    private Pager pager = new Pager();

    private PartitionLister(TableApi api, String table) {
        this.api = api;
        requests = new LoopRequests(api.pacedBy(JobSettings.DEFAULTS, table));
        all = Selection.of(table).keysOnly();
        query = all.prepare();
    }

    public static Iterator<String> list(TableApi api, String table) {
        return new FlatteningIterator<>(new PartitionLister(api, table)::next);
    }

    private @Nullable List<String> next() {
        if (pager.ended()) return null;
        List<Entity> rows = pager.accept(requests.step(
                current -> sizer.fetch(current, query, pager.position(), ServiceLimits.MAX_PAGE_ROWS, next -> {})
                        .page()));
        List<String> partitions =
                rows.stream().map(Entity::partitionKey).distinct().toList();
        if (!api.sorted()) return partitions.stream().filter(seen::add).toList();
        EntityKey last = KeyOrder.check(null, rows);
        if (last != null && !pager.ended()) {
            query = all.within(new KeyBounds(KeyRange.after(last.partitionKey()), KeyRange.all()))
                    .prepare();
            pager = new Pager();
        }
        return partitions;
    }
}
