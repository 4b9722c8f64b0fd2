package dev.tablewalk;

import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.keys.KeyRange;
import dev.tablewalk.model.Entity;
import dev.tablewalk.model.EntityKey;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists partitions by reading a page of keys and then asking only for later partitions. */
final class PartitionWalk {
    private final TableApi api;
    private final Selection all;
    private final Set<String> seen = new HashSet<>();
    private TokenWalk<Entity> walk;

    PartitionWalk(TableApi api, String table) {
        this.api = api;
        this.all = Selection.of(table).keysOnly();
        this.walk = all.walk(api, TableApi.MAX_PAGE, null);
    }

    @Nullable
    List<String> next() {
        List<Entity> rows = walk.next();
        if (rows == null) return null;
        List<String> partitions =
                rows.stream().map(Entity::partitionKey).distinct().toList();
        if (!api.sorted()) return partitions.stream().filter(seen::add).toList();
        EntityKey last = KeyOrder.check(null, rows);
        if (last != null && !walk.ended()) {
            walk = all.partitions(KeyRange.after(last.partitionKey())).walk(api, TableApi.MAX_PAGE, null);
        }
        return partitions;
    }
}
