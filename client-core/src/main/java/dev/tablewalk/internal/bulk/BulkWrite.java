package dev.tablewalk.internal.bulk;

import dev.tablewalk.internal.transport.TableApi;
import dev.tablewalk.internal.wire.BatchPart;
import dev.tablewalk.internal.write.BatchSize;
import dev.tablewalk.internal.write.WriteGroup;
import dev.tablewalk.model.TableException;
import dev.tablewalk.model.Write;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One write in a bulk writer.
 *
 * @param asked what a failure is reported as
 * @param writes how many stored writes it comes to, as far as that is known before its row is read; {@code bytes} likewise
 * @param weight what it counts toward the writer's limit
 * @param onEnd hears of it on the writer's threads once it has ended, whatever became of it
 */
public record BulkWrite(
        WriteGroup group,
        Write asked,
        int writes,
        long bytes,
        int weight,
        @Nullable Consumer<TableException> onFailure,
        Runnable onEnd) {
    /** The heap may need this many times the limit. */
    private static final double HEAP_FACTOR = 2.5;

    private static final int ENTITY_OVERHEAD = 500;

    /** The objects for a property's name and for its boxed value. */
    private static final int PROPERTY_OVERHEAD = 72;

    /** A failure that has no handler is kept, and thrown by the writer. */
    public static BulkWrite of(
            TableApi api,
            String table,
            WriteGroup group,
            Write asked,
            @Nullable Consumer<TableException> onFailure,
            Runnable onEnd) {
        List<BatchPart> parts = group.isPlanned() ? group.parts(api, table) : List.of(api.encode(table, asked));
        int weight = 0;
        for (BatchPart part : parts) weight += weight(part);
        return new BulkWrite(group, asked, parts.size(), BatchSize.bytesOf(parts), weight, onFailure, onEnd);
    }

    /** Its encoded size; or more, for a row of many small properties, whose objects outweigh their text. */
    private static int weight(BatchPart part) {
        // The entity's names and values are all in the encoded text, so they take about as much again.
        long heap = 2L * part.size()
                + ENTITY_OVERHEAD
                + (long) PROPERTY_OVERHEAD * part.write().entity().names().size();
        return (int) Math.max(part.size(), heap / HEAP_FACTOR);
    }
}
