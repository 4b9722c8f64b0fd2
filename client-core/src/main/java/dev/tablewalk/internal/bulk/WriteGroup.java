package dev.tablewalk.internal.bulk;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.transport.TransactionEncoder;
import dev.tablewalk.internal.wire.BatchPart;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Write;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes that are applied together or not at all. The first is a row's own, and the others keep its copies in step.
 *
 * @param origin present if the first write was worked out from the stored row, and can be worked out again
 */
record WriteGroup(List<BatchPart> parts, @Nullable RewriteSource origin) {
    static WriteGroup of(TableApi api, String table, List<Write> writes, @Nullable RewriteSource origin) {
        return new WriteGroup(
                writes.size() == 1
                        ? List.of(api.encode(table, writes.get(0)))
                        : TransactionEncoder.encode(api, table, writes),
                writes.get(0).isConditional() ? origin : null);
    }

    Write write() {
        return parts.get(0).write();
    }

    EntityKey key() {
        return write().entity().key();
    }

    long bytes() {
        long bytes = 0;
        for (BatchPart part : parts) bytes += part.size();
        return bytes;
    }

    WriteGroup without(int index) {
        List<BatchPart> rest = new ArrayList<>(parts);
        rest.remove(index);
        return new WriteGroup(rest, origin);
    }

    /** How many of these groups, from the first, fit into one batch. That is at least one. */
    static int fitting(Iterable<WriteGroup> groups, int maxBytes) {
        int count = 0;
        int writes = 0;
        long bytes = 0;
        String partition = null;
        for (WriteGroup group : groups) {
            writes += group.parts.size();
            bytes += group.bytes();
            String own = group.write().entity().partitionKey();
            if (partition != null
                    && (writes > ServiceLimits.MAX_BATCH_WRITES || bytes > maxBytes || !own.equals(partition))) {
                break;
            }
            partition = own;
            count++;
        }
        return count;
    }
}
