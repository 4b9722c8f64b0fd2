package dev.tablewalk.internal.transport;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.text.Text;
import dev.tablewalk.internal.wire.BatchPart;
import dev.tablewalk.model.EntityKey;
import dev.tablewalk.model.Write;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Encodes a transaction's writes, and refuses before sending what the service would refuse. */
public final class TransactionEncoder {
    private TransactionEncoder() {}

    public static List<BatchPart> encode(TableApi api, String table, List<Write> writes) {
        if (writes.size() > ServiceLimits.MAX_BATCH_WRITES) {
            throw new IllegalArgumentException("A transaction takes at most " + ServiceLimits.MAX_BATCH_WRITES
                    + " writes, not " + writes.size() + "; table.bulk() takes any number, though not atomically");
        }
        Map<EntityKey, Integer> seen = new HashMap<>();
        List<BatchPart> parts = new ArrayList<>();
        long bytes = 0;
        for (Write write : writes) {
            EntityKey key = write.entity().key();
            String partition = writes.get(0).entity().partitionKey();
            if (!key.partitionKey().equals(partition)) {
                throw refusal(
                        parts.size(),
                        write,
                        "is outside partition " + Text.quote(partition) + "; a transaction stays in one partition");
            }
            Integer earlier = seen.put(key, parts.size());
            if (earlier != null) {
                throw refusal(
                        parts.size(), write, "names the same row as write " + earlier + "; a row may appear only once");
            }
            BatchPart part = api.encode(table, write);
            bytes += part.size();
            if (bytes > api.maxBatchBytes()) {
                throw refusal(
                        parts.size(),
                        write,
                        "takes it to " + bytes + " encoded bytes, over the limit of " + api.maxBatchBytes());
            }
            parts.add(part);
        }
        return parts;
    }

    private static IllegalArgumentException refusal(int index, Write write, String problem) {
        return new IllegalArgumentException("Write " + index + " of the transaction, " + write + ", " + problem);
    }
}
