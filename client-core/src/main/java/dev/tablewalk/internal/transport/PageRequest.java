package dev.tablewalk.internal.transport;

import dev.tablewalk.internal.text.Text;
import dev.tablewalk.internal.wire.ContinuationToken;
import dev.tablewalk.internal.wire.TableName;
import org.jspecify.annotations.Nullable;

/**
 * One request for a page of rows.
 *
 * @param filter null for all rows
 * @param select null for all columns
 * @param from null for the first page
 * @param maxWeight the reply is dropped once its rows would take more memory than this; {@code Long.MAX_VALUE} if no smaller page can be asked for
 * @param elastic whether the pace may ask for fewer rows. That helps only if the service then reads fewer
 */
public record PageRequest(
        String table,
        @Nullable String filter,
        @Nullable String select,
        int top,
        @Nullable ContinuationToken from,
        long maxWeight,
        boolean elastic) {
    /** A request that must be sent as it is. */
    public PageRequest(
            String table,
            @Nullable String filter,
            @Nullable String select,
            int top,
            @Nullable ContinuationToken from,
            long maxWeight) {
        this(table, filter, select, top, from, maxWeight, false);
    }

    PageRequest withTop(int rows) {
        return new PageRequest(table, filter, select, rows, from, maxWeight, elastic);
    }

    String target() {
        StringBuilder target =
                new StringBuilder(TableName.inPath(table)).append("()?$top=").append(top);
        if (filter != null) target.append("&$filter=").append(Text.percentEncode(filter));
        if (select != null) target.append("&$select=").append(Text.percentEncode(select));
        if (from != null) {
            target.append("&NextPartitionKey=").append(Text.percentEncode(from.first()));
            // Storage answers 400 to a blank one.
            if (from.row() != null && !from.row().isEmpty()) {
                target.append("&NextRowKey=").append(Text.percentEncode(from.row()));
            }
        }
        return target.toString();
    }
}
