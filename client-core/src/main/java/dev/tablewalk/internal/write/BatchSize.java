package dev.tablewalk.internal.write;

import dev.tablewalk.internal.limits.ServiceLimits;
import dev.tablewalk.internal.wire.BatchPart;
import java.util.List;

/** How full one batch is. */
public final class BatchSize {
    private final int maxBytes;
    private int writes;
    private long bytes;

    public BatchSize(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** Adds a group's writes if they fit, as the first always do. */
    public boolean add(int moreWrites, long moreBytes) {
        if (writes > 0 && (writes + moreWrites > ServiceLimits.MAX_BATCH_WRITES || bytes + moreBytes > maxBytes)) {
            return false;
        }
        writes += moreWrites;
        bytes += moreBytes;
        return true;
    }

    public static long bytesOf(List<BatchPart> parts) {
        long bytes = 0;
        for (BatchPart part : parts) bytes += part.size();
        return bytes;
    }
}
